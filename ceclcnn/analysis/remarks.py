"""What a reader must know before trusting a score, in words, for the terminal and the report."""

import pandas as pd

from ceclcnn.model import Model
from ceclcnn.recipes import BASELINE, DEFAULT_MODEL, PRETRAINED_MODEL

_NOISE = 0.05
_LISTED = 10
_FEW_UNITS = 10
# A class is rare below this part of an even share.
_RARE = 0.2
_FEW_ROWS_A_CLASS = 100


def warnings_of(model: Model, scores: dict[str, float], classes: pd.DataFrame) -> list[str]:
    """Reasons to distrust the accuracy. They are shown before it."""
    warnings = []
    if scores["accuracy_low"] <= scores["commonest_share"]:
        how = "no" if scores["accuracy"] <= scores["commonest_share"] else "not clearly"
        commonest = "with the commonest set of labels"
        if not model.several_labels:
            commonest = repr(classes.loc[classes["texts"].idxmax(), "label"])
        warnings.append(
            f"The model's accuracy is {how} better than that of always answering "
            f"{commonest}, which is right for {scores['commonest_share']:.1%} of these texts."
        )
    if scores["units"] < min(_FEW_UNITS, scores["texts"] / 2):
        warnings.append(
            f"The texts come from only {scores['units']} group(s) or sets of twins, so the score "
            "is unsure however many they are."
        )
    rare = classes["texts"].between(1, _RARE * scores["texts"] / len(model.classes))
    missed = classes[rare & (classes["recall"] < 0.5)].sort_values("recall", kind="stable")
    if len(missed) and not (model.several_labels or model.provenance.settings.get("class_weight")):
        found = [f"{row.recall:.0%} of {row.label!r}" for row in missed.itertuples()]
        warnings.append(
            f"The accuracy hides that rare classes are mostly missed: it finds {_listed(found)}. "
            "Train with --class-weight balanced to find more of them."
        )
    if scores["seen_texts"]:
        warnings.append(
            f"The model has already seen {scores['seen_texts']:,} of the {scores['texts']:,} texts "
            "in training, or ones that differ only in spaces, punctuation or digits. On new texts "
            "it may score lower."
        )
    return warnings


def lead_remark(scores: dict[str, float]) -> str | None:
    if "baseline_accuracy" not in scores:
        return None
    lead = 100 * (scores["accuracy"] - scores["baseline_accuracy"])
    if lead == 0:
        return f"It is level with {BASELINE}."
    verdict = "within noise" if scores["lead_p_value"] > _NOISE else "more than noise"
    side = "ahead of" if lead > 0 else "behind"
    return f"It is {abs(lead):.1f} points {side} {BASELINE}, which is {verdict}."


def few_rows_remark(model: Model) -> str | None:
    few = (model.provenance.rows or 0) <= _FEW_ROWS_A_CLASS * len(model.classes)
    if model.name == DEFAULT_MODEL and few and not model.long_documents:
        return (
            f"With so few rows, --model {PRETRAINED_MODEL}, which adds a pretrained encoder, is "
            "likely to do better."
        )
    return None


def unscored_labels(model: Model, classes: pd.DataFrame) -> list[str]:
    scored = set(classes.loc[classes["texts"] > 0, "label"])
    return [label for label in model.labels if label not in scored]


def unscored_remark(model: Model, classes: pd.DataFrame) -> str | None:
    if labels := unscored_labels(model, classes):
        return (
            f"Not scored, as none of these texts has the label: {_listed(list(map(repr, labels)))}."
        )
    return None


def _listed(items: list[str]) -> str:
    more = f" and {len(items) - _LISTED:,} more" if len(items) > _LISTED else ""
    return ", ".join(items[:_LISTED]) + more
