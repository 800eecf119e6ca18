"""Pretrained text encoders, and kernel regression on their tokens' vectors.

transformers, which the extra `pretrained` installs, is imported only when an encoder is loaded.
"""
