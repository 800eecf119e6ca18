import itertools
import json
from functools import partial

import numpy as np
import torch
from torch.nn.functional import cross_entropy, dropout

from benchmarks.plain import PlainCeclcnn
from benchmarks.timing import seconds
from ceclcnn.examples import Examples
from ceclcnn.glyphs.atlas import Atlas
from ceclcnn.glyphs.erasing import erase
from ceclcnn.networks.architecture import Architecture
from ceclcnn.networks.network import Network, with_blank
from ceclcnn.settings import Settings
from ceclcnn.spans import Spans
from ceclcnn.training.batches import Augmentation, Batches
from ceclcnn.training.hardware import Hardware
from ceclcnn.training.plan import make_plan
from ceclcnn.training.trainer import Trainer
from ceclcnn.windows import WINDOW
from stages.params import read_params
from stages.runner import run

SETTINGS = Settings(model="ceclcnn")
_MICRO_BATCHES = {"cpu": (1, 2, 4, 8, 16, 32), "cuda": (32, 128, 256)}


def main(plain: bool = False) -> None:
    """Train on batches of 256 × 128 characters of aozora, and slide over its longest work."""
    corpus = read_params(["dataset=aozora"]).source.corpus().query("split == 'train'")
    labels, atlas = sorted(corpus["label"].unique()), Atlas.draw(corpus["text"])
    works = Examples.of(corpus, labels)
    (recipe,) = SETTINGS.recipe.networks
    plan = make_plan(works.texts.lengths, recipe.schedule, SETTINGS.training)
    parts = {name: getattr(recipe, name) for name in ("encoder", "head", "code_size", "maps")}
    sizes = {"classes": len(labels), "chunk": WINDOW, "characters": len(atlas.images)}
    network = Network(Architecture(**parts, **sizes))
    network.initialise(atlas.images)
    augmentation = Augmentation(atlas.images, SETTINGS, recipe.code_size)
    chunks = plan.chunks_of(works.texts.lengths)
    batches = Batches(works, chunks, atlas.code_points, plan, augmentation)
    trainer = Trainer(network, batches, Hardware.find(SETTINGS.training))
    work = works.texts[np.argsort(works.texts.lengths)[-1:]].packed().translated(batches.rows)
    training, sliding = (_plain_rates if plain else _our_rates)(trainer, work)
    print(json.dumps({"training": training, "sliding": sliding}))


def _our_rates(trainer: Trainer, work: Spans) -> tuple[float, float]:
    steps, batches, network = itertools.count(), trainer.batches_from(0), trainer.network

    def step() -> None:
        trainer.step(next(steps), *next(batches))

    @torch.no_grad()
    def slide() -> None:
        codes = network.encoder.encode(network.tensor(trainer.batches.augmentation.images))
        network.head.read(network.head.tables(with_blank(codes)), work).cpu()

    training = trainer.plan.batch_size / seconds(step, repeats=20)
    return training, (work.lengths[0] - WINDOW + 1) / seconds(slide, repeats=1, warm_up=False)


def _plain_rates(trainer: Trainer, work: Spans) -> tuple[float, float]:
    device, glyphs = trainer.hardware.device, trainer.batches.augmentation.images
    plain = PlainCeclcnn(classes=trainer.network.head.output.out_features).to(device)
    plain.copy_weights(trainer.network)
    optimiser, rng = torch.optim.Adam(plain.parameters()), np.random.default_rng(0)

    def step(chunks: np.ndarray, micro_batch: int) -> None:
        optimiser.zero_grad()
        for images in np.split(glyphs[chunks - 1], len(chunks) // micro_batch):
            erased = rng.random(images.shape[:2]) < SETTINGS.re_prob
            images[erased] = erase(images[erased], SETTINGS.erasing, rng)
            gain = dropout(torch.ones(len(images), WINDOW, 1, device=device), SETTINGS.wt_ratio)
            logits = plain(torch.from_numpy(images).to(device), gain)
            loss = cross_entropy(logits, logits.new_zeros(len(images), dtype=torch.long))
            loss.backward()
        optimiser.step()
        loss.item()  # waits for a GPU

    @torch.no_grad()
    def read(windows: torch.Tensor, micro_batch: int) -> None:
        torch.cat([plain(part).softmax(1) for part in windows.split(micro_batch)]).cpu()

    # Each micro-batch size is tried on a part of the batch, and the best then takes all of it.
    sizes = _MICRO_BATCHES[device.type]
    chunks = work.windows(WINDOW)[0][: trainer.plan.batch_size].padded(WINDOW)
    best = min(sizes, key=lambda size: seconds(partial(step, chunks[: sizes[-1]], size), repeats=1))
    training = len(chunks) / seconds(partial(step, chunks, best), repeats=1, warm_up=False)
    rows = work.symbols[np.arange(sizes[-1])[:, None] + np.arange(WINDOW)]
    windows = torch.tensor(glyphs[rows - 1], device=device)
    return training, len(rows) / min(seconds(partial(read, windows, n), repeats=1) for n in sizes)


if __name__ == "__main__":
    run(main)
