"""The container of every saved model: safetensors with a JSON header. Nothing is unpickled."""

import json
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from ceclcnn.errors import CeclcnnError
from ceclcnn.outputs import write_bytes

# Files from before release 0.3.0 have no checksum of their layout. They hold only these types.
_EARLY_TYPES = ("float16", "float32", "float64", "int64", "uint8")


def write_model_file(
    path: Path, *, kind: str, version: int, header: dict[str, Any], arrays: dict[str, np.ndarray]
) -> None:
    arrays = {name: np.asarray(array, order="C") for name, array in arrays.items()}
    contents = {"kind": kind, "version": version, "header": header}
    contents |= {"checksum": _checksum(header, arrays), "layout": _layout_checksum(arrays)}
    # One key: safetensors writes several in random order, and equal models should be equal files.
    write_bytes(path, save(arrays, metadata={"ceclcnn": json.dumps(contents)}))


def read_model_file(
    path: Path, *, kind: str, newest_version: int
) -> tuple[int, dict[str, Any], dict[str, np.ndarray]]:
    """Return the file's format version, header and arrays."""
    Path(path).open("rb").close()  # the system's own error names a missing file best
    try:
        with safe_open(path, framework="numpy") as file:
            contents = json.loads((file.metadata() or {})["ceclcnn"])
            found, version = contents["kind"], int(contents["version"])
            if found != kind:
                raise CeclcnnError(f"{path} holds a {found!r} model; this needs a {kind!r} one")
            if version > newest_version:
                raise CeclcnnError(
                    f"{path} has format version {version}, from a newer release; this one reads "
                    f"up to version {newest_version}. Upgrade ceclcnn."
                )
            header, checksum = contents["header"], contents["checksum"]
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    except CeclcnnError:
        raise
    except (SafetensorError, KeyError, TypeError, ValueError) as error:
        raise CeclcnnError(f"{path} is not a ceclcnn model, or it was cut short") from error
    if "layout" in contents:
        laid_out = contents["layout"] == _layout_checksum(arrays)
    else:
        laid_out = all(array.dtype.name in _EARLY_TYPES for array in arrays.values())
    if not laid_out or checksum != _checksum(header, arrays):
        raise damaged(path)
    return version, header, arrays


def damaged(path: Path) -> CeclcnnError:
    return CeclcnnError(f"{path} is damaged: it is not as it was saved. Copy it again.")


def _layout_checksum(arrays: dict[str, np.ndarray]) -> int:
    layout = [(name, arrays[name].dtype.name, arrays[name].shape) for name in sorted(arrays)]
    return zlib.crc32(json.dumps(layout).encode())


def _checksum(header: dict[str, Any], arrays: dict[str, np.ndarray]) -> int:
    checksum = zlib.crc32(json.dumps(header).encode())
    for name in sorted(arrays):
        checksum = zlib.crc32(arrays[name].ravel().data, checksum)
    return checksum
