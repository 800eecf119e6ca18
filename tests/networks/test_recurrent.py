import numpy as np
import torch
from torch.testing import assert_close

from ceclcnn.networks.heads import recurrent
from ceclcnn.spans import Spans

LENGTHS = np.array([5, 0, 1, 20, 5, 10, 2])
TEXTS = Spans(np.random.default_rng(0).integers(0, 9, 43), np.cumsum(LENGTHS) - LENGTHS, LENGTHS)


def test_a_title_gets_the_last_state_of_a_gru_over_its_first_ten_characters(
    network_of, monkeypatch
):
    monkeypatch.setattr(recurrent, "_CHUNKS_A_PASS", 4)
    torch.manual_seed(0)
    head, gru = network_of("liu-visual", chunk=10).head, torch.nn.GRU(128, 400)
    gru.load_state_dict({f"{name}_l0": value for name, value in head.cell.state_dict().items()})
    codes = torch.randn(9, 128, requires_grad=True)
    titles = [codes[TEXTS[i : i + 1].flat()[:10]] for i in range(len(TEXTS))]
    states = [gru(title)[0][-1] if len(title) else torch.zeros(400) for title in titles]
    fast, slow = head.read(head.tables(codes), TEXTS), head.output(torch.stack(states))
    assert_close(fast, slow)
    assert_close(*(torch.autograd.grad(logits.square().sum(), codes) for logits in (fast, slow)))
