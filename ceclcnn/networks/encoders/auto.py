"""The glyph codes of Shimada, Kotani and Iyatomi (2016), learnt before any label is seen."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from ceclcnn.networks.architecture import Architecture
from ceclcnn.networks.encoders.paper import HIDDEN_UNITS, PaperEncoder
from ceclcnn.progress import log, tracked

_BATCH = 32
_FEWEST_STEPS, _MOST_STEPS = 250, 1200
_LEARNING_RATE = 0.003


class AutoEncoder(PaperEncoder):
    """It is frozen once it can redraw the glyphs, so each character is encoded only once."""

    _codes: Tensor

    def __init__(self, architecture: Architecture) -> None:
        super().__init__(architecture)
        self.code_size = architecture.code_size
        self.dense[-1] = nn.Identity()  # under a ReLU, part of so small a code would die
        self.register_buffer("_codes", torch.empty(0, self.code_size), persistent=False)

    def initialise(self, images: Tensor) -> None:
        super().initialise(images)
        self.learn_to_redraw(images)
        self._standardise_on(images, self.dense[-2])
        self.requires_grad_(False)

    def train_on(self, images: Tensor) -> None:
        self._codes = self.encode(images)

    def encode_batch(self, images: Tensor, characters: Tensor) -> Tensor:
        return self._codes[characters]

    def encode_alphabet(self, images: Tensor) -> Tensor:
        return torch.cat([self._codes, self.encode(images[len(self._codes) :])])

    def learn_to_redraw(self, images: Tensor) -> float:
        """Train under a decoder that mirrors the encoder. Returns the last mean squared error."""
        decoder = nn.Sequential(
            *(nn.Linear(self.code_size, HIDDEN_UNITS), nn.ReLU(), nn.Linear(HIDDEN_UNITS, 800)),
            *(nn.ReLU(), nn.Unflatten(1, (32, 5, 5)), nn.ConvTranspose2d(32, 32, 3), nn.ReLU()),
            *(nn.ConvTranspose2d(32, 32, 4, stride=2), nn.ReLU()),
            *(nn.Conv2d(32, 4, 2, padding=1), nn.PixelShuffle(2)),
        ).to(memory_format=torch.channels_last)  # type: ignore[call-overload]
        steps = min(_MOST_STEPS, _FEWEST_STEPS + len(images))
        optimiser = torch.optim.Adam([*self.parameters(), *decoder.parameters()], fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(
            optimiser, _LEARNING_RATE, total_steps=steps, pct_start=0.1, cycle_momentum=False
        )
        for _ in tracked(range(steps), "autoencoder"):
            batch = images[torch.randint(len(images), (_BATCH,))]
            loss = functional.mse_loss(decoder(self(batch))[:, 0], batch[:, :34, :34] / 255)
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
        optimiser.zero_grad()
        log.info("autoencoder: mean squared error %.4f after %d steps", loss.item(), steps)
        return loss.item()
