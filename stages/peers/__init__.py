"""The stages of experiments/peers: our models beside what a user would pick instead."""
