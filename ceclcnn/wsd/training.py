"""Trains one learner for each word, in parallel, with one number of epochs for them all."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from joblib import Parallel, delayed, parallel_config
from sklearn.base import BaseEstimator, clone
from sklearn.dummy import DummyClassifier
from threadpoolctl import threadpool_limits

from ceclcnn.progress import tracked
from ceclcnn.wsd.decisions import Decision, decision_of
from ceclcnn.wsd.layers import Matrix
from ceclcnn.wsd.networks import Network
from ceclcnn.wsd.vectors import WordTask

Result = TypeVar("Result")


@dataclass
class WordModel:
    senses: list[str]
    decision: Decision

    def predict(self, inputs: Matrix) -> list[str]:
        return [self.senses[best] for best in self.decision.scores(inputs).argmax(axis=1)]


@dataclass(frozen=True)
class Tally:
    """Right answers, and instances, in the training and the test part."""

    train_right: int = 0
    train_count: int = 0
    test_right: int = 0
    test_count: int = 0

    @property
    def train_accuracy(self) -> float:
        return self.train_right / max(self.train_count, 1)

    @property
    def test_accuracy(self) -> float:
        return self.test_right / max(self.test_count, 1)


def total(tallies: Iterable[Tally]) -> Tally:
    return Tally(*map(sum, zip(*(vars(tally).values() for tally in tallies), strict=True)))


def for_each_word(
    work: Callable[..., Result], tasks: list[WordTask], *arguments: Any, jobs: int
) -> list[Result]:
    # One thread a word: the matrices are small, and results then do not depend on `jobs`.
    with threadpool_limits(1), parallel_config("loky", inner_max_num_threads=1):
        run = Parallel(jobs, return_as="generator")
        results = run(delayed(work)(task, *arguments) for task in tasks)
        return list(tracked(results, "words", len(tasks)))


def fit_word(task: WordTask, estimator: BaseEstimator, use_unlabelled: bool) -> WordModel:
    learner, inputs, senses = _prepare(task, estimator)
    extra = [task.unlabelled] if use_unlabelled and isinstance(learner, Network) else []
    with _many_senses_allowed():
        learner.fit(inputs, senses, *extra)
    return _word_model(learner)


def evaluate_word(task: WordTask, estimator: BaseEstimator, use_unlabelled: bool) -> Tally:
    return _tally(task, fit_word(task, estimator, use_unlabelled))


def learning_curve(
    tasks: list[WordTask], network: Network, use_unlabelled: bool, *, jobs: int
) -> dict[int, Tally]:
    """All words' tally after 10, 20, 30... epochs. A word's own hold-out is too small to judge."""
    curves = for_each_word(_word_curve, tasks, network, use_unlabelled, jobs=jobs)
    return {epoch: total(curve[epoch] for curve in curves) for epoch in next(iter(curves), {})}


def best_epochs(curve: dict[int, Tally]) -> int:
    """Of equally good numbers, the largest, since a small hold-out often cannot tell them apart."""
    return max(curve, key=lambda epochs: (curve[epochs].test_right, epochs))


def _word_curve(task: WordTask, network: Network, use_unlabelled: bool) -> dict[int, Tally]:
    _, inputs, senses = _prepare(task, network)
    learner = clone(network)
    stages = learner.staged_fit(inputs, senses, task.unlabelled if use_unlabelled else None)
    with _many_senses_allowed():
        return {epoch: _tally(task, _word_model(learner)) for epoch in stages}


@contextmanager
def _many_senses_allowed() -> Iterator[None]:
    """A rare word may have nearly as many senses as instances, which scikit-learn warns of."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The number of unique classes")
        yield


def _prepare(task: WordTask, estimator: BaseEstimator) -> tuple[BaseEstimator, Matrix, list[str]]:
    """An instance with several right senses is shown once with each."""
    rows = [row for row, senses in enumerate(task.train_senses) for _ in senses]
    senses = [sense for right in task.train_senses for sense in right]
    learner = clone(estimator) if len(set(senses)) > 1 else DummyClassifier()
    return learner, task.train[np.array(rows)], senses


def _word_model(learner: BaseEstimator) -> WordModel:
    return WordModel([str(sense) for sense in learner.classes_], decision_of(learner))


def _tally(task: WordTask, model: WordModel) -> Tally:
    def right(inputs: Matrix, senses: list[tuple[str, ...]]) -> int:
        answers = model.predict(inputs) if senses else []
        return sum(answer in gold for answer, gold in zip(answers, senses, strict=True))

    return Tally(
        right(task.train, task.train_senses),
        len(task.train_senses),
        right(task.test, task.test_senses),
        len(task.test_senses),
    )
