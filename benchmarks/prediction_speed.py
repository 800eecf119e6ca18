"""Time a model from strings to labels, beside scikit-learn's n-gram pipeline on the same corpus.

python -m benchmarks.prediction_speed data/jmdict/corpus.parquet data/jmdict/trained.model
"""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from benchmarks.timing import seconds
from ceclcnn import Classifier
from ceclcnn.sources.corpus import read_corpus
from ceclcnn.windows import WINDOW
from stages.runner import run

COMMAND = Path(sys.executable).with_name("ceclcnn")


def main(corpus: Path, model: Path) -> None:
    """Predict CORPUS's test texts, or their 128-character windows if they are long documents."""
    rows, ours = read_corpus(corpus), Classifier.load(model)
    if ours.model_.long_documents:
        rows = rows.assign(text=rows["text"].str.findall(f"(?s).{{{WINDOW}}}")).explode("text")
    train, texts = rows.query("split == 'train'"), rows.query("split == 'test'")["text"].tolist()
    ngrams = TfidfVectorizer(analyzer="char", ngram_range=(1, 3), sublinear_tf=True)
    theirs = make_pipeline(ngrams, LinearSVC(tol=0.05)).fit(train["text"], train["label"])

    rates = [len(texts) / seconds(partial(each.predict, texts)) for each in (ours, theirs)]
    print(f"{len(texts):,} texts a call: {rates[0]:,.0f}/s, scikit-learn {rates[1]:,.0f}/s")
    print(f"ratio: {rates[0] / rates[1]:.2f}")
    print(f"one text, warm: {1000 * seconds(partial(ours.predict, texts[:1]), repeats=200):.2f} ms")
    with tempfile.TemporaryDirectory() as folder:
        for name, some in ("one text", texts[:1]), (f"{len(texts):,} texts", texts):
            path = Path(folder) / "texts.csv"
            pd.DataFrame({"text": some}).to_csv(path, index=False)
            print(f"{name}, cold command: {_command_seconds('predict', model, path):.2f} s")
    print(f"--help: {_command_seconds('--help'):.2f} s")


def _command_seconds(*arguments: str | Path) -> float:
    return seconds(partial(subprocess.check_output, [COMMAND, *arguments]))


if __name__ == "__main__":
    run(main)
