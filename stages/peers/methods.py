"""Train any of the study's methods, and choose among its settings."""

import numpy as np
import pandas as pd

from benchmarks.peers import FastText
from ceclcnn.networks.runtime import preferred_device
from ceclcnn.progress import log
from ceclcnn.settings import settings_from
from ceclcnn.text import normalised_spans
from ceclcnn.training.fit import Fit
from stages.peers import encoders
from stages.peers.encoders import Predictor
from stages.peers.params import Options


def train(program: str, options: Options, rows: pd.DataFrame, seed: int, device: str) -> Predictor:
    """Learn all the `rows`. Our own models also read their splits, to tune themselves."""
    if program == "ceclcnn":
        model = Fit(rows, settings_from(**options | {"seed": seed, "device": device})).model

        def predict(new: list[str], where: str) -> np.ndarray:
            model.run_on(where)
            return np.array(model.labels)[model.answers(normalised_spans(new))[0]]

        return predict
    texts, labels = rows["text"].tolist(), rows["label"].tolist()
    if program == "fasttext":
        fitted = FastText(**options).fit(texts, labels)
        return lambda new, _: fitted.predict(new)
    return getattr(encoders, program.replace("-", "_"))(texts, labels, seed, device, **options)


def best_device() -> str:
    return preferred_device("auto").type


def accuracy(predict: Predictor, rows: pd.DataFrame) -> float:
    answers = predict(rows["text"].tolist(), best_device())
    return float((rows["label"] == np.asarray(answers)).mean())


def trial(
    program: str, options: Options, learnt: pd.DataFrame, validation: pd.DataFrame, seed: int
) -> float:
    try:
        score = accuracy(train(program, options, learnt, seed, best_device()), validation)
    except RuntimeError as error:
        if "NaN" not in str(error):
            raise
        score = 0.0  # fastText can diverge at a high rate
    log.info("%s with %s: %.1f%% on validation", program, options, 100 * score)
    return round(score, 6)
