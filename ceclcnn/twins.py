"""Twins are texts that differ only in spaces, punctuation, digits or letter case.

A model that has learnt one of them knows the others by heart, so no score may count on that.
"""

from collections.abc import Iterable
from hashlib import blake2b

import numpy as np

_SPACE = r"[\s\p{Z}\p{Cc}]+"
_NO_WORDS = r"[\s\p{Z}\p{Cc}\p{P}\p{Nd}[:punct:]]+"


def twin_keys(texts: Iterable[str]) -> np.ndarray:
    """A number for each normalised text, equal for twins. Model files hold these numbers."""
    import pyarrow as pa  # slow to import, and prediction needs only the hashes
    import pyarrow.compute as pc

    lower = pc.utf8_lower(pa.array(texts, pa.large_string()))
    words = pc.replace_substring_regex(lower, _NO_WORDS, "")
    # Where there are no words, as in "110" and "119", the rest is all that the text says.
    if pc.any(wordless := pc.equal(words, "")).as_py():
        words = pc.if_else(wordless, pc.replace_substring_regex(lower, _SPACE, ""), words)
    return stable_hashes(words.to_pylist())


def stable_hashes(texts: Iterable[str]) -> np.ndarray:
    """64 bits a text, the same on every machine and in every release."""
    digests = (blake2b(text.encode(errors="replace"), digest_size=8).digest() for text in texts)
    return np.frombuffer(b"".join(digests), dtype="<i8").copy()
