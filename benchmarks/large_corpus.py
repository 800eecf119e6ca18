"""`python -m benchmarks.large_corpus` times `ceclcnn train` on a corpus and on ten times as much.

Options that it does not know, such as `--model ngram-svm` or `--epochs 1`, go to `train`.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.timing import measured, module, print_table

_HEADER = ["characters", "rows learnt", "CPU seconds", "seconds", "peak memory, MB", "accuracy"]


def main(millions: int, length: int, options: list[str]) -> None:
    def row(characters: int) -> list[str]:
        with tempfile.TemporaryDirectory() as folder:
            corpus, model = Path(folder, "corpus.csv"), Path(folder, "model")
            module("benchmarks.generated_text", corpus, str(characters), str(length))
            run = measured("ceclcnn", "train", corpus, "--output", model, *options)
            command = [Path(sys.executable).with_name("ceclcnn"), "info", model, "--json"]
            facts = json.loads(subprocess.check_output(command))
        figures = characters, facts["rows"], run.cpu_seconds, run.seconds, run.megabytes
        return [*(f"{figure:,.0f}" for figure in figures), f"{facts['scores']['accuracy']:.1%}"]

    row(200 * length)  # the loops are compiled on their first use
    title = f"{' '.join(['ceclcnn train', *options])}, on texts of {length:,} characters"
    print_table(title, _HEADER, map(row, (millions * 10**6, millions * 10**7)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--millions", type=int, default=10, help="characters of the smaller corpus")
    parser.add_argument("--length", type=int, default=128, help="characters of a text")
    own, options = parser.parse_known_args()
    main(own.millions, own.length, options)
