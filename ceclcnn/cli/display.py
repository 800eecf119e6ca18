"""Results as a person reads them in a terminal."""

import io
import json
import sys

import pandas as pd
from rich.console import Console
from rich.table import Table
from rich.text import Text

from ceclcnn.analysis.comparison import Comparison
from ceclcnn.analysis.evaluation import TARGET_PRECISIONS
from ceclcnn.analysis.explanation import Explanation
from ceclcnn.analysis.neighbors import Neighbor
from ceclcnn.analysis.remarks import lead_remark, unscored_labels, unscored_remark, warnings_of
from ceclcnn.model import Model
from ceclcnn.recipes import BASELINE
from ceclcnn.reports.page import printable, shaded
from ceclcnn.rules import SeveralLabels

_FOR, _AGAINST = (245, 130, 30), (60, 130, 230)


def print_scores(model: Model, comparison: Comparison, *, held_out: bool, as_json: bool) -> None:
    scores, classes, console = comparison.scores(), comparison.by_class(), _console()
    warnings = warnings_of(model, scores, classes)
    if as_json:
        lists = {"classes": classes.to_dict("records"), "warnings": warnings}
        _print_json(scores | lists | {"not_scored": unscored_labels(model, classes)})
        return

    def say(*sentences: str | None) -> None:
        if text := " ".join(filter(None, sentences)):
            console.print(printable(text), soft_wrap=True)

    def beside_baseline(key: str) -> str:
        theirs = scores.get(f"baseline_{key}")
        return "" if theirs is None else f", baseline ({BASELINE}) {theirs:.1%}"

    for warning in warnings:
        say(warning)
    whose = f"held-out texts: {model.name}" if held_out else "texts:"
    accuracy = f"{scores['accuracy']:.1%}{beside_baseline('accuracy')}"
    interval = f"95% interval {scores['accuracy_low']:.1%} to {scores['accuracy_high']:.1%};"
    macro_f1 = f"{scores['macro_f1']:.1%}{beside_baseline('macro_f1')}"
    if model.several_labels:
        micro_f1 = f"{scores['micro_f1']:.1%}{beside_baseline('micro_f1')}"
        say(f"Micro F1 on {scores['texts']:,} {whose} {micro_f1}\nMacro F1: {macro_f1}")
        say(f"Accuracy, with all of a text's labels right: {accuracy}")
        say(interval, f"commonest set of labels {scores['commonest_share']:.1%}.")
    else:
        say(f"Accuracy on {scores['texts']:,} {whose} {accuracy}")
        say(interval, f"commonest class {scores['commonest_share']:.1%}; macro F1 {macro_f1}.")
    say(lead_remark(scores))
    if "window_accuracy" in scores:
        windows = f"{scores['window_accuracy']:.1%}{beside_baseline('window_accuracy')}"
        say(f"On their 128-character windows: {windows}")
    shown = classes[classes["texts"] > 0].drop(columns="baseline_f1", errors="ignore")
    console.print(
        "", _class_table(shown.drop(columns="f1") if "baseline_recall" in shown else shown)
    )
    say(unscored_remark(model, classes))
    if model.acceptance:
        console.print("", _automation_table(scores))


def print_info(model: Model, *, as_json: bool) -> None:
    provenance = model.provenance
    facts = {
        "model": model.name,
        "format_version": model.format_version,
        "revision": provenance.revision,
        "terms": [term.kind for term, _ in model.terms],
        "rows": provenance.rows,
        "labels": model.classes,
        **({"thresholds": model.rule.thresholds} if isinstance(model.rule, SeveralLabels) else {}),
        "columns": provenance.columns,
        "scores": provenance.scores,
        "settings": provenance.settings,
    }
    if as_json:
        _print_json(facts)
        return
    table = Table(box=None, pad_edge=False, show_header=False)
    table.add_column(no_wrap=True)
    table.add_column(overflow="fold")
    for name, fact in facts.items():
        table.add_row(name.replace("_", " "), printable(_in_words(fact)) or "not recorded")
    _console().print(table)


def print_explanation(explanation: Explanation) -> None:
    console, pieces, text = _console(), shaded(explanation), Text()
    for piece, strength in pieces:
        colour = _FOR if strength > 0 else _AGAINST
        shade = ",".join(str(round(255 - (255 - part) * abs(strength))) for part in colour)
        text.append(piece, f"black on rgb({shade})" if strength else None)
    console.print(printable(f"{explanation.label} ({explanation.confidence:.1%})"))
    console.print(text, soft_wrap=True)
    # Colours are lost in a pipe or a log, so the strongest phrases are named as well.
    if phrases := explanation.phrases:
        console.print(printable(f"strongest: {', '.join(phrases)}"), soft_wrap=True)
    runner_up = f"{explanation.runner_up} ({explanation.runner_up_confidence:.1%})"
    console.print(printable(f"runner-up: {runner_up}"))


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


def _automation_table(scores: dict[str, float]) -> Table:
    table = Table("target precision", box=None, pad_edge=False)
    for name in "texts accepted", "of those, right":
        table.add_column(name, justify="right")
    for target in TARGET_PRECISIONS:
        right = scores.get(f"precision_at_{target}")
        accepted = f"{scores[f'accepted_at_{target}']:.1%}"
        table.add_row(f"{target}%", accepted, "" if right is None else f"{right:.1%}")
    return table


def _in_words(fact: object) -> str:
    match fact:
        case dict():
            given = {name: _in_words(value) for name, value in fact.items()}
            return "\n".join(f"{k}: {', '.join(v.splitlines())}" for k, v in given.items() if v)
        case list() | tuple():
            return "\n".join(map(_in_words, fact))
        case float():
            return f"{fact:.4g}"
    return "" if fact is None else str(fact)


def _print_json(value: object) -> None:
    _console().out(json.dumps(value, indent=2, ensure_ascii=False))


def _console() -> Console:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    return Console(markup=False, highlight=False, emoji=False)
