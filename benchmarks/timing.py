"""What the benchmarks share."""

import statistics
import time
from collections.abc import Callable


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
