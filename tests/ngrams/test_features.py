import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer

from ceclcnn.ngrams.features import Features
from ceclcnn.ngrams.views import viewed
from ceclcnn.spans import Spans, code_points

TEXTS = st.lists(st.text("猫犬𠮷a\0", max_size=9), min_size=1, max_size=6)


def plain_ngrams(text):
    marked = f"^{text}$"
    runs = [marked[i : i + n] for n in (1, 2, 3) for i in range(len(marked) - n + 1)]
    return runs + [f"{run[0]}_{run[2]}" for run in runs if len(run) == 3]


@given(TEXTS, TEXTS)
def test_rows_equal_scikit_learns_up_to_the_order_of_columns(train, new):
    features, rows = Features.fit(Spans.of(train), ("c", "cc", "ccc", "c_c"), most=10**6)
    ours = sparse.vstack([rows, *features.matrices(Spans.of(new))]).toarray()
    plain = TfidfVectorizer(analyzer=plain_ngrams, sublinear_tf=True).fit(train)
    theirs = plain.transform(train + new).toarray()
    assert ours.shape == theirs.shape
    assert np.allclose(ours @ ours.T, theirs @ theirs.T, atol=1e-5)


def test_only_the_commonest_are_kept():
    features, _ = Features.fit(Spans.of(["猫猫猫犬犬鮫"]), ("c",), most=2)
    assert set(map(chr, features.vocabulary["c"])) == {"猫", "犬"}


def test_views_of_characters():
    def through(view, text):
        return "".join(map(chr, viewed(code_points(text), view)))

    assert through("r", "鮫痛披한7の") == "魚疒手하0の"
    assert through("k", "吾輩はネコ。") == "一一はアア。"
