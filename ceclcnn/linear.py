"""A matrix product in which a row's result is the same, to the last bit, among any other rows."""

import numpy as np

from ceclcnn.compiled import reordering

ROWS_A_PASS = 16  # their inputs stay in the cache while the weights go by


def linear(inputs: np.ndarray, weight: np.ndarray, bias: np.ndarray) -> np.ndarray:
    """`inputs @ weight.T + bias`, in float32."""
    if weight.shape != (len(bias), inputs.shape[1]):
        raise ValueError("a layer's weights do not fit its inputs")
    outputs = np.empty((len(inputs), len(bias)), dtype=np.float32)
    inputs = np.require(inputs, np.float32, ["C", "W"])
    multiply(inputs, np.ascontiguousarray(weight), bias, outputs)
    return outputs


@reordering
def multiply(inputs: np.ndarray, weight: np.ndarray, bias: np.ndarray, out: np.ndarray) -> None:
    """`linear`, for the rows of `out`. BLAS would round a row by its place in the batch.

    Four rows meet two outputs at a time. Where they run out, the last is simply done again.
    """
    rows, outputs = out.shape
    for first in range(0, rows, ROWS_A_PASS):
        for x in range(0, outputs, 2):
            y = min(x + 1, outputs - 1)
            for a in range(first, min(rows, first + ROWS_A_PASS), 4):
                b, c, d = min(a + 1, rows - 1), min(a + 2, rows - 1), min(a + 3, rows - 1)
                ax = bx = cx = dx = ay = by = cy = dy = np.float32(0)
                for k in range(weight.shape[1]):
                    ax, ay = ax + inputs[a, k] * weight[x, k], ay + inputs[a, k] * weight[y, k]
                    bx, by = bx + inputs[b, k] * weight[x, k], by + inputs[b, k] * weight[y, k]
                    cx, cy = cx + inputs[c, k] * weight[x, k], cy + inputs[c, k] * weight[y, k]
                    dx, dy = dx + inputs[d, k] * weight[x, k], dy + inputs[d, k] * weight[y, k]
                out[a, x], out[b, x], out[c, x], out[d, x] = ax, bx, cx, dx
                out[a, y], out[b, y], out[c, y], out[d, y] = ay, by, cy, dy
    for row in range(rows):
        for output in range(outputs):
            out[row, output] += bias[output]
