import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer

from ceclcnn.ngrams.features import Features
from ceclcnn.spans import Spans

TEXTS = st.lists(st.text("猫犬𠮷a\0", max_size=9), min_size=1, max_size=6)


def plain_ngrams(text):
    marked = f"^{text}$"
    return [marked[i : i + n] for n in (1, 2, 3) for i in range(len(marked) - n + 1)]


@given(TEXTS, TEXTS)
def test_rows_equal_scikit_learns_up_to_the_order_of_columns(train, new):
    features, rows = Features.fit(Spans.of(train), most=10**6)
    ours = sparse.vstack([features.weighted(rows), *features.matrices(Spans.of(new))]).toarray()
    plain = TfidfVectorizer(analyzer=plain_ngrams, sublinear_tf=True).fit(train)
    theirs = plain.transform(train + new).toarray()
    assert ours.shape == theirs.shape
    assert np.allclose(ours @ ours.T, theirs @ theirs.T, atol=1e-5)


def test_only_the_commonest_are_kept():
    features, _ = Features.fit(Spans.of(["猫猫猫犬犬鮫"]), most=2)
    assert set(map(chr, features.vocabulary[0])) == {"猫", "犬"}
