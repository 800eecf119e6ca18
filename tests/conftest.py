import functools
import json
import random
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


@pytest.fixture(scope="session")
def terms():
    """Made-up terms whose class is the radical of one of their characters: (texts, labels)."""
    marks = {"fish": "鮫鮪鯖鰯鯛鮭鰹鯉", "tree": "松杉桜梅柳楓椿橘", "illness": "痛痒疲症癌瘤癖痺"}
    rng = random.Random(0)
    texts, labels = {}, list(marks)
    while len(texts) < 240:
        label = labels[len(texts) % 3]
        characters = rng.choices("あいうえおかきくけこの", k=rng.randint(1, 5))
        characters.insert(rng.randint(0, len(characters)), rng.choice(marks[label]))
        texts["".join(characters)] = label
    return list(texts), list(texts.values())


@pytest.fixture(scope="session")
def terms_csv(terms, tmp_path_factory):
    path = tmp_path_factory.mktemp("terms") / "terms.csv"
    rows = [f"{text},{label}" for text, label in zip(*terms, strict=True)]
    path.write_text("\n".join(["text,label", *rows, ""]), encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def trained(terms):
    """Gives a small fitted Classifier of the named model, training each only once."""
    from ceclcnn import Classifier

    return functools.cache(lambda model="ceclcnn-plus": Classifier(model, epochs=8).fit(*terms))
