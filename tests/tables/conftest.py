from pathlib import Path

import pandas as pd
import pytest

from ceclcnn.table_options import TextOptions, TrainingOptions
from ceclcnn.tables.batches import read_texts
from ceclcnn.tables.cells import strings
from ceclcnn.tables.labelled import read_labelled


@pytest.fixture
def saved(tmp_path):
    """Writes text or bytes, exactly as given, to a file of that name."""

    def save(name, content, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode(encoding) if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture(scope="session")
def whole():
    """Reads every batch of a file into one frame of strings."""

    def read(path, required=("text",), **options):
        batches = read_texts(path, TextOptions(text_column=required, **options))
        return pd.concat(
            pd.DataFrame(zip(*map(strings, columns), strict=True), numbers, names)
            for (names, columns, numbers), *_ in batches
        )

    return read


@pytest.fixture(scope="session")
def labelled():
    """Reads a file as training does."""
    return lambda path, **options: read_labelled(path, TrainingOptions(**options))


@pytest.fixture(scope="session")
def samples():
    """Small model-written files, as spreadsheets and other programs save them."""
    return Path(__file__).parents[1] / "cases/files"
