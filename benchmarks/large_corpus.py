"""`python -m benchmarks.large_corpus` times `ceclcnn train` on a corpus and on ten times as much.

Options that it does not know, such as `--model ngram-svm` or `--epochs 1`, go to `train`.
"""

import argparse
import tempfile
from pathlib import Path

from benchmarks.timing import Process, measured, module, print_table

_WARM_UP_CHARACTERS = 20_000


def main(millions: int, length: int, options: list[str]) -> None:
    def train(characters: int) -> Process:
        with tempfile.TemporaryDirectory() as folder:
            corpus, model = Path(folder, "corpus.csv"), Path(folder, "model")
            module("benchmarks.generated_text", corpus, str(characters), str(length))
            return measured("ceclcnn", "train", corpus, "-o", model, "--json", *options)

    def row(millions: int) -> list[object]:
        run = train(millions * 10**6)
        times = (f"{seconds:.0f}" for seconds in (run.cpu_seconds, run.seconds))
        return [
            f"{millions} million",
            *times,
            f"{run.megabytes:,.0f}",
            f"{run.figures['accuracy']:.1%}",
        ]

    train(max(_WARM_UP_CHARACTERS, 100 * length))  # the loops are compiled on their first use
    header = ["characters", "CPU seconds", "seconds", "peak memory, MB", "test accuracy"]
    title = " ".join(["ceclcnn train", *options])
    print_table(
        f"{title}, on texts of {length} characters", header, map(row, (millions, 10 * millions))
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--millions", type=int, default=10, help="characters of the smaller corpus")
    parser.add_argument("--length", type=int, default=128, help="characters of a text")
    own, options = parser.parse_known_args()
    main(own.millions, own.length, options)
