"""Loops that Numba compiles, and the plain threads that run them on every core.

The loops let go of the interpreter's lock. Numba's own parallel loops are not used, since most of
its threading layers fail either in a forked worker or when two threads call them at once.
"""

import hashlib
import inspect
import math
import os
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numba.extending import register_jitable

from ceclcnn.spans import Spans

Result = TypeVar("Result")

# A smaller block is not worth a thread, and a larger one's arrays would leave the cache.
_FEWEST_CHARACTERS, _MOST_CHARACTERS = 2048, 32_768
_this_thread = threading.local()


def compiled(function: Any, *, reordered: bool = False) -> Any:
    """Compiled on its first call after an install. It checks no index, and calls no BLAS."""
    fastmath = {"contract", "reassoc"} if reordered else {"contract"}
    loop: Any = numba.njit(nogil=True, fastmath=fastmath, error_model="numpy")(function)
    with suppress(RuntimeError):  # with no writable folder, each process compiles for itself
        loop._cache = _Cache(function)
    return loop


reordering = partial(compiled, reordered=True)
"""For a loop whose sums may be taken in another order, so that they run in vectors."""
inlined: Any = numba.njit(inline="always")
"""For a few lines that are written into each loop that calls them."""
shared: Any = register_jitable
"""For a formula that NumPy works out for arrays, and compiled loops for single numbers."""
_bare: Any = {"_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
step: Any = numba.njit(error_model="numpy", **_bare)
"""For a function that only loops call, and that makes no array.

It counts no references to its arrays, for which threads would otherwise wait on each other.
"""


def in_parallel(work: Callable[[Spans], Result], texts: Spans, overhead: int = 1) -> list[Result]:
    """The results of `work` on blocks of whole texts, in order.

    Each text costs as much as `overhead` characters more than it has. Work that is already on
    one of several threads starts no more.
    """
    if len(texts) == 1 or (size := texts.size + overhead * len(texts)) < 2 * _FEWEST_CHARACTERS:
        return [work(texts)]
    threads = 1 if getattr(_this_thread, "is_sharing", False) else thread_count()
    threads = min(threads, size // _FEWEST_CHARACTERS)
    parts = threads * math.ceil(size / threads / _MOST_CHARACTERS)
    if parts == 1:
        return [work(texts)]
    blocks = list(texts.blocks(size // parts + 1, overhead=overhead))
    if min(threads, len(blocks)) == 1:
        return [work(texts[block]) for block in blocks]
    results: list[Any] = [None] * len(blocks)
    waiting = iter(range(len(blocks)))

    def share() -> None:
        _this_thread.is_sharing = True
        try:
            for number in waiting:
                results[number] = work(texts[blocks[number]])
        finally:
            _this_thread.is_sharing = False
            deque(waiting, maxlen=0)  # after an error or an interrupt, the others stop too

    # The caller takes a share, since its core is awake and has the texts in its cache.
    others = [_helpers(os.getpid(), thread_count() - 1).submit(share) for _ in range(threads - 1)]
    share()
    for other in others:
        if not other.cancel():  # it may still be queued behind another caller's work
            other.result()
    return results


@cache
def _helpers(process: int, threads: int) -> ThreadPoolExecutor:
    """Threads do not survive a fork, so each process has its own."""
    return ThreadPoolExecutor(threads, "ceclcnn")


def thread_count() -> int:
    """As OMP_NUM_THREADS says, or else the cores that this process may use."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    asked = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()
    return (int(asked) if asked.isdecimal() else 0) or cores or 1


class _Cache(FunctionCache):
    """Numba's cache on disk, made quick to read and safe across upgrades."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # Numba would first set its whole compiler up, which takes 0.3 s and 60 MB. Code that is
        # already compiled needs only its runtime.
        rtsys.initialize(target_context)
        with suppress(OSError):
            return self._load_overload(sig, target_context)

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):  # a full disk only costs the next process its time
            super().save_overload(sig, data)

    def _index_key(self, sig: Any, codegen: Any) -> Any:
        # Numba sees a change in the loop's own file, and none in what it takes from another.
        ingredients = b"".join([Path(__file__).read_bytes(), *_ingredients(self._py_func)])
        return super()._index_key(sig, codegen), hashlib.sha256(ingredients).hexdigest()


def _ingredients(function: Any) -> Iterator[bytes]:
    """The numbers that are compiled into a loop, and the files of the loops that it calls."""
    for value in map(function.__globals__.get, function.__code__.co_names):
        if isinstance(value, int | float | tuple):
            yield repr(value).encode()
        elif (callee := getattr(value, "__wrapped__", function)) is not function:
            yield Path(inspect.getfile(callee)).read_bytes()
            yield from _ingredients(callee)
