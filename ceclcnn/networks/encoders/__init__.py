"""Character encoders: a 36×36 glyph in, a code out. Recipes name them by their files."""
