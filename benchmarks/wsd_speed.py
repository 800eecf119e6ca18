"""Fine-tuning in the Gram form against the plain dense form, on one thread.

    python benchmarks/wsd_speed.py

The task has the paper's size: 100 instances of 63 binary features among `a` slots. Both forms
start from the same weights and are timed to the finished weights, set-up included.
"""

import copy
import time
from itertools import islice

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from ceclcnn.wsd.descent import Penalty, fine_tune
from ceclcnn.wsd.layers import Matrix, Weights
from ceclcnn.wsd.networks import initial_stack, layer_widths

INSTANCES, FEATURES, SENSES, EPOCHS = 100, 63, 5, 100
CASES = (("a-a/4-b", 3_000), ("a-a/4-b", 6_000), ("a-a/4-a/16-a/64-b", 6_000))


def timed(
    stack: list[Weights], inputs: Matrix, labels: np.ndarray, *, gram_form: bool
) -> tuple[float, np.ndarray]:
    stack = copy.deepcopy(stack)
    start = time.process_time()
    descent = fine_tune(
        stack,
        inputs,
        labels,
        rate=0.1,
        penalty=Penalty(),
        dropout=0,
        gram_form=gram_form,
        generator=np.random.default_rng(0),
    )
    first = next(islice(descent, EPOCHS - 1, None))[0].weights()
    return time.process_time() - start, first.matrix


def main() -> None:
    generator = np.random.default_rng(0)
    print(f"CPU seconds for {EPOCHS} epochs")
    print(f"{'structure':20}{'a':>7}{'plain':>8}{'Gram':>8}{'ratio':>7}  weights differ by")
    for structure, slots in CASES:
        dense = np.zeros((INSTANCES, slots), np.float32)
        for row in dense:
            row[generator.choice(slots, FEATURES, replace=False)] = 1
        labels = generator.integers(SENSES, size=INSTANCES)
        stack = initial_stack(layer_widths(structure, slots, SENSES), 4.0, generator)
        plain, expected = timed(stack, dense, labels, gram_form=False)
        fast, found = timed(stack, sparse.csr_array(dense), labels, gram_form=True)
        gap = np.abs(found - expected).max()
        print(f"{structure:20}{slots:7}{plain:8.2f}{fast:8.2f}{plain / fast:7.1f}  {gap:.0e}")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
