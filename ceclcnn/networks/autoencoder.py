"""The glyph codes of Shimada, Kotani and Iyatomi (2016), learnt before any label is seen."""

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from ceclcnn.networks.encoder import CODE_SIZE, CharacterEncoder
from ceclcnn.progress import log, tracked

AUTOENCODER_CODE_SIZE = 64
_BATCH = 32
_FEWEST_STEPS, _MOST_STEPS = 250, 1200
_LEARNING_RATE = 0.003


def build_encoder() -> CharacterEncoder:
    encoder = CharacterEncoder(AUTOENCODER_CODE_SIZE)
    encoder.dense[-1] = nn.Identity()  # under a ReLU, part of so small a code would die
    return encoder


def learn_to_redraw(encoder: nn.Module, images: np.ndarray) -> float:
    """Train `encoder` under a decoder that mirrors it. Returns the last mean squared error."""
    decoder = nn.Sequential(
        *(nn.Linear(AUTOENCODER_CODE_SIZE, CODE_SIZE), nn.ReLU(), nn.Linear(CODE_SIZE, 800)),
        *(nn.ReLU(), nn.Unflatten(1, (32, 5, 5)), nn.ConvTranspose2d(32, 32, 3), nn.ReLU()),
        *(nn.ConvTranspose2d(32, 32, 4, stride=2), nn.ReLU()),
        *(nn.Conv2d(32, 4, 2, padding=1), nn.PixelShuffle(2)),
    ).to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    glyphs = torch.tensor(images)
    steps = min(_MOST_STEPS, _FEWEST_STEPS + len(glyphs))
    optimiser = torch.optim.Adam([*encoder.parameters(), *decoder.parameters()], fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, _LEARNING_RATE, total_steps=steps, pct_start=0.1, cycle_momentum=False
    )
    for _ in tracked(range(steps), "autoencoder"):
        batch = glyphs[torch.randint(len(glyphs), (_BATCH,))]
        loss = functional.mse_loss(decoder(encoder(batch))[:, 0], batch[:, :34, :34] / 255)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
    optimiser.zero_grad()
    log.info("autoencoder: mean squared error %.4f after %d steps", loss.item(), steps)
    return loss.item()
