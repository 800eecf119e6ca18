"""A pretrained encoder's vector of each target in its context."""

import numpy as np
import torch

from ceclcnn.networks.runtime import computing
from ceclcnn.pretrained.encoder import PIECE_TOKENS, Encoder
from ceclcnn.progress import tracked
from ceclcnn.spans import Spans
from ceclcnn.wsd.analysis import normal_parts, own_sentence
from ceclcnn.wsd.instances import Instance

_TOKENS_A_SIDE = 24
_INSTANCES_A_BLOCK = 500


@computing(gradients=False)
def target_vectors(
    encoder: Encoder, instances: list[Instance], language: str
) -> dict[Instance, np.ndarray]:
    """The mean over each target's tokens and over the upper third of the layers.

    Each of those layers validated well alone, and the context's mean vector added nothing.
    """
    found = {}
    for start in tracked(range(0, len(instances), _INSTANCES_A_BLOCK), "encoding"):
        block = instances[start : start + _INSTANCES_A_BLOCK]
        windows, places = zip(*(_window(encoder, item, language) for item in block), strict=True)
        lengths = np.array([len(window) for window in windows])
        pieces = Spans(np.concatenate(windows), np.cumsum(lengths) - lengths, lengths)
        for batch, vectors in encoder.batches(pieces):
            upper = torch.stack(vectors.layers[2 * encoder.depth // 3 :]).mean(0).cpu().numpy()
            for row, of_token in zip(batch, upper, strict=True):
                own = of_token[places[row]]  # empty if the tokenizer drops all of the target
                found[block[row]] = own.sum(axis=0) / max(len(own), 1)
    return found


def _window(encoder: Encoder, instance: Instance, language: str) -> tuple[np.ndarray, slice]:
    """The tokens round the target, and which of them overlap it."""
    left, target, right = _text(instance, language)
    tokens = encoder.tokenizer.encode(left + target + right, add_special_tokens=False)
    first = sum(stop <= len(left) for _, stop in tokens.offsets)
    last = sum(start < len(left) + len(target) for start, _ in tokens.offsets)
    last = min(last, first + PIECE_TOKENS - 2 * _TOKENS_A_SIDE)
    edge = max(0, first - _TOKENS_A_SIDE)
    window = np.array(tokens.ids[edge : last + _TOKENS_A_SIDE], dtype=np.int64)
    return window, slice(first - edge, last - edge)


def _text(instance: Instance, language: str) -> tuple[str, str, str]:
    """Reading past the sentence doubles the time. It validated better only in Japanese."""
    left, target, right = normal_parts(instance)
    if language == "ja":
        return left.replace("\n", ""), target, right.replace("\n", "")
    left, right, _ = own_sentence(left, right, language)
    # Tables often lose the spaces round the target, so it always gets one on each side.
    return " ".join([*left.split(), ""]), target, " ".join(["", *right.split()])
