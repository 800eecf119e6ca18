import pytest

from ceclcnn.networks.architecture import Architecture
from ceclcnn.networks.network import Network
from ceclcnn.recipes import RECIPES


@pytest.fixture
def network_of():
    """Builds the named model's network, untrained."""

    def build(model, *, chunk, classes=3):
        (recipe,) = RECIPES[model].networks
        parts = {name: getattr(recipe, name) for name in ("encoder", "head", "code_size", "maps")}
        return Network(Architecture(**parts, classes=classes, chunk=chunk, characters=0))

    return build
