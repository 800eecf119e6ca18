"""From a corpus to a model: a learner for each term, then their fusion and calibration."""
