import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer

from ceclcnn.ngrams.matrix import tf_idf
from ceclcnn.ngrams.vocabulary import commonest_ngrams
from ceclcnn.spans import Spans

TEXTS = st.lists(st.text("猫犬𠮷a\0", max_size=9), min_size=1, max_size=6)


def plain_ngrams(text):
    marked = f"^{text}$"
    return [marked[i : i + n] for n in (1, 2, 3) for i in range(len(marked) - n + 1)]


@given(TEXTS, TEXTS)
def test_rows_equal_scikit_learns_up_to_the_order_of_columns(train, new):
    features, _ = tf_idf(Spans.of(train), commonest_ngrams(Spans.of(train), most=10**6)[0])
    ours = sparse.csr_array(features.rows(Spans.of(train + new))).toarray()
    plain = TfidfVectorizer(analyzer=plain_ngrams, sublinear_tf=True).fit(train)
    theirs = plain.transform(train + new).toarray()
    assert ours.shape == theirs.shape
    assert np.allclose(ours @ ours.T, theirs @ theirs.T, atol=1e-5)
