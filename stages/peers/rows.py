"""The rows that every method gets."""

import pandas as pd

from ceclcnn.sources.corpus import with_validation
from stages.peers.params import Sizes

PILOT_DRAW = 1000
"""The draw on which settings are chosen, which no run repeats."""


def full_rows(corpus: pd.DataFrame, sizes: Sizes) -> pd.DataFrame:
    validation = _at_most(corpus, "val", sizes.most_validation)
    train = _at_most(corpus, "train", sizes.most_learnt - len(validation))
    return pd.concat([train, validation, _at_most(corpus, "test", sizes.most_test)])


def few_rows(corpus: pd.DataFrame, sizes: Sizes, draw: int) -> pd.DataFrame:
    """A draw from the train split is all that is learnt, any validation rows included."""
    shuffled = corpus[corpus["split"] == "train"].sample(frac=1, random_state=draw)
    drawn = with_validation(shuffled.groupby("label").head(sizes.few), seed=draw)
    return pd.concat([drawn, _at_most(corpus, "test", sizes.most_test)])


def pilot_rows(corpus: pd.DataFrame, sizes: Sizes) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A draw to learn from, and rows of the validation split to score on."""
    drawn = few_rows(corpus, sizes, PILOT_DRAW).query("split != 'test'")
    return drawn, _at_most(corpus, "val", sizes.pilot_validation)


def trial_rows(train: pd.DataFrame, characters: int | None) -> pd.DataFrame:
    """The first rows, which are in random order, up to a number of characters."""
    return train if characters is None else train[train["text"].str.len().cumsum() <= characters]


def _at_most(corpus: pd.DataFrame, split: str, count: int) -> pd.DataFrame:
    return corpus[corpus["split"] == split].sample(frac=1, random_state=0)[:count]
