import numpy as np
import pytest
import torch
from torch.testing import assert_close

from ceclcnn.spans import Spans

LENGTHS = np.array([5, 0, 1, 20, 5, 0, 2])
TEXTS = Spans(np.random.default_rng(0).integers(0, 9, 33), np.cumsum(LENGTHS) - LENGTHS, LENGTHS)


def plain_logits(head, codes):
    codes = codes if len(codes) else head.edge
    maps = head.first(torch.cat([head.edge, codes, head.edge]).T).relu()
    return head.output(torch.cat([maps.amax(1), maps.mean(1)]))


@pytest.fixture
def head(network_of):
    torch.manual_seed(0)
    return network_of("ceclcnn-plus", chunk=10).head.eval()


def test_tables_give_the_convolutions_logits_and_gradients(head):
    codes = torch.randn(9, 128, requires_grad=True)
    fast = head(head.tables(codes), TEXTS)
    slow = torch.stack([plain_logits(head, codes[TEXTS[i : i + 1].flat()]) for i in range(7)])
    assert_close(fast, slow, atol=1e-5, rtol=1e-4)
    inputs = [codes, *head.parameters()]
    gradients = [torch.autograd.grad(logits.square().sum(), inputs) for logits in (fast, slow)]
    assert_close(*gradients, atol=1e-4, rtol=1e-4)


@torch.no_grad()
def test_a_long_text_is_the_mean_of_all_its_pieces(head):
    codes = torch.randn(9, 128)
    scores = head.read(head.tables(codes), TEXTS)
    halves = codes[TEXTS[3:4].flat()].split(10)
    assert_close(scores[3], sum(plain_logits(head, half) for half in halves) / 2)
    assert_close(scores[0], plain_logits(head, codes[TEXTS[:1].flat()]))
