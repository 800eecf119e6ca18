from functools import partial
from itertools import count
from pathlib import Path

import pandas as pd

from benchmarks.timing import print_table, seconds
from ceclcnn import Classifier
from stages.runner import run

_FIRST_SYLLABLE = 0xAC00  # the model's titles are Chinese, so Hangul is new to it


def main(model: Path, inputs: Path) -> None:
    """Time the methods of a loaded MODEL, on the benchmark's INPUTS."""
    ours, syllables = Classifier.load(model), map(chr, count(_FIRST_SYLLABLE))
    titles = pd.read_csv(inputs / "many-new.csv", dtype=str, na_filter=False)["text"].tolist()
    text, alphabet = "".join(titles)[:10_000], "".join(map(chr, ours.model_.code_space.alphabet))
    calls = {
        "`load`": partial(Classifier.load, model),
        "`predict`, a title with a new character": lambda: ours.predict([f"函数{next(syllables)}"]),
        "`predict_proba`, many titles": partial(ours.predict_proba, titles),
        "`accepts`, many titles": partial(ours.accepts, titles, 0.9),
        "`explain`, one title": partial(ours.explain, titles[0]),
        "`explain`, 10,000 characters": partial(ours.explain, text),
        "`neighbors`, one character": partial(ours.neighbors, "鮫"),
        "`character_codes`, 1,000 characters": partial(ours.character_codes, alphabet[-1000:]),
    }
    rows = ([name, f"{1000 * seconds(call, repeats=5):.1f}"] for name, call in calls.items())
    print_table("Python", ["method", "ms"], rows)


if __name__ == "__main__":
    run(main)
