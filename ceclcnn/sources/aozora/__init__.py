"""Aozora Bunko. The sources load on first use, so that the cleaner can do without pandas."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ceclcnn.sources.aozora.authors import AozoraAuthors
    from ceclcnn.sources.aozora.manifest import AozoraManifest

__all__ = ["AozoraAuthors", "AozoraManifest"]

_MODULES = {"AozoraAuthors": "authors", "AozoraManifest": "manifest"}


def __getattr__(name: str) -> type:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
