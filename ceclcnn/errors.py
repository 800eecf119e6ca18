"""The one kind of error that is the user's to fix, and how commands show it."""

import errno
import os
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ceclcnn.limits import MAX_TEXT_CHARACTERS

_SHOWN_CHARACTERS = 40
_SHOWN_NAMES = 30


class CeclcnnError(ValueError):
    """Bad input or settings. The message names the value at fault and the way out."""


def shown(value: str) -> str:
    return repr(value if len(value) <= _SHOWN_CHARACTERS else value[:_SHOWN_CHARACTERS] + "…")


def listed(values: Sequence[str]) -> str:
    return ", ".join(map(shown, values[:_SHOWN_NAMES])) + ", …" * (len(values) > _SHOWN_NAMES)


def too_long(place: str) -> CeclcnnError:
    limit = f"the limit of {MAX_TEXT_CHARACTERS:,} characters"
    return CeclcnnError(f"{place} is longer than {limit}; cut it into parts")


@contextmanager
def located(place: object) -> Iterator[None]:
    """Say in which file the errors of this block lie."""
    try:
        yield
    except CeclcnnError as error:
        raise CeclcnnError(f"{place}: {error}") from None


@contextmanager
def plain_errors() -> Iterator[None]:
    """End a command with a message and status 1, not a traceback, when the user can mend it."""
    try:
        with _unwinding_when_killed():
            yield
    except BrokenPipeError:
        # The reader (`| head`) has had enough; Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except CeclcnnError as error:
        sys.exit(f"error: {error}")
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        full = error.errno in (errno.ENOSPC, errno.EDQUOT)
        cause = "the disk is full; free some space and run again" if full else error.strerror
        sys.exit(f"error: {place}{cause or error}")


@contextmanager
def _unwinding_when_killed() -> Iterator[None]:
    """Killed outright, a command would leave its half-written files behind."""
    is_main = threading.current_thread() is threading.main_thread()
    numbers = [n for n in signal.Signals if is_main and n.name in ("SIGTERM", "SIGHUP")]
    # One that is ignored, as under nohup, stays ignored.
    numbers = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]
    for number in numbers:
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    try:
        yield
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)
