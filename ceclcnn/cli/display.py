"""Results as a person reads them in a terminal."""

import io
import json
import sys

import pandas as pd
from rich.console import Console
from rich.table import Table
from rich.text import Text

from ceclcnn.analysis.evaluation import Comparison, Evaluation
from ceclcnn.analysis.neighbors import Neighbor
from ceclcnn.inference.explanation import Explanation
from ceclcnn.reports.page import printable, shaded

_FOR, _AGAINST = (245, 130, 30), (60, 130, 230)
_STRONGEST = 5


def print_comparison(model: str, comparison: Comparison) -> None:
    scores, console = comparison.scores, _console()
    console.print(
        f"Accuracy on {len(comparison.ours.truth):,} held-out texts: "
        f"{model} {scores['accuracy']:.1%}, baseline (ngram-svm) {scores['baseline_accuracy']:.1%}"
    )
    if "window_accuracy" in scores:
        console.print(
            f"On their 128-character windows: {scores['window_accuracy']:.1%}, "
            f"baseline {scores['baseline_window_accuracy']:.1%}"
        )
    console.print(_class_table(comparison.by_class().drop(columns=["f1", "baseline_f1"])))


def print_evaluation(evaluation: Evaluation, *, as_json: bool) -> None:
    console, classes = _console(), evaluation.by_class()
    if as_json:
        scores = {"accuracy": evaluation.accuracy, "macro_f1": evaluation.macro_f1}
        console.out(json.dumps(scores | {"classes": classes.to_dict("records")}, indent=2))
        return
    console.print(
        f"Accuracy on {len(evaluation.truth):,} texts: {evaluation.accuracy:.1%}; "
        f"macro F1 {evaluation.macro_f1:.1%}"
    )
    console.print(_class_table(classes))


def print_explanation(explanation: Explanation) -> None:
    console, pieces, text = _console(), shaded(explanation), Text()
    for piece, strength in pieces:
        colour = _FOR if strength > 0 else _AGAINST
        shade = ",".join(str(round(255 - (255 - part) * abs(strength))) for part in colour)
        text.append(piece, f"black on rgb({shade})" if strength else None)
    console.print(f"{printable(str(explanation.label))} ({explanation.confidence:.1%})")
    console.print(text, soft_wrap=True)
    # Colours are lost in a pipe or a log, so the strongest characters are named as well.
    ranked = sorted(pieces, key=lambda pair: -pair[1])
    strongest = dict.fromkeys(piece for piece, strength in ranked if strength > 0 and piece.strip())
    if strongest:
        console.print("strongest:", *list(strongest)[:_STRONGEST])


def print_neighbors(nearest: dict[str, list[Neighbor]]) -> None:
    console = _console()
    for query, neighbors in nearest.items():
        listed = "  ".join(f"{character} {distance:.2f}" for character, distance in neighbors)
        listed = listed or "this model has no code for it, or no other character"
        console.print(printable(f"{query}: {listed}").replace("\n", "␊"), soft_wrap=True)


def _class_table(classes: pd.DataFrame) -> Table:
    table = Table("class", box=None, pad_edge=False)
    table.columns[0].overflow = "fold"
    for name in classes.columns[1:]:
        table.add_column(name.replace("_", " "), justify="right")
    for label, texts, *shares in classes.itertuples(index=False):
        table.add_row(printable(label), f"{texts:,}", *(f"{share:.1%}" for share in shares))
    return table


def _console() -> Console:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    return Console(markup=False, highlight=False, emoji=False)
