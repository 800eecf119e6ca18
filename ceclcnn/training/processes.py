"""Work that cannot be divided among the processes of a distributed run, and so is done once."""

import sys
from collections.abc import Callable
from typing import Any, TypeVar

Result = TypeVar("Result")


def in_first_process(work: Callable[[], Result]) -> Result:
    """Every process gets the result, which must pickle. The others wait for it."""
    # A model without a network imports no PyTorch, and then there is no group of processes.
    distributed = sys.modules.get("torch.distributed")
    if not (distributed and distributed.is_available() and distributed.is_initialized()):
        return work()
    results: list[Any] = [work() if distributed.get_rank() == 0 else None]
    distributed.broadcast_object_list(results, src=0)
    return results[0]
