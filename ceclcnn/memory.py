"""A setting for our own programs. The library leaves the process that imports it as it is."""

import os
from pathlib import Path


def use_huge_pages() -> None:
    """Call before importing PyTorch. With small pages, faults take up to a third of a step."""
    if Path("/sys/kernel/mm/transparent_hugepage").exists():
        os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")
