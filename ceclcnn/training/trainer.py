"""The training loop: Adam with warm-up and linear decay, keeping the best epoch on validation."""

import math
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from ceclcnn.errors import CeclcnnError
from ceclcnn.networks.network import Network, with_blank
from ceclcnn.progress import log, tracked
from ceclcnn.training.batches import Batches
from ceclcnn.training.checkpoint import Checkpoint, Progress, fingerprint_of
from ceclcnn.training.hardware import Hardware
from ceclcnn.windows import Examples

_WARM_UP_SHARE = 0.05
# A loss this many times that of a blind guess has run away, even if it is still a number.
_RUNAWAY_LOSS = 1000


class Trainer:
    def __init__(self, network: Network, batches: Batches, hardware: Hardware) -> None:
        self.network, self.batches, self.hardware = network.to(hardware.device), batches, hardware
        self.plan = batches.plan
        if self.plan.batch_size < hardware.processes:
            raise CeclcnnError("training.batch_size must be at least the number of processes")
        self.optimiser = torch.optim.AdamW(
            network.parameters(), weight_decay=self.plan.weight_decay, fused=True
        )
        self._synchronised: nn.Module = (
            nn.parallel.DistributedDataParallel(network) if hardware.processes > 1 else network
        )

    def run(
        self, validation: Examples, checkpoint_path: Path | None = None
    ) -> list[dict[str, float]]:
        """Train, leave the best epoch's weights in the network, and return a record an epoch."""
        checkpoint = checkpoint_path and Checkpoint(checkpoint_path, self._fingerprint(validation))
        progress = checkpoint.restore(self.network, self.optimiser) if checkpoint else Progress()
        for step in tracked(range(progress.step, self.plan.steps), "training"):
            loss, correct = self.step(step)
            progress.step += 1
            progress.loss_sum += loss
            progress.correct += correct
            if progress.step % self.plan.steps_per_epoch == 0:
                self._end_epoch(progress, validation)
            if checkpoint and self.hardware.rank == 0 and checkpoint.is_due():
                checkpoint.save(progress, self.network, self.optimiser)
        self.network.load_state_dict(progress.best_weights)
        self.network.zero_grad()
        self.network.eval()
        return progress.history

    def step(self, step: int) -> tuple[float, int]:
        """One update. Returns the batch's mean loss and how many of its chunks were right."""
        processes = self.hardware.processes
        batch = self.batches.at(step, share=slice(self.hardware.rank, None, processes))
        labels = torch.from_numpy(batch.labels).to(self.hardware.device)
        with self.hardware.seeded(self.batches.settings.seed, step), self.hardware.autocast():
            logits = self._synchronised(batch)
        loss = functional.cross_entropy(
            logits, labels, reduction="sum", label_smoothing=self.plan.label_smoothing
        ).div(self.plan.batch_size)
        self.optimiser.zero_grad()
        (loss * processes).backward()  # DistributedDataParallel averages over the processes
        self.optimiser.param_groups[0]["lr"] = self._learning_rate(step)
        self.optimiser.step()

        totals = torch.stack([loss.detach(), (logits.argmax(1) == labels).sum()])
        if processes > 1:
            torch.distributed.all_reduce(totals)
        mean_loss, correct = totals.tolist()
        self._check_finite(mean_loss, logits.shape[1], step)
        return mean_loss, int(correct)

    def _learning_rate(self, step: int) -> float:
        rising = (step + 1) / (_WARM_UP_SHARE * self.plan.steps)
        falling = (1 - step / self.plan.steps) / (1 - _WARM_UP_SHARE)
        return self.plan.learning_rate * min(1, rising, falling)

    def _check_finite(self, loss: float, classes: int, step: int) -> None:
        if not loss < _RUNAWAY_LOSS * math.log(classes):
            raise CeclcnnError(
                f"training diverged at step {step + 1} (the loss is {loss:.3g}); "
                f"lower learning_rate from {self.plan.learning_rate:g}"
            )

    @torch.no_grad()
    def _end_epoch(self, progress: Progress, validation: Examples) -> None:
        record = {
            "epoch": len(progress.history) + 1,
            "train_loss": progress.loss_sum / self.plan.steps_per_epoch,
            "train_accuracy": progress.correct / (self.plan.steps_per_epoch * self.plan.batch_size),
        }
        progress.loss_sum, progress.correct = 0.0, 0
        if len(validation):
            head = self.network.eval().head
            tables = head.tables(with_blank(self.network.encode_alphabet(self.batches.images)))
            scores = head.read(tables, validation.texts.translated(self.batches.rows)).cpu()
            self.network.train()
            loss = functional.cross_entropy(scores, torch.from_numpy(validation.labels)).item()
            self._check_finite(loss, scores.shape[1], progress.step - 1)
            accuracy = float(np.mean(scores.argmax(1).numpy() == validation.labels))
            record |= {"val_loss": loss, "val_accuracy": accuracy}
        progress.history.append(record)
        if record is best_epoch(progress.history):
            progress.best_weights = {k: v.clone() for k, v in self.network.state_dict().items()}
        if self.hardware.rank == 0:
            figures = ", ".join(f"{k} {v:.3f}" for k, v in record.items() if k != "epoch")
            log.info("epoch %d/%d: %s", record["epoch"], self.plan.epochs, figures)

    def _fingerprint(self, validation: Examples) -> str:
        arrays = [self.batches.images]
        for examples in (self.batches.examples, validation):
            arrays += [examples.labels, *vars(examples.texts).values()]
        precision, processes = self.hardware.bfloat16, self.hardware.processes
        return fingerprint_of(
            repr((self.batches.settings, self.plan, precision, processes)), *arrays
        )


def best_epoch(history: list[dict[str, float]]) -> dict[str, float]:
    """The most accurate epoch on validation data; of equals, or with no such data, the last."""
    return max(reversed(history), key=lambda record: record.get("val_accuracy", 0))
