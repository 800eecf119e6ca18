"""Train a model for a user: score it on rows that it never saw, then let it learn those too."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ceclcnn.analysis.comparison import Comparison, compare
from ceclcnn.errors import CeclcnnError
from ceclcnn.model import Model
from ceclcnn.progress import log
from ceclcnn.settings import Settings
from ceclcnn.sources.corpus import with_validation
from ceclcnn.sources.splits import draw_folds, why_none_is_held_out
from ceclcnn.training.checkpoint import Checkpoints
from ceclcnn.training.fit import Fit, baseline_settings


@dataclass(frozen=True)
class Trained:
    model: Model
    comparison: Comparison | None
    """None if no row could be held out."""
    scored_model: Model
    """The last one that the comparison is of."""
    baseline: Model | None
    scored_corpus: pd.DataFrame

    @property
    def what_was_learnt(self) -> str:
        rows = self.model.provenance.rows
        if self.model.terms is self.scored_model.terms:
            return f"The saved model learnt from the {rows:,} train and val rows, and no test row."
        return f"After the scoring, the saved model learnt from all {rows:,} rows."


def train_and_score(
    corpus: pd.DataFrame, settings: Settings, checkpoints: Checkpoints, *, learn_test_rows: bool
) -> Trained:
    fit = Fit(corpus, settings, checkpoints=checkpoints)
    if not (corpus["split"] == "test").any():
        return Trained(fit.model, None, fit.model, None, corpus)
    baseline = _baseline(corpus, settings)
    comparison = compare(fit.model, baseline, corpus)
    model = fit.with_test_rows(corpus) if learn_test_rows else fit.model
    return Trained(
        model.recording(scores=comparison.scores()), comparison, fit.model, baseline, corpus
    )


def cross_validate(
    corpus: pd.DataFrame, settings: Settings, checkpoints: Checkpoints, *, folds: int
) -> Trained:
    comparisons = []
    for part in corpora_of_folds(corpus, folds, settings.seed):
        scored = Fit(part, settings, checkpoints=checkpoints).model
        baseline = _baseline(part, settings)
        comparisons.append(compare(scored, baseline, part))
    comparison = Comparison.pooled(comparisons)
    log.info("training on every row")
    whole = with_validation(corpus.assign(split="train"), seed=settings.seed)
    model = Fit(whole, settings, checkpoints=checkpoints).model
    return Trained(model.recording(scores=comparison.scores()), comparison, scored, baseline, part)


def corpora_of_folds(rows: pd.DataFrame, count: int, seed: int) -> Iterator[pd.DataFrame]:
    """The rows again and again, each time with another fold as the test split."""
    folds = draw_folds(rows, count, seed)
    numbers = np.unique(folds[folds >= 0])
    if not len(numbers):
        raise CeclcnnError(f"no row can be held out: {why_none_is_held_out(rows)}")
    for done, number in enumerate(numbers):
        log.info("fold %d of %d", done + 1, len(numbers))
        splits = np.where(folds == number, "test", "train")
        yield with_validation(rows.assign(split=splits), seed=seed)


def _baseline(corpus: pd.DataFrame, settings: Settings) -> Model | None:
    theirs = baseline_settings(settings)
    return None if theirs.recipe == settings.recipe else Fit(corpus, theirs).model
