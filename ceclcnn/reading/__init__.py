"""From normalised text to the characters that a model's terms see."""
