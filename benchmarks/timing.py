"""What the benchmarks share. It imports no large library: a child's peak includes its parent's."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[1]


def seconds(work: Callable[[], object], *, repeats: int = 3, warm_up: bool = True) -> float:
    """The median wall-clock time of `work`."""
    if warm_up:
        work()
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


@dataclass(frozen=True)
class Process:
    seconds: float
    megabytes: float
    last_line: bytes
    cpu_seconds: float

    def __str__(self) -> str:
        return f"{self.seconds:.{1 if self.seconds >= 2 else 2}f} s, {self.megabytes:,.0f} MB"

    @property
    def figures(self) -> dict[str, float]:
        return json.loads(self.last_line)


def measured(*command: str | Path, folder: Path = ROOT, **variables: str) -> Process:
    """Run a command of this environment in a process of its own, for its time and peak memory."""
    program = Path(sys.executable).with_name(str(command[0]))
    paths = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
    environment = os.environ | {"PYTHONPATH": paths} | variables
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        child = subprocess.Popen(
            [program, *command[1:]], cwd=folder, env=environment, stdout=output, stderr=errors
        )
        _, status, usage = os.wait4(child.pid, 0)
        elapsed, child.returncode = time.perf_counter() - start, status
        if status:
            errors.seek(0)
            raise SystemExit(f"{' '.join(map(str, command))} failed:\n{errors.read().decode()}")
        output.seek(max(0, output.tell() - 1000))
        last_line = output.read().rstrip().rpartition(b"\n")[2]
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return Process(elapsed, megabytes, last_line, usage.ru_utime + usage.ru_stime)


def module(name: str, *arguments: str | Path, folder: Path = ROOT) -> Process:
    return measured("python", "-m", name, *arguments, folder=folder)


def print_table(title: str, header: list[str], rows: Iterable[Iterable[object]]) -> None:
    """In Markdown, each row as soon as it has been measured."""
    print(f"\n## {title}\n\n| {' | '.join(header)} |\n|---|{'--:|' * (len(header) - 1)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
