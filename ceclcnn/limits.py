"""Sizes past which input is refused. docs/limits.md states them; each is far above real use."""

MAX_TEXT_CHARACTERS = 50_000_000
MAX_CLASSES = 2_000
MAX_UNPACKED_BYTES = 2 * 1024**3
MAX_NOTE_DEPTH = 32
MAX_ALPHABET = 100_000
MAX_EXPLAINED_CHARACTERS = 1_000_000
