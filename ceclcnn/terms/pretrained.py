"""A pretrained encoder and the readouts of its layers. A text scores the mean of its pieces."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np
import torch
from torch import Tensor

from ceclcnn.networks.runtime import computing, preferred_device
from ceclcnn.pretrained.encoder import Encoder, Vectors
from ceclcnn.pretrained.kernels import Bags, Kernel, Readout
from ceclcnn.spans import Spans, count_up, mean_by_owner
from ceclcnn.terms.term import State, Term, under, within

# An explanation encodes a text again for each run of tokens that it leaves out.
_TOKENS_AN_EXPLANATION = 8000
_FEWEST_RUNS_A_PIECE = 4


@dataclass(frozen=True)
class Scorer:
    """The sum of some readouts and of a linear head on the mean of the last layer."""

    readouts: list[Readout]
    head: Tensor
    """(size, classes)."""
    bias: np.ndarray

    def scores(self, vectors: Vectors) -> np.ndarray:
        scores = vectors.means(-1) @ self.head
        for readout in self.readouts:
            scores += readout.scores(vectors)
        return scores.cpu().numpy() + self.bias


@computing(gradients=False)
def piece_scores(encoder: Encoder, scorers: list[Scorer], pieces: Spans) -> np.ndarray:
    """(scorers, pieces, classes), from one pass through the encoder."""
    scores = np.empty((len(scorers), len(pieces), len(scorers[0].bias)), np.float32)
    for batch, vectors in encoder.batches(pieces):
        scores[:, batch] = [scorer.scores(vectors) for scorer in scorers]
    return scores


def scores_of(encoder: Encoder, scorers: list[Scorer], texts: Spans) -> list[np.ndarray]:
    """(texts, classes) for each scorer."""
    tokenised = encoder.tokenised(texts)
    of_pieces = piece_scores(encoder, scorers, tokenised.pieces)
    return [mean_by_owner(own, tokenised.owners) for own in of_pieces]


@dataclass(eq=False)
class PretrainedTerm(Term):
    kind = "pretrained"
    slow = True
    encoder: Encoder
    scorer: Scorer = field(repr=False)

    def scores(self, texts: Spans) -> np.ndarray:
        return scores_of(self.encoder, [self.scorer], texts)[0]

    def attribute(self, text: Spans, direction: np.ndarray) -> np.ndarray:
        """What the score loses without each token, or in a long text each run of tokens.

        A token's vector in an upper layer is about the whole sentence, so the tokens' own shares
        of the score, or its gradients, point less well at what decided it.
        """
        tokenised, length = self.encoder.tokenised(text), text.lengths[0]
        pieces, tokens = tokenised.pieces, len(tokenised.offsets)
        if not tokens:
            return np.zeros(length)
        runs = max(_FEWEST_RUNS_A_PIECE, _TOKENS_AN_EXPLANATION // tokens)
        of_token = np.concatenate(
            [self._losses(pieces[i : i + 1].flat(), runs, direction) for i in range(len(pieces))]
        )
        # A token that only marks a word's start may have no character, and joins the next.
        starts = tokenised.offsets[:, 0].clip(max=length - 1)
        widths = np.maximum(1, tokenised.offsets[:, 1] - starts)
        characters = np.repeat(starts, widths) + count_up(widths)
        return np.bincount(characters, np.repeat(of_token / widths, widths), length) / len(pieces)

    def _losses(self, piece: np.ndarray, runs: int, direction: np.ndarray) -> np.ndarray:
        left_out = np.array_split(np.arange(len(piece)), min(runs, len(piece)))
        variants = [piece, *(np.delete(piece, run) for run in left_out)]
        lengths = np.array(list(map(len, variants)))
        pieces = Spans(np.concatenate(variants), np.cumsum(lengths) - lengths, lengths)
        scores = piece_scores(self.encoder, [self.scorer], pieces)[0] @ direction
        sizes = len(piece) - lengths[1:]
        return np.repeat((scores[0] - scores[1:]) / sizes, sizes)

    def state(self) -> State:
        encoder, entries = self.encoder.state(), []
        arrays = under("encoder", encoder.arrays)
        arrays |= {"head": self.scorer.head.cpu().numpy(), "bias": self.scorer.bias}
        for index, readout in enumerate(self.scorer.readouts):
            kernel, anchors = readout.kernel, readout.anchors
            entries.append(
                {"layer": kernel.layer, "degree": kernel.degree, "ending": kernel.ending}
            )
            tensors = {
                "centre": kernel.centre,
                "anchors": anchors.vectors,
                "groups": anchors.owners,
                "coefficients": readout.coefficients,
            }
            arrays |= under(f"readouts/{index}", {k: v.cpu().numpy() for k, v in tensors.items()})
        return State({"encoder": encoder.header, "readouts": entries}, arrays)

    @classmethod
    @computing(gradients=False)
    def restore(cls, state: State) -> Self:
        encoder = Encoder.restore(State(state.header["encoder"], within("encoder", state.arrays)))
        return cls(encoder, _restored_scorer(state, encoder.device))

    def __reduce__(self) -> tuple[object, ...]:
        """transformers' own objects do not all survive pickling."""
        return self.restore, (self.state(),)

    def run_on(self, device: str) -> None:
        if (wanted := preferred_device(device)) != self.encoder.device:
            with computing(gradients=False):
                self.scorer = _restored_scorer(self.state(), wanted)
                self.encoder.network.to(wanted)


def _restored_scorer(state: State, device: torch.device) -> Scorer:
    readouts = []
    for index, entry in enumerate(state.header["readouts"]):
        arrays = within(f"readouts/{index}", state.arrays)
        own = {name: torch.tensor(array, device=device) for name, array in arrays.items()}
        anchors = Bags(own["anchors"], own["groups"], len(own["coefficients"]))
        readouts.append(
            Readout(Kernel(**entry, centre=own["centre"]), anchors, own["coefficients"])
        )
    return Scorer(readouts, torch.tensor(state.arrays["head"], device=device), state.arrays["bias"])
