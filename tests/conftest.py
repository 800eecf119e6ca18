import json
from pathlib import Path

import pytest
from hypothesis import settings

ROOT = Path(__file__).parents[1]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_data():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the real corpora in ../shared/data, which are not in the repository")
    return folder


@pytest.fixture
def mirror(shared_data, monkeypatch):
    monkeypatch.setenv("CECLCNN_MIRROR", str(shared_data / "mirror"))
    return shared_data / "mirror"


@pytest.fixture(autouse=True)
def private_download_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("CECLCNN_CACHE", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.delenv("CECLCNN_MIRROR", raising=False)


@pytest.fixture(scope="session")
def cases():
    """Reads one file of tests/cases by name."""

    def read(name):
        lines = (ROOT / "tests" / "cases" / f"{name}.jsonl").read_bytes().splitlines()
        return [json.loads(line) for line in lines]

    return read
