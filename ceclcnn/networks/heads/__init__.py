"""Sequence heads: codes in, class scores out. Recipes name them by their files."""
