from dataclasses import replace

import numpy as np
import pytest
import torch
from transformers import AutoModel, AutoTokenizer

from ceclcnn.pretrained.encoder import PIECE_TOKENS, Encoder
from ceclcnn.spans import Spans

TEXTS = ["鮫の松あいうえお", "", "痛", "あ 鯖"]


@pytest.mark.parametrize(
    "model_type", ["bert", "xlm-roberta", "distilbert", "modernbert", "albert", "deberta-v2"]
)
def test_a_cut_and_restored_encoder_gives_the_librarys_own_vectors(tiny_encoder, model_type):
    folder = tiny_encoder(model_type)
    encoder = Encoder.restore(Encoder.load(str(folder)).cut(4).state())
    vectors = encoder.vectors(encoder.tokenised(Spans.of(TEXTS)).pieces)
    assert encoder.depth == 4 and len(vectors.layers) == 5

    network, tokenizer = AutoModel.from_pretrained(folder), AutoTokenizer.from_pretrained(folder)
    for row, text in enumerate(TEXTS):
        tokens = tokenizer(text, return_tensors="pt")["input_ids"]
        plain = network(tokens, output_hidden_states=True).hidden_states[3][0, 1:-1]
        assert torch.allclose(vectors.layers[3][row, vectors.inside[row]], plain, atol=0.01)


def test_tuning_a_copy_leaves_the_original_and_shares_its_lower_layers(tiny_encoder):
    encoder = Encoder.load(str(tiny_encoder()))
    pieces = encoder.tokenised(Spans.of(TEXTS[:1])).pieces
    before, (copy, upper) = encoder.vectors(pieces).layers, encoder.tunable(2)
    for parameter in upper:
        parameter.add_(0.5)
    assert all(map(torch.equal, encoder.vectors(pieces).layers, before))
    assert list(map(torch.equal, copy.vectors(pieces).layers, before)) == [True] * 3 + [False] * 4


def test_no_layer_is_swapped_for_code_from_the_hub(tiny_encoder):
    encoder = Encoder.load(str(tiny_encoder()))
    for each in encoder, encoder.cut(1), Encoder.restore(encoder.state()):
        assert not each.network.use_kernels


def test_every_token_of_a_long_text_is_in_a_piece_and_knows_its_characters(trained):
    encoder = trained("ceclcnn-max").model_.terms[-1].term.encoder
    texts = ["前の文。", "吾輩は猫である。Hello 안녕하세요 " * 500 + "終"]
    tokenised = encoder.tokenised(Spans.of(texts))
    pieces, offsets = tokenised.pieces, tokenised.offsets[tokenised.pieces.lengths[0] :]
    assert pieces.lengths.max() <= PIECE_TOKENS and np.ptp(pieces.lengths[1:]) <= 1
    assert pieces.lengths.sum() == len(tokenised.offsets) and set(tokenised.owners[1:]) == {1}
    read = {place for start, end in offsets for place in range(start, end)}
    assert read >= {place for place, character in enumerate(texts[1]) if character != " "}
    assert texts[1][slice(*offsets[-1])].endswith("終")


def test_a_mark_in_a_users_text_is_only_text(tiny_encoder):
    encoder = Encoder.load(str(tiny_encoder()))
    tokens = encoder.tokenised(Spans.of(["[SEP]"])).pieces.symbols
    assert encoder.marks == ([2], [3]) and tokens.tolist() == [1] * 5


def test_a_tokenizer_may_add_no_marks(tiny_encoder):
    encoder = replace(Encoder.load(str(tiny_encoder())), marks=([], []))
    means = encoder.vectors(encoder.tokenised(Spans.of(TEXTS)).pieces).means(-1)
    assert means.isfinite().all() and means.any(1).tolist() == [True, False, True, True]
