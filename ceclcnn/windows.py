"""The lengths at which texts are read differently: titles, windows and long documents."""

import numpy as np

LONGEST_TITLE = 44
"""A longer text passes the two strides of the paper's network."""
WINDOW = 128
"""Long documents, such as novels, are learnt from and validated on windows of this length."""
LONG_DOCUMENT = 16 * WINDOW
LONGEST_PIECE = 4096
"""Other texts are read whole up to this length, and in equal pieces past it."""


def are_long_documents(lengths: np.ndarray) -> bool:
    return bool(np.median(lengths) > LONG_DOCUMENT)
