"""What the word-sense stages hand to each other."""

from dataclasses import fields
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from scipy import sparse

from ceclcnn.errors import CeclcnnError
from ceclcnn.modelfile import read_model_file, write_model_file
from ceclcnn.outputs import replacing
from ceclcnn.wsd.instances import Instance, check_instances
from ceclcnn.wsd.vectors import WordTask

_KIND, _TARGETS_KIND = "word-sense tasks", "word-sense targets"
_MATRICES = ("train", "unlabelled", "test")
_CSR_PARTS = ("data", "indices", "indptr")


def write_instances(folder: Path, train: list[Instance], test: list[Instance]) -> None:
    check_instances(train, "the training part")
    check_instances(test, "the test part")
    if unseen := {item.word for item in test} - {item.word for item in train if item.senses}:
        raise CeclcnnError(f"these words have no training instance: {', '.join(sorted(unseen))}")
    for name, instances in ("train", train), ("test", test):
        with replacing(folder / f"{name}.parquet") as scratch:
            pq.write_table(pa.Table.from_pylist([vars(item) for item in instances]), scratch)


def read_instances(folder: Path) -> tuple[list[Instance], list[Instance]]:
    """The training part and the test part."""

    def read(path: Path) -> list[Instance]:
        rows = pq.read_table(path, columns=[field.name for field in fields(Instance)]).to_pylist()
        return [Instance(**row | {"senses": tuple(row["senses"])}) for row in rows]

    return read(folder / "train.parquet"), read(folder / "test.parquet")


def write_targets(path: Path, vectors: list[np.ndarray]) -> None:
    """One for each training instance, then one for each test instance."""
    arrays = {"vectors": np.stack(vectors)}
    write_model_file(path, kind=_TARGETS_KIND, version=1, header={}, arrays=arrays)


def read_targets(path: Path) -> np.ndarray:
    _, _, arrays = read_model_file(path, kind=_TARGETS_KIND, newest_version=1)
    return arrays["vectors"]


def write_tasks(path: Path, tasks: list[WordTask]) -> None:
    """The slots' names are left out: learning needs only the matrices."""
    arrays: dict[str, np.ndarray] = {
        f"{number}.{name}.{part}": getattr(getattr(task, name), part)
        for number, task in enumerate(tasks)
        for name in _MATRICES
        for part in _CSR_PARTS
    }
    words = [(t.word, t.train.shape[1], t.train_senses, t.test_senses) for t in tasks]
    write_model_file(path, kind=_KIND, version=1, header={"words": words}, arrays=arrays)


def read_tasks(path: Path) -> list[WordTask]:
    _, header, arrays = read_model_file(path, kind=_KIND, newest_version=1)

    def matrix(prefix: str, width: int) -> sparse.csr_array:
        values, columns, starts = (arrays[f"{prefix}.{part}"] for part in _CSR_PARTS)
        return sparse.csr_array((values, columns, starts), shape=(len(starts) - 1, width))

    return [
        WordTask(
            word=word,
            slots=[],
            train_senses=list(map(tuple, train_senses)),
            test_senses=list(map(tuple, test_senses)),
            **{name: matrix(f"{number}.{name}", width) for name in _MATRICES},
        )
        for number, (word, width, train_senses, test_senses) in enumerate(header["words"])
    ]
