"""A trained model: scoring texts, explaining the scores, saving and loading."""
