"""Fine-tune an encoder's upper layers under a linear head on the mean of its last."""

import math
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from ceclcnn.errors import CeclcnnError
from ceclcnn.examples import Examples
from ceclcnn.networks.losses import losses_of
from ceclcnn.networks.runtime import computing
from ceclcnn.pretrained.encoder import Encoder, round_to_half
from ceclcnn.progress import tracked
from ceclcnn.training.checkpoint import Checkpoints
from ceclcnn.training.hardware import Hardware
from ceclcnn.training.progress import Progress
from ceclcnn.training.rates import linear_decay

_WARM_UP_SHARE = 0.1
_LABEL_SMOOTHING = 0.1
# Batches of like length save padding. But length tells classes apart, so some mixing must remain.
_LENGTH_JITTER = 0.3


@dataclass(frozen=True, kw_only=True)
class Tuning:
    frozen_layers: int
    epochs: int
    batch_size: int
    learning_rate: float
    head_learning_rate: float
    seed: int


@dataclass(frozen=True)
class Tuned:
    encoder: Encoder
    head: Tensor
    """(size, classes)."""
    bias: np.ndarray


@computing(gradients=True)
def fine_tune(
    encoder: Encoder,
    pieces: Examples,
    tuning: Tuning,
    *,
    last_means: Tensor,
    classes: int,
    hardware: Hardware,
    checkpoints: Checkpoints,
) -> Tuned:
    """A tuned copy of the `encoder`. `pieces` hold tokens; `last_means` are those of a sample."""
    # On standardised vectors one learning rate suits the head of any encoder.
    centre, spread = last_means.mean(0), last_means.var(0, correction=0).mean().sqrt() + 1e-3
    encoder, upper = encoder.tunable(tuning.frozen_layers)
    head = nn.Parameter(centre.new_zeros(encoder.size, classes))
    bias = nn.Parameter(centre.new_tensor(pieces.prior_logits(classes, smoothing=1)))
    learnt = nn.ParameterList([*upper, head, bias]).requires_grad_()
    optimiser = torch.optim.AdamW([{"params": upper}, {"params": [head, bias]}], fused=True)

    batches = _batches(pieces.texts.lengths, tuning)
    checkpoint = checkpoints.next_run(
        (tuning, encoder.config, hardware.bfloat16), *pieces.arrays(), last_means.cpu().numpy()
    )
    progress = Progress.restore(checkpoint.load() if checkpoint else None, learnt, optimiser)
    encoder.network.train()
    for step in tracked(range(progress.step, len(batches)), "tuning the encoder"):
        batch = pieces[batches[step]]
        with hardware.seeded(tuning.seed, step), hardware.autocast():
            vectors = encoder.vectors(batch.texts)
        logits = (vectors.means(-1) - centre) / spread @ head + bias
        losses = losses_of(logits, batch.labels, _LABEL_SMOOTHING)
        optimiser.zero_grad()
        (losses @ losses.new_tensor(batch.weights) / len(batch)).backward()
        if not nn.utils.clip_grad_norm_(learnt.parameters(), 1.0).isfinite():
            raise CeclcnnError(f"the tuning of the encoder diverged at step {step + 1}")
        share = linear_decay(step, len(batches), warm_up=_WARM_UP_SHARE)
        of_encoder, of_head = optimiser.param_groups
        of_encoder["lr"] = share * tuning.learning_rate
        of_head["lr"] = share * tuning.head_learning_rate
        optimiser.step()
        progress.step += 1
        finished = progress.step == len(batches)
        if checkpoint and hardware.rank == 0 and checkpoint.is_due(finished=finished):
            checkpoint.save(progress.state(learnt, optimiser))
    optimiser.zero_grad()
    learnt.requires_grad_(False)
    encoder.network.eval()
    round_to_half(nn.ParameterList(upper))
    return Tuned(encoder, head / spread, (bias - centre / spread @ head).cpu().numpy())


def _batches(lengths: np.ndarray, tuning: Tuning) -> list[np.ndarray]:
    """Every epoch's batches of pieces of roughly like length, in random order."""
    generator, batches = np.random.default_rng(tuning.seed), []
    for _ in range(tuning.epochs):
        jitter = generator.lognormal(sigma=_LENGTH_JITTER, size=len(lengths))
        order = np.argsort((lengths + 2) * jitter)
        epoch = np.array_split(order, math.ceil(len(order) / tuning.batch_size))
        batches += [epoch[index] for index in generator.permutation(len(epoch))]
    return batches
