import numpy as np
import pytest

from ceclcnn.examples import Examples
from ceclcnn.settings import Settings
from ceclcnn.spans import Spans
from ceclcnn.training.batches import Augmentation, Batches
from ceclcnn.training.plan import make_plan

# Image i is all i, so an erased one shows at once.
IMAGES = np.arange(200, dtype=np.uint8)[:, None, None].repeat(36, 1).repeat(36, 2)
# One glyph 200 times, and 199 glyphs once or twice.
ROWS = np.concatenate([np.full(200, 1), np.arange(2, 201), np.arange(2, 100)])
CHUNK = Spans(ROWS, np.array([0]), np.array([len(ROWS)]))


def batches(count, **options):
    rng = np.random.default_rng(0)
    return [Augmentation(IMAGES, Settings(**options), 128).of(CHUNK, rng) for _ in range(count)]


@pytest.mark.parametrize("re_prob", [0, 0.3, 1])
def test_common_and_rare_glyphs_are_erased_at_the_given_rate(re_prob):
    erased = np.array(
        [
            (batch.images[batch.chunks.symbols - 1] != IMAGES[ROWS - 1]).any(axis=(1, 2))
            for batch in batches(100, re_prob=re_prob, wt_ratio=0)
        ]
    )
    assert erased[:, :200].mean() == pytest.approx(re_prob, abs=0.012)
    assert erased[:, 200:].mean() == pytest.approx(re_prob, abs=0.012)
    assert np.abs(erased[:, :200].mean(axis=1) - re_prob).max() < 0.15


def test_a_glyph_is_encoded_once_or_if_common_twice():
    assert len(batches(1, wt_ratio=0)[0].images) == 201


def test_wildcards_drop_whole_characters_or_single_elements():
    whole = batches(40, wt_ratio=0.2)
    assert np.mean([b.chunks.symbols == 0 for b in whole]) == pytest.approx(0.2, abs=0.01)
    assert whole[0].gain == pytest.approx(1.25)
    (elements,) = batches(1, wt_ratio=0.2, wt_mode="element")
    assert elements.chunks.symbols.all()
    assert (elements.gain == 0).mean() == pytest.approx(0.2, abs=0.01)


def plan_of(model, lengths):
    settings = Settings(model)
    return make_plan(lengths, settings.recipe.networks[0].schedule, settings.training)


def sampled_labels(lengths, labels):
    lengths, ones = np.array(lengths), np.ones(len(lengths))
    texts = Spans(np.ones(lengths.sum(), int), np.cumsum(lengths) - lengths, lengths)
    examples = Examples(texts, np.array(labels), ones, ones, ones)
    plan, augmentation = plan_of("ceclcnn-plus", lengths), Augmentation(IMAGES, Settings(), 128)
    source = Batches(examples, plan.chunks_of(lengths), np.arange(1, 201), plan, augmentation)
    return np.concatenate([source.at(step)[1].labels for step in range(source.steps_per_epoch)])


def test_an_epoch_of_titles_shows_each_once():
    assert sorted(sampled_labels([4] * 64, range(64))) == list(range(64))


def test_authors_are_sampled_evenly_however_much_they_wrote():
    assert sampled_labels([5_000, 200_000], [0, 1]).mean() == pytest.approx(0.5, abs=0.05)


@pytest.mark.parametrize(
    ("length", "chunk"), [(4, 12), (30, 30), (50, 54), (300, 128), (9000, 128)]
)
def test_the_papers_chunk_follows_the_texts(length, chunk):
    assert plan_of("ceclcnn", np.full(100, length)).chunk == chunk


@pytest.mark.parametrize("model", ["ceclcnn", "ceclcnn-plus"])
def test_a_million_rows_get_more_steps_but_fewer_epochs_than_fifty(model):
    small, large = (plan_of(model, np.full(rows, 8)) for rows in (50, 10**6))
    few, many = small.epochs * 50 / small.batch_size, large.epochs * 10**6 / large.batch_size
    assert 75 <= few < many < 10_000
    assert small.epochs > large.epochs >= 2
