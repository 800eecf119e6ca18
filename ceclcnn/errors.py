"""The one kind of error that is the user's to fix, and how commands show it."""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager


class CeclcnnError(ValueError):
    """Bad input or settings. The message names the value at fault and the way out."""


@contextmanager
def plain_errors() -> Iterator[None]:
    """End a command with a message and status 1, not a traceback, when the user can mend it."""
    try:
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
