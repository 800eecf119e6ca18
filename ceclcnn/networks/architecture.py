"""All that it takes to build a network again. A model file holds these fields."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Architecture:
    encoder: str
    head: str
    code_size: int
    maps: int
    classes: int
    chunk: int
    characters: int
    """How many different characters training saw."""
    several_labels: bool = False
    """Whether each class's score is its own log-odds, with no rivals."""
    float32_only: bool = False
    """Otherwise a head may read in bfloat16, where that is quicker and changes little."""
