"""The blocked and compacted computations against the kernel's definition."""

import numpy as np
import pytest
import torch
from sklearn.kernel_ridge import KernelRidge

from ceclcnn.pretrained import kernels
from ceclcnn.pretrained.encoder import Vectors
from ceclcnn.pretrained.kernels import Kernel, Readout, solve_ridge

KINDS = pytest.mark.parametrize(("degree", "ending"), [(1, False), (2, False), (2, True)])
SIZE, CLASSES = 6, 3


def random_pieces(count, seed):
    generator = np.random.default_rng(seed)
    inside = np.arange(30) < generator.integers(0, 31, count)[:, None]
    inside[1] = False
    tokens = torch.tensor(generator.normal(size=(count, 30, SIZE))).float()
    return Vectors([tokens], torch.tensor(inside))


def plain_kernel(kernel, first, second):
    def features(vectors):
        for tokens, inside in zip(vectors.layers[0], vectors.inside, strict=True):
            feature = np.zeros(SIZE**kernel.degree)
            for back, token in enumerate((tokens[inside] - kernel.centre).numpy()[::-1]):
                weight = 0.5**back * (back < 4) if kernel.ending else 1
                square = np.outer(token, token).ravel() / (token @ token)
                feature += weight * (token if kernel.degree == 1 else square)
            yield feature / (np.linalg.norm(feature) or 1)

    return np.array(list(features(first))) @ np.array(list(features(second))).T


@KINDS
def test_a_readout_predicts_as_scikit_learns_kernel_ridge(degree, ending, monkeypatch):
    monkeypatch.setattr(kernels, "_PRODUCTS_A_STEP", 50_000)
    kernel, generator = (
        Kernel(0, degree, ending, torch.full((SIZE,), 0.2)),
        np.random.default_rng(0),
    )
    train, new = random_pieces(160, 1), random_pieces(9, 2)
    targets, weights = generator.normal(size=(160, CLASSES)), generator.uniform(0, 2, 160)
    ridge = KernelRidge(alpha=0.3, kernel="precomputed")
    ridge.fit(plain_kernel(kernel, train, train) + 1, targets, sample_weight=weights)
    expected = ridge.predict(plain_kernel(kernel, new, train) + 1)

    bags, gram = kernel.bags(train), torch.zeros(160, 160)
    kernel.add_gram(gram, bags, 1.0)
    coefficients = solve_ridge(gram, gram.new_tensor(targets), gram.new_tensor(weights), 0.3)
    whole = Readout(kernel, bags, coefficients)
    assert len(whole.compacted().anchors.vectors) == CLASSES * SIZE ** (degree - 1)
    for readout in whole, whole.compacted():
        scores = readout.scores(new) + coefficients.sum(0)
        assert np.allclose(scores, expected, atol=1e-3)
