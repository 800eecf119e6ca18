"""What a method costs on a CPU.

CPU seconds count every thread, and change little when other work shares the machine.
"""

import time
from importlib import import_module

from stages.peers.encoders import Predictor

_LEAST_SECONDS = 1.0


def import_libraries(program: str) -> None:
    """Importing these takes longer than some of the training, so it is done before the timing."""
    import_module("transformers.models.bert.modeling_bert")
    if program == "setfit":
        import_module("setfit")


def prediction_speed(predict: Predictor, texts: list[str]) -> float:
    """Texts a CPU second, from strings."""
    predict(texts[:32], "cpu")  # the first call moves the model and fills caches
    start, calls = time.process_time(), 0
    while (seconds := time.process_time() - start) < _LEAST_SECONDS:
        predict(texts, "cpu")
        calls += 1
    return round(calls * len(texts) / seconds, 1)
