"""A network is a character encoder and a sequence head."""
