"""Each model's pair of encoder and head."""

from torch import nn

from ceclcnn.networks import autoencoder
from ceclcnn.networks.clcnn import ClcnnHead
from ceclcnn.networks.encoder import CODE_SIZE, CharacterEncoder, StridedEncoder
from ceclcnn.networks.network import FrozenNetwork, LookupNetwork, Network
from ceclcnn.networks.pooled import PooledHead
from ceclcnn.networks.recurrent import RecurrentHead


def build_network(model: str, *, classes: int, chunk: int, characters: int = 0) -> Network:
    """Only a lookup table needs the number of training `characters`."""
    match model:
        case "ceclcnn-plus":
            return Network(StridedEncoder(), PooledHead(classes=classes, chunk=chunk))
        case "ceclcnn":
            return Network(CharacterEncoder(), ClcnnHead(classes=classes, chunk=chunk))
        case "cae-clcnn":
            head = ClcnnHead(classes=classes, chunk=chunk, code_size=code_size(model), pooling=True)
            return FrozenNetwork(autoencoder.build_encoder(), head)
        case "liu-visual":
            return Network(CharacterEncoder(), RecurrentHead(classes=classes, chunk=chunk))
        case "liu-lookup":
            table = nn.Embedding(characters, CODE_SIZE)
            return LookupNetwork(table, RecurrentHead(classes=classes, chunk=chunk))
    raise ValueError(f"{model} is not one network")


def code_size(model: str) -> int:
    return autoencoder.AUTOENCODER_CODE_SIZE if model == "cae-clcnn" else CODE_SIZE
