"""Train a model's network, from glyphs to a reader that is ready to score texts."""

from pathlib import Path
from typing import Any

import numpy as np
import torch

from ceclcnn.glyphs.atlas import Atlas
from ceclcnn.glyphs.fonts import Font, draw_glyphs
from ceclcnn.inference.reader import GlyphReader, checked_alphabet
from ceclcnn.networks.models import build_network
from ceclcnn.networks.starting import initialise
from ceclcnn.progress import log
from ceclcnn.settings import Settings
from ceclcnn.training.batches import Batches
from ceclcnn.training.hardware import Hardware
from ceclcnn.training.plan import make_plan
from ceclcnn.training.trainer import Trainer
from ceclcnn.windows import Examples


def fit_network(
    train: Examples,
    validation: Examples,
    settings: Settings,
    *,
    classes: int,
    atlas: Atlas | None = None,
    checkpoint: Path | None = None,
) -> tuple[GlyphReader, list[dict[str, float]]]:
    hardware = Hardware.find(settings.training)
    fonts = [Font.read(name) for name in settings.fonts]
    # Training characters come first, so that nothing about training depends on validation text.
    seen = checked_alphabet(train.texts.symbols)
    alphabet = np.append(seen, np.setdiff1d(checked_alphabet(validation.texts.symbols), seen))
    images = atlas.images_of(alphabet) if atlas else draw_glyphs(alphabet, fonts)[0]

    plan = make_plan(train.texts.lengths, settings)
    log.info(
        "training on %s: %d epochs of %d steps, %d chunks of up to %d characters a step",
        hardware.device, plan.epochs, plan.steps_per_epoch, plan.batch_size, plan.chunk,
    )  # fmt: skip
    if plan.beginnings_only and (cut := np.mean(train.texts.lengths > plan.chunk)):
        log.info(
            "%s reads only the first %d characters, and %.0f%% of the texts are longer",
            settings.model, plan.chunk, 100 * cut,
        )  # fmt: skip
    shape: dict[str, Any] = {"model": settings.model, "classes": classes, "chunk": plan.chunk}
    if settings.model == "liu-lookup":
        shape["characters"] = len(seen)
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(settings.seed)
        network = build_network(**shape)
        initialise(network, images[: len(seen)])
    network.head.float32_only = settings.training.precision == "float32"
    trainer = Trainer(network, Batches(train, alphabet, images, plan, settings), hardware)
    history = trainer.run(validation, checkpoint)
    codes = network.encode_alphabet(images[: len(seen)])
    return GlyphReader(network, shape, seen, codes, fonts), history
