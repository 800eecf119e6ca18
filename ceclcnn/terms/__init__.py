"""What gives class scores. The term of kind `ngrams` is the class NgramsTerm in ngrams.py."""
