"""Time the paper's model beside the plain algorithm: `python -m benchmarks.paper_speed`."""

import itertools
import resource
from functools import partial

import numpy as np
import torch
from torch.nn.functional import cross_entropy

from benchmarks.plain import PlainCeclcnn
from benchmarks.timing import seconds
from ceclcnn.glyphs.atlas import Atlas
from ceclcnn.glyphs.erasing import erase
from ceclcnn.networks.models import build_network, initialise
from ceclcnn.networks.network import with_blank
from ceclcnn.settings import Settings
from ceclcnn.spans import CODE_POINTS, Spans
from ceclcnn.training.batches import Batches
from ceclcnn.training.hardware import Hardware
from ceclcnn.training.plan import make_plan
from ceclcnn.training.trainer import Trainer
from ceclcnn.windows import WINDOW, Examples
from stages.params import read_params
from stages.runner import run

SETTINGS = Settings(model="ceclcnn")
MICRO_BATCHES = (1, 2, 4, 8, 32)


def main() -> None:
    """Batches of 256 × 128 characters of the aozora data set, with erasing and wildcards."""
    corpus = read_params(["dataset=aozora"]).source.corpus().query("split == 'train'")
    labels, atlas = sorted(corpus["label"].unique()), Atlas.draw(corpus["text"])
    rows = np.zeros(CODE_POINTS, dtype=np.uint16)
    rows[atlas.code_points] = 1 + np.arange(len(atlas.images))
    works = Examples.of(corpus, labels).translated(rows)
    plan = make_plan(works.texts.lengths, SETTINGS)
    hardware = Hardware.find(SETTINGS.training.model_copy(update={"device": "cpu"}))
    network = build_network("ceclcnn", classes=len(labels), chunk=WINDOW)
    initialise(network, atlas.images)

    trainer = Trainer(network, Batches(works, atlas.images, plan, SETTINGS), hardware)
    steps = itertools.count()
    our_training = plan.batch_size / seconds(lambda: trainer.step(next(steps)), repeats=20)
    work = works.texts[np.argsort(works.texts.lengths)[-1:]]

    @torch.no_grad()
    def slide() -> None:
        network.head.read(network.head.tables(with_blank(network.encode(atlas.images))), work)

    our_sliding = (work.lengths[0] - WINDOW + 1) / seconds(slide, repeats=1, warm_up=False)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6  # before the plain one runs

    plain = PlainCeclcnn(classes=len(labels))
    plain.copy_weights(network)
    chunks = works.windows().texts[: plan.batch_size]
    # Each micro-batch size is tried on 32 chunks, and the best then takes a whole batch.
    train = partial(plain_step, plain, torch.optim.Adam(plain.parameters()), atlas.images)
    best = min(MICRO_BATCHES, key=lambda n: seconds(partial(train, chunks[:32], n), repeats=1))
    plain_training = len(chunks) / seconds(partial(train, chunks, best), repeats=1, warm_up=False)
    windows = atlas.images[work.flat()[np.arange(32)[:, None] + np.arange(WINDOW)] - 1]
    read = partial(plain_read, plain, torch.tensor(windows))
    plain_sliding = len(windows) / min(seconds(partial(read, n), repeats=1) for n in MICRO_BATCHES)

    precision = "bfloat16" if hardware.bfloat16 else "float32"
    print(f"{torch.get_num_threads()} threads; our peak memory {peak:.2f} GB")
    for name, ours, theirs in (
        (f"training in {precision}, chunks/s", our_training, plain_training),
        ("sliding in float32, windows/s", our_sliding, plain_sliding),
    ):
        print(f"{name}: ours {ours:,.0f}, plain {theirs:,.1f}, {ours / theirs:,.1f} times")


def plain_step(
    plain: PlainCeclcnn,
    optimiser: torch.optim.Optimizer,
    glyphs: np.ndarray,
    chunks: Spans,
    micro_batch: int,
) -> None:
    rng = np.random.default_rng(0)
    optimiser.zero_grad()
    for images in np.split(glyphs[chunks.padded(WINDOW) - 1], len(chunks) // micro_batch):
        erased = rng.random(images.shape[:2]) < SETTINGS.re_prob
        images[erased] = erase(images[erased], SETTINGS.erasing, rng)
        gain = torch.nn.functional.dropout(torch.ones(len(images), WINDOW, 1), SETTINGS.wt_ratio)
        logits = plain(torch.from_numpy(images), gain)
        cross_entropy(logits, torch.zeros(len(images), dtype=torch.long)).backward()
    optimiser.step()


@torch.no_grad()
def plain_read(plain: PlainCeclcnn, windows: torch.Tensor, micro_batch: int) -> None:
    for part in windows.split(micro_batch):
        plain(part).softmax(1)


if __name__ == "__main__":
    run(main)
