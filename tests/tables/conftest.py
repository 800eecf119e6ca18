import pandas as pd
import pytest

from ceclcnn.tables import read_batches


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
    """Reads every batch of a file into one frame."""

    def read(path, required=("text",), **options):
        return pd.concat(read_batches(path, required=required, **options))

    return read
