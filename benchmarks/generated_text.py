from pathlib import Path

import numpy as np
import pandas as pd

from ceclcnn.spans import Spans
from stages.params import read_params
from stages.runner import run

_CHANCE_OF_JUMP = 0.3
_CHANCE_OF_OWN_AUTHOR = 0.5


def main(output: Path, characters: int, length: int) -> None:
    """Write a CSV file of so many CHARACTERS, in texts of one LENGTH in the Aozora authors' styles.

    A text follows the works for a few characters, and then jumps to another place that has the
    same character. Only some jumps lead to its own author, so the classes overlap as real ones do.
    """
    works = read_params(["dataset=aozora"]).source.corpus()
    source, (authors, names) = Spans.of(works["text"].tolist()), pd.factorize(works["label"])
    symbols, author_at = source.symbols.astype(np.int64), np.repeat(authors, source.lengths)
    keys = symbols * len(names) + author_at
    by_key, sizes = np.argsort(keys), np.bincount(keys, minlength=(symbols.max() + 1) * len(names))
    edges = np.append(0, np.cumsum(sizes))

    generator, count = np.random.default_rng(0), characters // length
    places = generator.integers(len(symbols), size=count)
    labels, texts = author_at[places], np.empty((count, length), dtype=np.uint32)
    for column in range(length):
        texts[:, column] = symbols[places]
        rows = np.flatnonzero(generator.random(count) < _CHANCE_OF_JUMP)
        anyones = symbols[places[rows]] * len(names)
        own = anyones + labels[rows]
        is_own = (generator.random(len(rows)) < _CHANCE_OF_OWN_AUTHOR) & (sizes[own] > 0)
        first, stop = np.where(is_own, [own, own + 1], [anyones, anyones + len(names)])
        places[rows] = by_key[generator.integers(edges[first], edges[stop])]
        places = (places + 1) % len(symbols)
    table = pd.DataFrame({"text": texts.view(f"U{length}")[:, 0], "label": names[labels]})
    table.to_csv(output, index=False)


if __name__ == "__main__":
    run(main)
