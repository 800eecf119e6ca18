"""Settings for our own programs. The library leaves the process that imports it as it is."""

import gc
import os
from pathlib import Path


def use_huge_pages() -> None:
    """Call before importing PyTorch. With small pages, faults take up to a third of a step."""
    if Path("/sys/kernel/mm/transparent_hugepage").exists():
        os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")


def collect_garbage_rarely() -> None:
    """Imports make a million lasting objects, and walking them is much of a short command."""
    gc.set_threshold(1_000_000)
