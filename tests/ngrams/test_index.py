import numpy as np

from ceclcnn.ngrams.features import Features
from ceclcnn.spans import Spans
from ceclcnn.terms.ngrams import NgramsTerm


def test_every_key_is_found_at_its_place_and_no_other():
    keys = np.random.default_rng(0).permutation(0x9000)
    features = Features([keys[:20_000], keys[:0], keys[:0]], np.ones(20_000, "f4"))
    columns = features.columns(Spans(keys.astype("u4"), np.array([0]), np.array([len(keys)])))
    assert columns[0, 1:-1].tolist() == [*range(20_000), *[-1] * (len(keys) - 20_000)]
    assert (columns[1:] == -1).all()


def test_every_weight_in_half_precision_keeps_its_value():
    weights = np.arange(2**16, dtype=np.uint16).view(np.float16)
    weights = weights[np.isfinite(weights)][None]
    features = Features([np.array([ord("猫")]), *np.empty((2, 0), int)], np.ones(1, "f4"))
    for held in weights, weights.astype(np.float32):
        term = NgramsTerm(features, held, np.zeros(weights.size), 9)
        assert np.array_equal(term.scores(Spans.of(["猫"])), weights)
