"""Fine-tuning in the Gram form against the plain dense form, on one thread.

The task has the paper's size: 100 instances of 63 binary features among `a` slots. Both forms
start from the same weights and are timed to the finished weights, set-up included.
"""

import copy
import time
from collections.abc import Iterator
from itertools import islice

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from benchmarks.timing import print_table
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


def rows() -> Iterator[list[object]]:
    generator = np.random.default_rng(0)
    for structure, slots in CASES:
        dense = np.zeros((INSTANCES, slots), np.float32)
        for row in dense:
            row[generator.choice(slots, FEATURES, replace=False)] = 1
        labels = generator.integers(SENSES, size=INSTANCES)
        stack = initial_stack(layer_widths(structure, slots, SENSES), 4.0, generator)
        plain, expected = timed(stack, dense, labels, gram_form=False)
        fast, found = timed(stack, sparse.csr_array(dense), labels, gram_form=True)
        gap = np.abs(found - expected).max()
        yield [structure, slots, f"{plain:.2f}", f"{fast:.2f}", f"{plain / fast:.0f}", f"{gap:.0e}"]


if __name__ == "__main__":
    header = ["structure", "a", "plain, s", "Gram form, s", "ratio", "weights differ by"]
    with threadpool_limits(1):
        print_table(f"Word senses: {EPOCHS} epochs of fine-tuning", header, rows())
