"""A network is a character encoder and a sequence head; each model is one such pair."""
