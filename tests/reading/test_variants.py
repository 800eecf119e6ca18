"""Variant kanji and look-alikes, through a trained model."""

import random
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from ceclcnn import Classifier
from ceclcnn.analysis.alterations import accuracy_when_altered
from ceclcnn.examples import Examples
from ceclcnn.reading.look_alikes import LookAlikes
from ceclcnn.sources.corpus import normalised
from ceclcnn.spans import Spans, code_points
from ceclcnn.text import normalised_spans
from ceclcnn.training import variants
from ceclcnn.training.reading import choose_reading, knowing

WORDS = {
    "machine": ["カメラ", "ロボット", "エンジン", "タービン", "機械", "computer"],
    "nature": ["重力", "河口", "夕立", "未明", "机上", "국립공원"],
    "nation": ["国会", "学校", "鉄道", "条約", "裁判", "パスポート"],
}


@pytest.fixture(scope="module")
def rows():
    rng = random.Random(0)
    labels = [*WORDS] * 100
    texts = [rng.choice(WORDS[label]) + "".join(rng.choices("あいうえお", k=3)) for label in labels]
    return pd.DataFrame({"id": "", "text": texts, "label": labels})


@pytest.fixture(scope="module")
def model(rows, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "model"
    Classifier(epochs=2).fit(rows["text"], rows["label"]).save(path)
    return Classifier.load(path)


def read(model, *texts):
    return model.model_.read(normalised_spans(texts))[0].strings()


def folded(training_text, text):
    pairs = variants.variant_pairs(Spans.of([training_text]).counts())
    return text.translate(dict(pairs.tolist()))


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("國會の學校", "国会の学校"),
        ("铁道 条\n约", "鉄道条約"),
        ("力メラ", "カメラ"),
        ("口ボツト", "ロボット"),
        ("バスポート", "パスポート"),
        ("cоmрutеr", "computer"),
        ("국립공윈", "국립공원"),
    ],
)
def test_what_was_written_gets_the_answer_of_what_was_meant(model, written, meant, monkeypatch):
    monkeypatch.setattr(variants, "_conversion", None)  # the table is in the file
    assert read(model, written) == [meant]
    assert np.allclose(*model.predict_proba([written, meant]), atol=1e-6)


def test_a_look_alike_that_fits_its_place_is_left_alone(model):
    texts = ["重力", "力", "河口の夕立", "机上の機械", "鬱", ""]
    assert read(model, *texts) == texts


def test_the_training_texts_language_says_which_forms_are_one():
    assert folded("国の機の机の國の国", "國国機机") == "国国機机"
    assert folded("國家機器發展頭髮發", "国机发髪") == "國機發發"
    assert folded("欠缺国", "欠缺學学") == "欠缺学学"


def test_forms_that_tell_the_classes_apart_are_read_as_written():
    pairs = list(zip("國學東車門馬鳥魚人山水", "国学东车门马鸟鱼人山水", strict=True))
    rng = random.Random(0)
    words = [rng.choices(pairs, k=6) for _ in range(50)]
    texts = ["".join(pair[side] for pair in word) for word in words for side in (0, 1)]
    model = Classifier(epochs=1).fit(texts[:80], [0, 1] * 40)
    assert model.score(texts[80:], [0, 1] * 10) == 1


def examples_of(texts, labels):
    rows = np.arange(len(texts))
    return Examples(Spans.of(texts), np.array(labels), np.ones(len(texts)), rows, rows)


def test_forms_that_tell_any_of_several_labels_are_read_as_written():
    pairs = list(zip("國學東車門馬鳥魚", "国学东车门马鸟鱼", strict=True))
    rng = random.Random(0)
    words = [(rng.choices(pairs, k=4), topic) for topic in "山水" * 40]
    texts = ["".join(p[side] for p in word) + topic for word, topic in words for side in (0, 1)]
    labels = np.array([[t[-1] == "山", t[-1] == "水", i % 2 == 0] for i, t in enumerate(texts)])
    assert not len(choose_reading(examples_of(texts, labels), 3, []).variants)
    assert len(choose_reading(examples_of(texts, labels[:, :2]), 2, []).variants)


def test_clean_text_is_spared_where_all_glyphs_are_alike():
    rng = random.Random(0)
    syllables = [chr(0xAC00 + 28 * vowel + final) for vowel in range(21) for final in (0, 4, 8, 16)]
    texts = ["".join(rng.choices(syllables, k=6)) for _ in range(900)]
    known, new = examples_of(texts[:300], [0, 1] * 150), Spans.of(texts[300:])
    reading = knowing(choose_reading(known, 2, []), known)
    hasty = replace(reading, proofreader=replace(reading.proofreader, margin=0))
    changed = [np.mean(each.read(new)[0].symbols != new.symbols) for each in (reading, hasty)]
    assert changed[0] < 0.01 < changed[1]


def test_a_model_of_little_text_mends_nothing(rows):
    few = examples_of(rows["text"][:48].tolist(), [0, 1, 2] * 16)
    reading = choose_reading(few, 3, [])
    assert reading.proofreader is None and reading.drops_spaces and len(reading.variants)


def test_weights_fall_on_the_users_own_characters(model):
    written, meant = model.explain(" あ 國 會 ハ゜").weights, model.explain("あ国会パ").weights
    assert [written[place] for place in (1, 3, 5, 7)] == pytest.approx(meant, abs=1e-5)
    assert not any(written[::2]) and np.argmax(written) in (3, 5)


def test_look_alikes_come_from_the_glyphs_in_any_script():
    pairs = ["カ力", "ロ口", "ツッ", "末未", "oо", "월윌", "バパ"]
    alphabet = code_points("".join(pair[0] for pair in pairs) + "猫あ한Z")
    asked = code_points("".join(pair[1] for pair in pairs) + " \ue000")
    rows, tables = LookAlikes.among(alphabet, []).rows_of(asked, [])
    nearest, likeness = (table[rows] for table in tables)
    assert np.array_equal(nearest[range(7), likeness[:7].argmax(axis=1)], alphabet[:7])
    assert not likeness[7:].any()


def test_the_report_of_altered_text_sets_ours_beside_the_baseline(model, rows):
    baseline = Classifier("ngram-svm").fit(rows["text"], rows["label"])
    table = accuracy_when_altered(model.model_, baseline.model_, normalised(rows))
    old_kanji = table.set_index("alteration").loc["old kanji"]
    assert old_kanji["texts"] == rows["text"].str.contains("[国学鉄条]").sum()
    assert old_kanji["altered"] == old_kanji["clean"] > old_kanji["baseline_altered"]
    assert "misread Hangul" not in set(table["alteration"])  # too few texts
