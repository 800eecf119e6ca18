"""Ask the slow terms only about the texts that the quick ones are unsure of."""

from dataclasses import dataclass

import numpy as np

# The slow terms fade out over this share of the margin, so that rounding, which differs between
# batches and devices, cannot make a text's probabilities jump.
_FADE = 0.1


@dataclass(frozen=True)
class Cascade:
    margin: float
    """The quick terms answer alone where their best class leads the next by this much."""
    scale: float
    """Their weights were fitted beside the slow terms, so alone their sum is multiplied by this."""

    def doubts(self, quick: np.ndarray) -> np.ndarray:
        """How far the slow terms count for each text, from 0 to 1, given the `quick` scores."""
        return np.clip((1 - margins(quick) / self.margin) / _FADE, 0, 1)

    def joined(self, quick: np.ndarray, slow: np.ndarray, doubts: np.ndarray | float) -> np.ndarray:
        return (doubts + (1 - doubts) * self.scale) * quick + doubts * slow


def margins(scores: np.ndarray) -> np.ndarray:
    return np.diff(np.partition(scores, -2, axis=1)[:, -2:])[:, 0]
