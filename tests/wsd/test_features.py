import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ceclcnn.wsd.analysis import analyse, detect_language
from ceclcnn.wsd.features import Describer
from ceclcnn.wsd.inputs import read_instances
from ceclcnn.wsd.instances import Instance
from ceclcnn.wsd.lexicon import learn_lexicon
from ceclcnn.wsd.vectors import analyse_all, hold_out, vectorise

JAPANESE = Instance("1", "かける", "雨だ。友人に電話を", "かけ", "た。寝る。")
ENGLISH = Instance("1", "bank", "It rained. We walked along the", "banks", "of rivers. Fine.")


def test_japanese_gets_the_papers_kinds_of_features():
    values, _ = Describer("ja", thesaurus={"電話": ["1.3122"]})(analyse(JAPANESE, "ja"))
    expected = {"left=電話を", "word-2=電話", "tag-1=助詞-格助詞", "sentence=友人", "form=かけ"}
    assert values.keys() >= expected | {"code-=1.31", "code-=1.3122"}
    assert "sentence=雨" not in values


def test_english_is_stemmed_and_cut_at_sentences():
    context = analyse(ENGLISH, "en")
    assert [token.lemma for token in context.before] == ["the", "along", "walk", "we"]
    assert context.content_lemmas == ["walk", "river", "rain", "fine"]
    assert (detect_language([ENGLISH]), detect_language([JAPANESE])) == ("en", "ja")


@pytest.mark.parametrize(
    ("language", "unit", "lemma"),
    [("ja", "{}人に電話をかけ、", "電話"), ("en", "x{}walking ", "x{}walk")],
)
def test_threads_analyse_side_by_side(language, unit, lemma):
    def is_right(start):
        numbers = range(start, start + 20)
        left = "".join(map(unit.format, numbers))
        found = analyse(Instance("1", "w", left, "w", ""), language).content_lemmas
        return set(map(lemma.format, numbers)) <= set(found)

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert all(pool.map(is_right, range(0, 2_000, 20)))
    finally:
        sys.setswitchinterval(interval)


@given(
    st.text(max_size=30), st.text(max_size=5), st.text(max_size=30), st.sampled_from(["ja", "en"])
)
def test_any_text_gets_finite_features_with_one_line_names(left, target, right, language):
    context = analyse(Instance("1", "w", left, target, right), language)
    for lexicon in (None, learn_lexicon([context] * 3, language)):
        values, dense = Describer(language, lexicon)(context)
        assert np.isfinite([*values.values(), *dense]).all()
        assert not any("\n" in name for name in values)


def test_lemmas_used_alike_get_close_vectors():
    lines = [("we drink", drink, "every morning") for drink in ("tea", "coffee")]
    lines += [("they drove a", car, "to town") for car in ("van", "truck")]
    contexts = [analyse(Instance("1", "w", *line), "en") for line in lines * 3]
    lexicon = learn_lexicon(contexts, "en")
    tea, coffee, van, unknown = lexicon.usage[lexicon.rows(["tea", "coffe", "van", "zebra"])]
    assert tea @ coffee > 0.9 > 0.5 > tea @ van
    assert not unknown.any()


@pytest.mark.parametrize("features", ["paper", "weighted"])
def test_test_instances_leave_no_trace_in_the_training_vectors(samples, features):
    train = analyse_all(read_instances(samples / "senses.csv", labelled=True), "ja")
    test = analyse_all(read_instances(samples / "new.csv", labelled=False), "ja")
    options = {"features": features, "language": "ja", "thesaurus": {}}
    both, alone = vectorise(train, test, **options)[1], vectorise(train, [], **options)[1]
    assert sum(task.test.shape[0] for task in both) == len(test)
    for one, other in zip(both, alone, strict=True):
        assert one.slots == other.slots
        assert (one.train != other.train).nnz == 0


def test_a_hold_out_keeps_documents_whole():
    instances = [
        replace(ENGLISH, id=str(n), senses=("x",), document=f"d{n % 8}") for n in range(40)
    ]
    kept, held = hold_out(analyse_all(instances, "en"), seed=0)
    assert (len(kept), len(held)) == (30, 10)
    assert not {item.document for item, _ in kept} & {item.document for item, _ in held}
