"""Encoders, heads, terms and learners are found by name, and imported only when they are needed.

So a new one is a new file, and a model that has no network never imports PyTorch.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

from ceclcnn.errors import CeclcnnError


def part_named(name: str, *, package: str, role: str) -> Any:
    """The encoder `strided` is the class StridedEncoder in the package's strided.py."""
    # The name may come from a model file, which must not lead out of the package.
    found = name.isidentifier() and find_spec(f"{package}.{name}")
    class_name = f"{name}_{role}".title().replace("_", "")
    if not found or not hasattr(module := import_module(found.name), class_name):
        raise CeclcnnError(f"there is no {role} named {name!r}: {package} lacks {class_name}")
    return getattr(module, class_name)
