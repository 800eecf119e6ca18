"""Characters as images: fonts, the atlas of drawn glyphs, and random erasing."""
