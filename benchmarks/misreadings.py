"""Real misreadings: texts are printed small or blurred, and read back by Tesseract.

It needs Debian's packages tesseract-ocr-jpn and fonts-noto-cjk.
"""

import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from PIL import Image, ImageDraw, ImageFilter, ImageFont

from benchmarks.timing import print_table
from ceclcnn.analysis.alterations import accuracy_on, accuracy_when_altered
from ceclcnn.analysis.evaluation import Evaluation
from ceclcnn.examples import Examples
from ceclcnn.recipes import RECIPES
from ceclcnn.settings import Settings
from ceclcnn.text import normalise
from ceclcnn.training.fit import Fit, baseline_settings
from stages.params import read_params
from stages.runner import run

# A serif face, so not the one that the models draw with.
_FONT = "/usr/share/fonts/opentype/noto/NotoSerifCJK-Regular.ttc"
SCANS = {"Tesseract, small": (16, 0.0), "Tesseract, blurred": (32, 1.3)}


def main(
    datasets: list[str],
    model: str = Settings.model,
    scan: bool = True,
    reading: bool = True,
    seed: int = 0,
) -> None:
    """Print the points of accuracy that each alteration costs MODEL, and the n-gram SVM.

    With --no-reading, MODEL reads variants, inner spaces and look-alikes as they are written.
    """
    if not reading:
        RECIPES[model] = replace(RECIPES[model], reads_variants=False)
    settings = Settings(model, seed=seed)
    rows = ([name, *row] for name in datasets for row in _costs(name, settings, scan=scan))
    print_table("Altered text", ["data set", "alteration", "texts", model, "SVM"], rows)


def _costs(dataset: str, settings: Settings, *, scan: bool) -> Iterator[list[str]]:
    corpus = read_params([f"dataset={dataset}"]).source.corpus()
    ours, svm = (Fit(corpus, each).model for each in (settings, baseline_settings(settings)))
    test = corpus[corpus["split"] == "test"]
    examples = Examples.of(test, ours.labels)
    examples = examples.windows() if ours.long_documents else examples
    clean = (f"{Evaluation.of(each, examples).accuracy:.2%}" for each in (ours, svm))
    yield ["none: the accuracy", f"{len(examples):,}", *clean]
    tables = [accuracy_when_altered(ours, svm, test)]
    if scan:
        scans = {kind: read_back(examples.texts.strings(), *how) for kind, how in SCANS.items()}
        tables.append(accuracy_on(scans, examples, {"": ours, "baseline_": svm}))
    for row in (row for table in tables for row in table.itertuples()):
        costs = row.clean - row.altered, row.baseline_clean - row.baseline_altered
        yield [row.alteration, f"{row.texts:,}", *(f"{100 * cost:.1f}" for cost in costs)]


def read_back(texts: list[str], size: int, blur: float) -> list[str]:
    """The spaces that Tesseract puts between words are dropped, to leave the misreadings alone."""
    font = ImageFont.truetype(_FONT, size)
    with tempfile.TemporaryDirectory() as folder:
        pages = [Path(folder, f"{number}.pgm") for number in range(len(texts))]
        for text, path in zip(texts, pages, strict=True):
            page = Image.new("L", (round(font.getlength(text)) + 2 * size, 2 * size), 255)
            ImageDraw.Draw(page).text((size, size), text, fill=0, font=font, anchor="lm")
            page.filter(ImageFilter.GaussianBlur(blur)).save(path)
        path = Path(folder, "pages.txt")
        path.write_text("".join(f"{page}\n" for page in pages), encoding="utf-8")
        command = ["tesseract", path, "-", "-l", "jpn", "--psm", "7"]
        printed = subprocess.run(command, capture_output=True, check=True, encoding="utf-8").stdout
    read = ["".join(normalise(page).split()) for page in printed.split("\f")]
    # A text that has only lost its own spaces, or was not found at all, is no misreading.
    pairs = zip(texts, read[: len(texts)], strict=True)
    return [text if own in ("", "".join(text.split())) else own for text, own in pairs]


if __name__ == "__main__":
    run(main)
