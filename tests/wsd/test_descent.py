"""Our hand-derived steps against PyTorch's autograd on the plain dense network."""

import copy
from itertools import islice

import numpy as np
import pytest
import torch
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from ceclcnn.wsd.descent import Penalty, corrupt, fine_tune, pretrain
from ceclcnn.wsd.layers import MOMENTUM, centred_sigmoid
from ceclcnn.wsd.networks import initial_stack


def tensors(weights):
    return [torch.tensor(part, requires_grad=True) for part in (weights.matrix, weights.bias)]


def descend(layers, loss, rate, epochs):
    optimiser = torch.optim.SGD([part for layer in layers for part in layer], rate, MOMENTUM)
    for _ in range(epochs):
        optimiser.zero_grad()
        loss().backward()
        optimiser.step()


@pytest.mark.parametrize(
    ("gram_form", "penalty", "dropout"),
    [
        (True, Penalty(), 0),
        (True, Penalty(l2=0.01), 0),
        (True, Penalty(l1=0.001, l2=0.01, first_layer=1), 0.3),
        (False, Penalty(l1=0.0001, l2=0.01), 0.3),
    ],
)
def test_fine_tuning_takes_autograds_steps(task, gram_form, penalty, dropout):
    inputs, labels = task
    stack = initial_stack([200, 20, 8, 3], 4.0, np.random.default_rng(0))
    plain, masks = [tensors(weights) for weights in stack], np.random.default_rng(1)

    def loss():
        activations = torch.tensor(inputs.toarray())
        for matrix, bias in plain[:-1]:
            activations = torch.sigmoid(activations @ matrix + bias) - 0.5
            if dropout:
                kept = masks.random(activations.shape, np.float32) >= dropout
                activations = activations * torch.tensor(kept) / (1 - dropout)
        penalised = torch.cat([matrix.ravel() for matrix, _ in plain[penalty.first_layer :]])
        cost = penalty.l1 * penalised.abs().sum() + penalty.l2**0.5 * penalised.norm()
        return cross_entropy(activations @ plain[-1][0] + plain[-1][1], torch.tensor(labels)) + cost

    start = stack[0].matrix.copy()
    descend(plain, loss, 0.2, 25)
    settings = {"rate": 0.2, "penalty": penalty, "dropout": dropout, "gram_form": gram_form}
    descent = fine_tune(stack, inputs, labels, generator=np.random.default_rng(1), **settings)
    layers = next(islice(descent, 24, None))
    assert np.abs(layers[0].weights().matrix - start).max() > 0.02
    for layer, (matrix, bias) in zip(layers, plain, strict=True):
        np.testing.assert_allclose(layer.weights().matrix, matrix.detach(), atol=2e-4)
        np.testing.assert_allclose(layer.weights().bias, bias.detach(), atol=2e-4)


@pytest.mark.parametrize("is_first_layer", [True, False])
def test_pretraining_takes_autograds_steps_on_every_output(task, is_first_layer):
    inputs = task[0][:12]  # so few rows that many columns are copies of each other
    clean = inputs.toarray()
    if not is_first_layer:
        inputs = centred_sigmoid(3 * clean - 1)
        clean = inputs + 0.5
    encoder = initial_stack([200, 16, 3], 4.0, np.random.default_rng(0))[0]
    start, noise = copy.deepcopy(encoder), np.random.default_rng(1)
    lower = tensors(encoder)
    priors = torch.tensor((clean.sum(axis=0) + 0.5) / 13)
    upper = [torch.zeros(16, 200, requires_grad=True), priors.logit().requires_grad_()]

    def loss():
        noisy = corrupt(inputs, 0.3, noise)
        noisy = torch.tensor(noisy.toarray() if is_first_layer else noisy)
        logits = (torch.sigmoid(noisy @ lower[0] + lower[1]) - 0.5) @ upper[0] + upper[1]
        return binary_cross_entropy_with_logits(logits, torch.tensor(clean), reduction="sum") / 12

    descend([lower, upper], loss, 0.1, 20)
    generator = np.random.default_rng(1)
    pretrain(encoder, inputs, corruption=0.3, rate=0.1, epochs=20, generator=generator)
    assert np.abs(encoder.matrix - start.matrix).max() > 0.01
    np.testing.assert_allclose(encoder.matrix, lower[0].detach(), atol=1e-4)


def test_corruption_zeroes_its_share_of_the_inputs(task):
    inputs, generator = task[0], np.random.default_rng(0)
    assert corrupt(inputs, 0.3, generator).sum() / inputs.sum() == pytest.approx(0.7, abs=0.04)
    sigmoids = corrupt(np.full((100, 100), 0.5, np.float32), 0.3, generator) + 0.5
    assert sigmoids.mean() == pytest.approx(0.7, abs=0.02)
