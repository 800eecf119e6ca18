"""The stages of experiments/paper, the first paper's whole comparison."""
