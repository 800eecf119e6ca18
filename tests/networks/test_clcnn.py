"""The fast network against the paper's algorithm written plainly."""

import numpy as np
import pytest
import torch
from torch.nn.functional import cross_entropy
from torch.testing import assert_close

from benchmarks.plain import PlainCeclcnn
from ceclcnn.glyphs.fonts import draw_glyphs
from ceclcnn.networks.encoders import auto
from ceclcnn.networks.heads import clcnn
from ceclcnn.networks.network import with_blank
from ceclcnn.settings import Settings
from ceclcnn.spans import Spans
from ceclcnn.training.batches import Augmentation

IMAGES = draw_glyphs(map(ord, "吾輩は猫である。名前まだ無い "), [])[0]
SHAPES = pytest.mark.parametrize(
    ("model", "chunk", "stride"),
    [
        ("ceclcnn", 128, 3),
        ("ceclcnn", 45, 3),
        ("ceclcnn", 12, 1),
        ("cae-clcnn", 128, 3),
        ("cae-clcnn", 53, 3),
        ("cae-clcnn", 45, 1),
    ],
)


@pytest.fixture(autouse=True)
def brief_autoencoder(monkeypatch):
    monkeypatch.setattr(auto, "_MOST_STEPS", 3)


@pytest.fixture
def pair(network_of):
    def build(model, chunk, stride):
        torch.manual_seed(0)
        ours = network_of(model, chunk=chunk)
        ours.initialise(IMAGES)
        ours.encoder.train_on(torch.tensor(IMAGES))
        for parameter in ours.head.parameters():  # biases and tied weights would hide mistakes
            parameter.data += 0.01 * torch.randn_like(parameter)
        plain = PlainCeclcnn(classes=3, chunk=chunk, stride=stride, pooling=model == "cae-clcnn")
        plain.copy_weights(ours)
        return ours, plain

    return build


def tables_of(network):
    return network.head.tables(with_blank(network.encoder.encode(torch.tensor(IMAGES))))


def random_texts(*lengths):
    lengths = np.array(lengths)
    rows = np.random.default_rng(0).integers(1, len(IMAGES) + 1, lengths.sum())
    return Spans(rows, np.cumsum(lengths) - lengths, lengths)


@SHAPES
@pytest.mark.parametrize(
    "options",
    [{"wt_ratio": 0, "re_prob": 0}, {"wt_ratio": 0.3}, {"wt_ratio": 0.3, "wt_mode": "element"}],
)
def test_logits_and_gradients_equal_the_plain_ones(model, chunk, stride, options, pair):
    ours, plain = pair(model, chunk, stride)
    labels = np.array([0, 1, 2])
    if model == "cae-clcnn":
        options = options | {"re_prob": 0}
    code_size = ours.architecture.code_size
    augmentation = Augmentation(IMAGES, Settings(model=model, **options), code_size)
    batch = augmentation.of(random_texts(chunk, 1, chunk // 2), np.random.default_rng(0))
    rows = batch.chunks.padded(chunk)
    gain = np.zeros((*rows.shape, code_size), np.float32)
    gain[rows > 0] = batch.gain

    logits = ours(batch), plain(torch.tensor(batch.images[rows - 1]), torch.tensor(gain))
    assert_close(*logits, atol=1e-4, rtol=1e-4)
    for each in logits:
        cross_entropy(each, torch.tensor(labels)).backward()
    for fast, slow in zip(ours.parameters(), plain.parameters(), strict=True):
        if fast.requires_grad:
            assert (fast.grad - slow.grad).norm() < 1e-3 * slow.grad.norm()


@SHAPES
def test_one_dilated_pass_equals_sliding_the_window(model, chunk, stride, pair, monkeypatch):
    monkeypatch.setattr(clcnn, "_WINDOWS_A_PASS", {"cpu": 7})
    ours, plain = pair(model, chunk, stride)
    texts = random_texts(chunk + 9, 0, 5, chunk + 1, chunk)
    scores = ours.head.read(tables_of(ours), texts)
    for index, length in enumerate(texts.lengths):
        rows = torch.tensor(texts[index : index + 1].padded(max(chunk, length))[0])
        windows = rows.unfold(0, chunk, 1)
        logits = plain(torch.tensor(IMAGES)[windows - 1], (windows > 0)[..., None])
        assert_close(scores[index], logits.softmax(1).mean(0).log(), atol=1e-4, rtol=1e-4)


def test_only_long_texts_slide_in_bfloat16_and_their_probabilities_hardly_move(pair, monkeypatch):
    monkeypatch.setattr(clcnn, "_FEWEST_ROUNDED_WINDOWS", 20)
    ours, _ = pair("ceclcnn", 45, 3)
    chances = []
    monkeypatch.setattr(clcnn, "has_bfloat16", lambda _: True)
    for exact in True, False:
        ours.head.float32_only = exact
        with torch.no_grad():
            tables = tables_of(ours)
            chances.append(ours.head.read(tables, random_texts(50, 70)).exp())
    short, long = (chances[0] - chances[1]).abs().amax(1)
    assert short < 1e-6 < long < 0.01


def test_the_layers_have_the_papers_sizes(network_of):
    head = network_of("ceclcnn", classes=10, chunk=128).head
    assert (head.hidden.in_features, head.hidden.out_features) == (5120, 1024)


@torch.no_grad()
def test_padding_is_not_a_space(pair):
    ours, _ = pair("ceclcnn", 12, 1)
    padded_and_spaced = Spans(
        np.array([1] + [len(IMAGES)] * 11), np.zeros(2, int), np.array([1, 12])
    )
    padded, spaced = ours.head(tables_of(ours), padded_and_spaced)
    assert (padded - spaced).abs().max() > 0.01
