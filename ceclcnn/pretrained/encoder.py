"""A pretrained transformer: texts into pieces of tokens, and pieces into each layer's vectors."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor, nn

from ceclcnn.networks.runtime import computing
from ceclcnn.pretrained import loading
from ceclcnn.spans import Spans
from ceclcnn.terms.term import State, under, within
from ceclcnn.windows import LONGEST_PIECE

PIECE_TOKENS = 126
"""With two marks, the length that sentence encoders are commonly trained on."""
_TOKENS_A_BATCH = {"cpu": 768, "cuda": 16_384}


@dataclass(frozen=True)
class Tokenised:
    pieces: Spans
    """Token numbers, without the marks that the encoder wants around them."""
    owners: np.ndarray
    """The text that each piece is of. Every text has at least one, though it may be empty."""
    offsets: np.ndarray
    """(tokens, 2): where each of `pieces.symbols` starts and ends among its text's characters."""


@dataclass(frozen=True)
class Vectors:
    layers: list[Tensor]
    """(pieces, tokens, size) each: the token table's vectors, then every layer's."""
    inside: Tensor
    """(pieces, tokens): false for padding."""

    def means(self, layer: int) -> Tensor:
        shares = self.inside / self.inside.sum(1, keepdim=True).clamp(min=1)
        return torch.einsum("pt,ptd->pd", shares, self.layers[layer])


@dataclass(frozen=True, eq=False)
class Encoder:
    """Its weights are saved in half precision, so they hold only values that it has."""

    config: loading.Config
    network: Any
    tokenizer: Any
    marks: tuple[list[int], list[int]]
    """The tokens before and after every piece, such as [CLS] and [SEP]."""

    @classmethod
    @computing(gradients=False)
    def load(cls, name: str | None = None) -> Self:
        """`name` is a folder or a model on Hugging Face."""
        name = loading.DEFAULT_ENCODER if name is None else name
        config, network, tokenizer = loading.read_encoder(name)
        round_to_half(network)
        try:
            # Without its files, transformers makes up a tokenizer that knows only the marks.
            if tokenizer.get_vocab_size() <= len(tokenizer.get_added_tokens_decoder()):
                raise ValueError("its tokenizer's files are missing")
            encoder = cls._of(config, network, tokenizer)
            longest = Spans(np.zeros(PIECE_TOKENS, int), np.array([0]), np.array([PIECE_TOKENS]))
            layers = encoder.vectors(longest).layers
            shapes = [layer.shape for layer in layers]
            if shapes != [(1, PIECE_TOKENS, encoder.size)] * (encoder.depth + 1):
                raise ValueError("its layers do not each give one vector a token")
        except Exception as error:  # one for images, or with a decoder, fails in its own way
            raise loading.unusable(name, error) from error
        return encoder

    @classmethod
    def _of(cls, config: loading.Config, network: nn.Module, tokenizer: Any) -> Self:
        tokenizer.no_truncation()
        tokenizer.no_padding()
        tokenizer.encode_special_tokens = True  # "[SEP]" in a user's text is only text
        probe = tokenizer.encode("a")
        own = [place for place, text in enumerate(probe.sequence_ids) if text is not None]
        return cls(config, network, tokenizer, (probe.ids[: own[0]], probe.ids[own[-1] + 1 :]))

    @property
    def depth(self) -> int:
        return self.network.config.num_hidden_layers

    @property
    def size(self) -> int:
        return self.network.config.hidden_size

    @property
    def device(self) -> torch.device:
        return self.network.device

    def cut(self, depth: int) -> Self:
        """The first `depth` layers, on the CPU."""
        config = loading.with_depth(self.config, depth)
        network = loading.network_from(config, self.network.state_dict())
        return replace(self, config=config, network=network)

    def tunable(self, frozen_layers: int) -> tuple[Self, list[nn.Parameter]]:
        """A copy with parameters of its own above the token table and the `frozen_layers`."""
        frozen = loading.parameter_names(loading.with_depth(self.config, frozen_layers))
        shared = {id(each): each for key, each in self.network.named_parameters() if key in frozen}
        network = deepcopy(self.network, shared)
        own = [each for key, each in network.named_parameters() if key not in frozen]
        return replace(self, network=network), own

    def tokenised(self, texts: Spans) -> Tokenised:
        """Each text whole, in equal pieces of at most PIECE_TOKENS."""
        # A tokenizer takes hundreds of bytes a character, so it is given a little at a time.
        parts, text_of_part = texts.pieces(LONGEST_PIECE)
        tokens, offsets, counts = [], [], list[int]()
        for block in parts.blocks(16 * LONGEST_PIECE):
            found = self.tokenizer.encode_batch(parts[block].strings(), add_special_tokens=False)
            tokens.append(np.fromiter(chain.from_iterable(each.ids for each in found), np.int32))
            ends = chain.from_iterable(each.offsets for each in found)
            offsets.append(np.fromiter(ends, np.dtype((np.int32, 2))))
            counts += map(len, found)
        shifts = np.repeat(parts.starts - texts.starts[text_of_part], counts)
        lengths = np.bincount(text_of_part, counts).astype(np.int64)
        whole = Spans(np.concatenate(tokens), np.cumsum(lengths) - lengths, lengths)
        return Tokenised(*whole.pieces(PIECE_TOKENS), np.concatenate(offsets) + shifts[:, None])

    def vectors(self, pieces: Spans) -> Vectors:
        """Of one batch, for the pieces' own tokens."""
        (before, after), lengths = self.marks, pieces.lengths[:, None]
        first, width = len(before), max(1, int(lengths.max()))
        tokens = np.pad(pieces.padded(width), ((0, 0), (first, len(after))))
        tokens[:, :first] = before
        np.put_along_axis(tokens, first + lengths + np.arange(len(after)), after, axis=1)
        attended = np.arange(tokens.shape[1]) < np.maximum(1, first + lengths + len(after))
        layers = self.network(
            input_ids=torch.tensor(tokens, device=self.device),
            attention_mask=torch.tensor(attended, dtype=torch.int64, device=self.device),
            output_hidden_states=True,
        ).hidden_states
        inside = torch.tensor(np.arange(width) < lengths, device=self.device)
        return Vectors([layer[:, first : first + width].float() for layer in layers], inside)

    def batches(self, pieces: Spans) -> Iterator[tuple[np.ndarray, Vectors]]:
        """The numbers and vectors of pieces of like length, so that little is padding."""
        order = np.argsort(-pieces.lengths, kind="stable")
        while len(order):
            count = _TOKENS_A_BATCH[self.device.type] // (pieces.lengths[order[0]] + 2)
            batch, order = order[:count], order[count:]
            yield batch, self.vectors(pieces[batch])

    def state(self) -> State:
        weights = {
            key: (value.half() if value.is_floating_point() else value).cpu().numpy()
            for key, value in self.network.state_dict().items()
        }
        tokenizer = np.frombuffer(self.tokenizer.to_str().encode(), dtype=np.uint8)
        return State(self.config, under("weights", weights) | {"tokenizer": tokenizer})

    @classmethod
    def restore(cls, state: State) -> Self:
        config, arrays = state
        weights = {key: torch.tensor(value) for key, value in within("weights", arrays).items()}
        network = loading.network_from(config, weights)
        from tokenizers import Tokenizer  # only now, when a missing extra has been named

        tokenizer = Tokenizer.from_buffer(arrays["tokenizer"].tobytes())
        return cls._of(config, network, tokenizer)


def round_to_half(network: nn.Module) -> None:
    for value in network.state_dict().values():
        if value.is_floating_point():
            value.copy_(value.half())
