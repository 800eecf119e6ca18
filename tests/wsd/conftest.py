from pathlib import Path

import numpy as np
import pytest
from scipy import sparse


@pytest.fixture(scope="session")
def samples():
    return Path(__file__).parent / "samples"


@pytest.fixture
def write(tmp_path):
    def written(content, name="file"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return written


@pytest.fixture
def task():
    """90 sparse binary rows of three senses. Each sense favours its own ten of 200 slots."""
    generator = np.random.default_rng(0)
    labels = np.arange(90) % 3
    chances = np.full((90, 200), 0.03)
    for row, label in enumerate(labels):
        chances[row, 10 * label : 10 * label + 10] = 0.5
    return sparse.csr_array((generator.random(chances.shape) < chances).astype("float32")), labels
