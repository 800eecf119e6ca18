"""The state of unfinished training, on disk, tied to the data, settings and code that made it.

A fit is a series of runs: one for each network and fold, and more that learn the held-out rows.
Each has a file of its own, and goes on from it only if every run before it was the same too.
"""

import hashlib
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ceclcnn.errors import CeclcnnError
from ceclcnn.modelfile import read_model_file, write_model_file
from ceclcnn.progress import log
from ceclcnn.terms.term import State

SECONDS_BETWEEN_SAVES = 30.0


@dataclass
class Checkpoint:
    path: Path
    fingerprint: str
    series_began: float
    saved_at: float

    def is_due(self, *, finished: bool) -> bool:
        """A finished run is saved once the fit is long enough to be worth resuming."""
        since = self.series_began if finished else self.saved_at
        return time.monotonic() - since >= SECONDS_BETWEEN_SAVES

    def save(self, state: State) -> None:
        header = {"fingerprint": self.fingerprint, **state.header}
        write_model_file(
            self.path, kind="checkpoint", version=1, header=header, arrays=state.arrays
        )
        self.saved_at = time.monotonic()

    def load(self) -> State | None:
        """What was saved, if it is this very run's."""
        try:
            _, header, arrays = read_model_file(self.path, kind="checkpoint", newest_version=1)
        except (FileNotFoundError, CeclcnnError):
            return None
        if header.pop("fingerprint") != self.fingerprint:
            log.info("%s is from other settings, data or code: starting afresh", self.path)
            return None
        return State(header, arrays)


class Checkpoints:
    """The first run's file is `path`, and the next ones' `path`-2, `path`-3 and so on."""

    def __init__(self, path: Path | None = None) -> None:
        self.path, self._runs, self._began = path, 0, time.monotonic()
        self._digest = hashlib.sha256()
        package = Path(__file__).parents[1]
        for folder in ("glyphs", "networks", "pretrained", "terms", "training") if path else ():
            for module in sorted((package / folder).rglob("*.py")):
                self._digest.update(module.read_bytes())

    def next_run(self, description: object, *arrays: np.ndarray) -> Checkpoint | None:
        """`description`'s repr and the `arrays` hold all that the run depends on."""
        if self.path is None:
            return None
        self._digest.update(repr((description, [array.shape for array in arrays])).encode())
        for array in arrays:
            self._digest.update(np.ascontiguousarray(array).data)
        self._runs += 1
        path = self._path_of(self._runs)
        return Checkpoint(path, self._digest.hexdigest(), self._began, time.monotonic())

    def remove(self) -> None:
        for run in range(1, self._runs + 1):
            self._path_of(run).unlink(missing_ok=True)

    def _path_of(self, run: int) -> Path:
        return Path(f"{self.path}-{run}" if run > 1 else f"{self.path}")
