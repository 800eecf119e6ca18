"""The compiled network against PyTorch's own forward pass."""

import numpy as np
import pytest
import torch

from ceclcnn.glyphs.fonts import draw_glyphs
from ceclcnn.networks.architecture import Architecture
from ceclcnn.networks.network import Network
from ceclcnn.networks.plus import PlusNetwork
from ceclcnn.networks.trained import TrainedNetwork
from ceclcnn.spans import Spans, code_points

TEXTS = Spans.of(
    ["鮫のあ", "", "鰤", "\0🍣", "あ松痛" * 9, *("の猫"[: n % 3] * n for n in range(18))]
)


def both(**sizes):
    torch.manual_seed(0)
    architecture = Architecture(encoder="strided", head="pooled", chunk=10, characters=0, **sizes)
    network = Network(architecture).eval()
    for value in network.encoder.state_dict().values():
        if value.ndim == 1:  # as they start, the normalisations would hide a mix-up
            value.uniform_(0.5, 1.5)
    weights = {name: value.numpy() for name, value in network.state_dict().items()}
    return PlusNetwork(architecture, weights), TrainedNetwork(network), weights


def scores(network, texts):
    return network.scores(texts, lambda codes: network.encode(draw_glyphs(codes, [])[0]))


@pytest.mark.parametrize(
    ("code_size", "maps", "classes"), [(128, 512, 12), (5, 7, 3), (8, 9, 2000)]
)
def test_codes_and_scores_are_pytorchs(code_size, maps, classes):
    ours, theirs, _ = both(code_size=code_size, maps=maps, classes=classes)
    images, _ = draw_glyphs(code_points("鮫あ한A "), [])
    assert np.allclose(ours.encode(images), theirs.encode(images), atol=1e-4)
    assert np.allclose(scores(ours, TEXTS), scores(theirs, TEXTS), atol=1e-4)


def test_a_text_scores_the_same_to_the_last_bit_alone():
    together, alone = (both(code_size=128, maps=512, classes=5)[0] for _ in range(2))
    one_by_one = [scores(alone, TEXTS[n : n + 1]) for n in range(len(TEXTS))]
    assert np.array_equal(scores(together, TEXTS), np.vstack(one_by_one))


@pytest.mark.parametrize("name", ["head.output.weight", "head.first.bias", "head.first.weight"])
def test_weights_that_do_not_fit_never_reach_the_loops(name):
    _, theirs, weights = both(code_size=5, maps=7, classes=3)
    with pytest.raises(ValueError, match="fit"):
        PlusNetwork(theirs.network.architecture, weights | {name: weights[name][..., :-1]})
