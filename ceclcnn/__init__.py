"""Text classification for Japanese, Chinese and Korean that reads characters as images."""

from typing import TYPE_CHECKING

from ceclcnn.errors import CeclcnnError

if TYPE_CHECKING:
    from ceclcnn.estimator import Classifier

__all__ = ["CeclcnnError", "Classifier"]


def __getattr__(name: str) -> type:
    # PyTorch takes over a second to import, which --help and the data stages should not pay.
    if name == "Classifier":
        from ceclcnn.estimator import Classifier

        return Classifier
    raise AttributeError(f"module 'ceclcnn' has no attribute {name!r}")
