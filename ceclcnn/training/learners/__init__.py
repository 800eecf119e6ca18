"""What trains each kind of term. That of kind `ngrams` is the class NgramsLearner in ngrams.py."""
