"""The stages of experiments/wsd: the second paper, on word senses."""
