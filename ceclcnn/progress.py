"""Progress bars and notes, on standard error so that results on standard output stay clean."""

import logging
from collections.abc import Iterable
from typing import TypeVar

from rich.console import Console
from rich.progress import track

Item = TypeVar("Item")

log = logging.getLogger("ceclcnn")


def show_progress() -> None:
    """Commands call this once; as a library the package is quiet unless logging says otherwise."""
    log.handlers = [logging.StreamHandler()]
    log.setLevel(logging.INFO)


def tracked(items: Iterable[Item], description: str, total: int | None = None) -> Iterable[Item]:
    console = Console(stderr=True)
    if not (console.is_terminal and log.isEnabledFor(logging.INFO)):
        return items
    return track(items, description, total=total, console=console, transient=True)
