"""The training loop: Adam with warm-up and decay, keeping the best epoch on validation."""

import math
from collections.abc import Iterator
from itertools import count

import numpy as np
import torch
from torch import Tensor, nn

from ceclcnn.errors import CeclcnnError
from ceclcnn.examples import Examples
from ceclcnn.networks.losses import hits_of, losses_of
from ceclcnn.networks.network import Batch, Network, with_blank
from ceclcnn.progress import log, tracked
from ceclcnn.training.batches import Batches
from ceclcnn.training.checkpoint import Checkpoints
from ceclcnn.training.hardware import Hardware
from ceclcnn.training.progress import Progress
from ceclcnn.training.rates import MOST_PLATEAUS, count_plateaus, decay_on_plateaus, linear_decay

_WARM_UP_SHARE = 0.05
# A loss this many times that of a blind guess has run away, even if it is still a number.
_RUNAWAY_LOSS = 1000


class Trainer:
    def __init__(self, network: Network, batches: Batches, hardware: Hardware) -> None:
        self.network, self.batches = network.to(hardware.device).train(), batches
        self.hardware, self.plan = hardware, batches.plan
        if self.plan.batch_size < hardware.processes:
            raise CeclcnnError("training.batch_size must be at least the number of processes")
        self.optimiser = torch.optim.AdamW(
            network.parameters(), weight_decay=self.plan.weight_decay, fused=True
        )
        self._synchronised: nn.Module = (
            nn.parallel.DistributedDataParallel(network) if hardware.processes > 1 else network
        )

    def run(self, validation: Examples, checkpoints: Checkpoints) -> list[dict[str, float]]:
        """Train, leave the best epoch's weights in the network, and return a record an epoch."""
        batches, hardware, parts = self.batches, self.hardware, (self.network, self.optimiser)
        checkpoint = checkpoints.next_run(
            (batches.augmentation.settings, self.plan, hardware.bfloat16, hardware.processes),
            *(batches.augmentation.images, batches.chunks),
            *(*batches.examples.arrays(), *validation.arrays()),
        )
        progress = Progress.restore(checkpoint.load() if checkpoint else None, *parts)
        patience = self.plan.patience if len(validation) else None
        steps = self.plan.most_epochs * batches.steps_per_epoch if patience else batches.steps
        plateaus = _plateaus(progress, patience)
        coming = self.batches_from(progress.step)
        for step in tracked(range(progress.step, steps), "training"):
            if plateaus == MOST_PLATEAUS:
                break
            loss, correct = self.step(step, *next(coming), plateaus)
            progress.step += 1
            progress.loss_sum += loss
            progress.correct += correct
            if progress.step % batches.steps_per_epoch == 0:
                self._end_epoch(progress, validation, steps // batches.steps_per_epoch)
                plateaus = _plateaus(progress, patience)
            finished = progress.step == steps or plateaus == MOST_PLATEAUS
            if checkpoint and hardware.rank == 0 and checkpoint.is_due(finished=finished):
                checkpoint.save(progress.state(*parts))
        self.network.load_state_dict(progress.best_weights)
        self.network.zero_grad()
        self.network.eval()
        return progress.history

    def batches_from(self, step: int) -> Iterator[tuple[Batch, Examples]]:
        """This process's share of each."""
        share = slice(self.hardware.rank, None, self.hardware.processes)
        if threads := self.hardware.batch_threads:
            return self.batches.ahead(step, share=share, threads=threads)
        return (self.batches.at(number, share=share) for number in count(step))

    def step(
        self, step: int, batch: Batch, examples: Examples, plateaus: int | None = None
    ) -> tuple[float, int]:
        """One update. Returns the batch's mean loss and how many of its chunks were right."""
        processes = self.hardware.processes
        with self.hardware.seeded(self.batches.seed, step), self.hardware.autocast():
            logits = self._synchronised(batch)
        loss, right = self._loss_and_hits(logits, examples, self.plan.label_smoothing)
        loss = loss / self.plan.batch_size
        self.optimiser.zero_grad()
        (loss * processes).backward()  # DistributedDataParallel averages over the processes
        self.optimiser.param_groups[0]["lr"] = self.plan.learning_rate * self._decay(step, plateaus)
        self.optimiser.step()

        totals = torch.stack([loss.detach(), right.sum()])
        if processes > 1:
            torch.distributed.all_reduce(totals)
        mean_loss, correct = totals.tolist()
        self._check_finite(mean_loss, step)
        return mean_loss, int(correct)

    def _loss_and_hits(
        self, logits: Tensor, examples: Examples, smoothing: float = 0.0
    ) -> tuple[Tensor, Tensor]:
        losses = losses_of(logits, examples.labels, smoothing)
        return losses @ losses.new_tensor(examples.weights), hits_of(logits, examples.labels)

    def _decay(self, step: int, plateaus: int | None) -> float:
        if plateaus is None:
            return linear_decay(step, self.batches.steps, warm_up=_WARM_UP_SHARE)
        return decay_on_plateaus(step, plateaus, warm_up_steps=self.batches.steps_per_epoch)

    def _check_finite(self, loss: float, step: int) -> None:
        if not loss < _RUNAWAY_LOSS * math.log(max(2, self.network.architecture.classes)):
            raise CeclcnnError(
                f"training diverged at step {step + 1} (the loss is {loss:.3g}); "
                f"lower learning_rate from {self.plan.learning_rate:g}"
            )

    def _end_epoch(self, progress: Progress, validation: Examples, epochs: int) -> None:
        steps = self.batches.steps_per_epoch
        record = {
            "epoch": len(progress.history) + 1,
            "train_loss": progress.loss_sum / steps,
            "train_accuracy": progress.correct / (steps * self.plan.batch_size),
        }
        progress.loss_sum, progress.correct = 0.0, 0
        if len(validation):
            record["val_loss"], record["val_accuracy"] = self._validate(validation)
            self._check_finite(record["val_loss"], progress.step - 1)
        progress.history.append(record)
        if record is best_epoch(progress.history):
            progress.best_weights = {k: v.clone() for k, v in self.network.state_dict().items()}
        if self.hardware.rank == 0:
            figures = ", ".join(f"{k} {v:.3f}" for k, v in record.items() if k != "epoch")
            log.info("epoch %d/%d: %s", record["epoch"], epochs, figures)

    @torch.no_grad()
    def _validate(self, validation: Examples) -> tuple[float, float]:
        network, loss, right = self.network.eval(), 0.0, 0.0
        codes = network.encoder.encode_alphabet(network.tensor(self.batches.augmentation.images))
        tables = network.head.tables(with_blank(codes))
        for block in validation.texts.scoring_blocks(network.architecture.classes):
            part = validation[block]
            scores = network.head.read(tables, part.texts.packed().translated(self.batches.rows))
            own_loss, hits = self._loss_and_hits(scores, part)
            loss, right = loss + own_loss.item(), right + part.weights @ hits.cpu().numpy()
        network.train()
        total = np.sum(validation.weights)
        return float(loss / total), float(right / total)


def _plateaus(progress: Progress, patience: int | None) -> int | None:
    if patience is None:
        return None
    return count_plateaus([record["val_accuracy"] for record in progress.history], patience)


def best_epoch(history: list[dict[str, float]]) -> dict[str, float]:
    """The most accurate epoch on validation data; of equals, or with no such data, the last."""
    return max(reversed(history), key=lambda record: record.get("val_accuracy", 0))
