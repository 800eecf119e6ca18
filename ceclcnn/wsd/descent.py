"""The two phases of the paper's training. An epoch is one step on all of a word's instances."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import logit, softmax

from ceclcnn.wsd.layers import GramLayer, Matrix, PlainLayer, Weights, centred_sigmoid


@dataclass(frozen=True)
class Penalty:
    """l1 · Σ|w| + sqrt(l2 · Σw²), the paper's equations 4 and 5, from `first_layer` up."""

    l1: float = 0.0
    l2: float = 0.0
    first_layer: int = 0


def pretrain(
    encoder: Weights,
    inputs: Matrix,
    *,
    corruption: float,
    rate: float,
    epochs: int,
    generator: np.random.Generator,
) -> None:
    """Train `encoder` in place as a denoising autoencoder with untied weights (equations 1-3).

    Sparse `inputs` are features, and the decoder learns which are positive. Dense ones are a lower
    layer's centred sigmoids. The cross-entropy is summed over outputs: as a mean over thousands,
    it would not move at the paper's rates.
    """
    if sparse.issparse(inputs):
        targets, copies = _distinct_columns(inputs)
    else:
        targets, copies = inputs + 0.5, np.ones(1, dtype=inputs.dtype)
    count, dtype = inputs.shape[0], encoder.matrix.dtype
    priors = (targets.sum(axis=0, dtype=dtype) + 0.5) / (count + 1)
    # From zero, outputs with the same targets stay equal, so one can stand for all its copies.
    decoding = Weights(np.zeros((len(encoder.bias), targets.shape[1]), dtype), logit(priors))
    lower, upper = PlainLayer(encoder), PlainLayer(decoding)
    centred_targets = targets.astype(dtype) - 0.5
    for _ in range(epochs):
        noisy = corrupt(inputs, corruption, generator)
        codes = centred_sigmoid(lower.forward(noisy))
        gradient = (centred_sigmoid(upper.forward(codes)) - centred_targets) / count
        code_gradient = ((gradient * copies) @ decoding.matrix.T) * (0.25 - codes**2)
        upper.step(codes, gradient, rate)
        lower.step(noisy, code_gradient, rate)


def corrupt(inputs: Matrix, level: float, generator: np.random.Generator) -> Matrix:
    if isinstance(inputs, np.ndarray):
        # A sigmoid that is zeroed is -1/2 once centred.
        return np.where(generator.random(inputs.shape, np.float32) < level, -0.5, inputs)
    kept = inputs.data * (generator.random(inputs.nnz, np.float32) >= level)
    return sparse.csr_array((kept, inputs.indices, inputs.indptr), shape=inputs.shape)


def _distinct_columns(inputs: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
    """Most features occur in one instance, so there are far fewer patterns than slots."""
    present = (inputs > 0).toarray()
    packed = np.ascontiguousarray(np.packbits(present, axis=0).T)
    patterns = packed.view(f"V{packed.shape[1]}").ravel()
    _, first, copies = np.unique(patterns, return_index=True, return_counts=True)
    return np.ascontiguousarray(present[:, first]), copies.astype(inputs.dtype)


def fine_tune(
    stack: list[Weights],
    inputs: Matrix,
    labels: np.ndarray,
    *,
    rate: float,
    penalty: Penalty,
    dropout: float,
    gram_form: bool,
    generator: np.random.Generator,
) -> Iterator[list[PlainLayer | GramLayer]]:
    """Descend the mean cross-entropy without end, yielding the layers after each epoch."""
    layers: list[PlainLayer | GramLayer] = [
        GramLayer(stack[0], inputs) if gram_form else PlainLayer(stack[0]),
        *(PlainLayer(weights) for weights in stack[1:]),
    ]
    while True:
        activations, derivatives = [inputs], []
        for layer in layers[:-1]:
            codes = centred_sigmoid(layer.forward(activations[-1]))
            derivative = 0.25 - codes**2
            if dropout:
                kept = generator.random(codes.shape, np.float32) >= dropout
                mask = kept.astype(codes.dtype) / (1 - dropout)
                codes, derivative = codes * mask, derivative * mask
            activations.append(codes)
            derivatives.append(derivative)
        gradient = softmax(layers[-1].forward(activations[-1]), axis=1)
        gradient[np.arange(len(labels)), labels] -= 1
        gradient /= len(labels)

        penalised = layers[penalty.first_layer :] if penalty.l2 else []
        squared_norm = sum(layer.squared_norm() for layer in penalised)
        decay = math.sqrt(penalty.l2 / squared_norm) if squared_norm > 0 else 0.0
        for depth in reversed(range(len(layers))):
            own_gradient = gradient
            if depth:
                gradient = (gradient @ stack[depth].matrix.T) * derivatives[depth - 1]
            regularisation = (decay, penalty.l1) if depth >= penalty.first_layer else (0.0, 0.0)
            layers[depth].step(activations[depth], own_gradient, rate, *regularisation)
        yield layers
