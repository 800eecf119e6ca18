"""How the learning rate changes over a run, as a share of its highest value."""

MOST_PLATEAUS = 3
_AFTER_A_PLATEAU = 0.3


def linear_decay(step: int, steps: int, *, warm_up: float) -> float:
    """It rises over the first `warm_up` share of the steps, and then falls to zero."""
    return min(1, (step + 1) / (warm_up * steps), (1 - step / steps) / (1 - warm_up))


def decay_on_plateaus(step: int, plateaus: int, *, warm_up_steps: int) -> float:
    return min(1, (step + 1) / warm_up_steps) * _AFTER_A_PLATEAU**plateaus


def count_plateaus(accuracies: list[float], patience: int) -> int:
    """How often `patience` epochs in a row have brought no better accuracy."""
    plateaus, best, waited = 0, -1.0, 0
    for accuracy in accuracies:
        waited = 0 if accuracy > best else waited + 1
        best = max(best, accuracy)
        plateaus += waited > 0 and waited % patience == 0
    return plateaus
