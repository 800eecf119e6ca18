"""A user's labelled file as corpus rows, with the mistakes that would spoil a model refused."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from ceclcnn.errors import CeclcnnError, listed, located, shown
from ceclcnn.progress import log
from ceclcnn.table_options import LabelledOptions, TrainingOptions
from ceclcnn.tables.batches import file_name, read_roles
from ceclcnn.tables.cells import strings
from ceclcnn.tables.columns import SPLIT_NAMES, absent, composed, fold, layouts_of, trimmed
from ceclcnn.tables.several_labels import label_lists, refuse_joined_labels, whole_label


def read_labelled(
    path: Path | str,
    options: LabelledOptions,
    remembered: Any = (),
    known: Sequence[str] = (),
    several: bool = False,
) -> pd.DataFrame:
    """The columns id, text and label, then split (for training) and group if the file has them.

    An id reads "row 7", or is a file's name within a folder. Labels are spelled as those `known`
    to a model. The frame's `attrs` are what a model should remember of the file. If texts have
    several labels, or a model expects `several`, the column labels holds them as tuples.
    """
    is_training, remembered = isinstance(options, TrainingOptions), dict(remembered)
    given = {role: getattr(options, f"{role}_column", [""]) for role in ("split", "group")}
    named = [role for role, names in given.items() if names and any(names)]
    layouts = layouts_of(options, ["text", "label", *named], remembered)
    for role, names in layouts[0].roles.items():
        if role not in ("text", "label") and len(names) > 1:
            raise CeclcnnError(f"--{role}-column takes just one of {listed(names)}")
        if role == "label" and len(absent(layouts[0].roles["text"], names)) < len(names):
            raise CeclcnnError(f"{listed(names)} cannot be both the text and the label")
    usual = {r: [r] if is_training else remembered.get(f"{r}_column", []) for r in given}
    more = {r: n for r, n in usual.items() if not given[r] and any(absent(layouts[0].names, n))}
    layouts = [each._replace(roles=each.roles | more, optional=[*more]) for each in layouts]
    rows, width = read_roles(path, layouts, options)
    separator = options.label_separator
    separator = remembered.get("label_separator") if separator is None else separator
    codes, cells = rows["label"].factorize()
    several = several or len(layouts[0].roles["label"]) > 1
    if (lists := label_lists([*cells], separator, several=several)) is not None:
        rows["label"] = _respelled_lists(lists, known).to_numpy()[codes]
    elif separator is None:
        rows["label"] = cells.map(whole_label)[codes]
    for role in rows.columns.drop(["text", "label"] if lists else "text"):
        rows[role] = _respelled(rows[role], known if role == "label" else ())
    places = strings(rows.index.to_series()).to_pandas().set_axis(rows.index)
    rows["id"] = "row " + places if rows.index.dtype == int else places
    with located(file_name(path)):
        rows = _checked(rows)
        if is_training and not lists:
            if separator is None:
                refuse_joined_labels([*rows["label"].unique()])
            _check_learnable(rows["label"])
    rows.attrs = {"group_column": ["group"]} if "group" in rows and "group" in more else {}
    if options.no_header:  # a file to be predicted may lack a label that came last
        rows.attrs["widths"] = [width, width - (str(width) in layouts[0].roles["label"])]
    rows = rows.filter(["id", "text", "label", "split", "group"])
    return rows.rename(columns={"label": "labels"}) if lists else rows


def _respelled_lists(lists: list[list[str]], known: Sequence[str]) -> pd.Series:
    written = pd.Series(sorted({label for labels in lists for label in labels}), dtype=str)
    spelling = dict(zip(written, _respelled(written, known), strict=True))
    return pd.Series([tuple(sorted({spelling[label] for label in each} - {""})) for each in lists])


def _respelled(labels: pd.Series, known: Sequence[str]) -> pd.Index:
    """One spelling for each label: a model's own, or else the shortest that was written."""
    codes, written = labels.factorize()
    spellings = [*sorted(map(trimmed, written), key=len, reverse=True), *known, ""]
    chosen = {composed(spelling): spelling for spelling in spellings}
    return written.map(lambda label: label if label in known else chosen[composed(label)])[codes]


def _checked(rows: pd.DataFrame) -> pd.DataFrame:
    rows = rows[rows["label"].astype(bool) | (rows["text"].str.strip() != "")].reset_index(
        drop=True
    )
    if rows.empty:
        raise CeclcnnError("there are no rows of data")
    unlabelled = rows[rows["label"] == ""]
    if count := len(unlabelled):
        first, more = unlabelled.iloc[0], f", nor have {count - 1:,} more" * (count > 1)
        cause = f"{first['id']} ({shown(first['text'])}) has no label{more}"
        raise CeclcnnError(f"{cause}; give every text a label, or remove it")
    if "split" not in rows:
        return rows
    splits = rows["split"].map({v: SPLIT_NAMES.get(fold(v)) for v in rows["split"].unique()})
    if splits.isna().any():
        first = rows[splits.isna()].iloc[0]
        cause = f"{first['id']} has the split {shown(first['split'])}; use train, val or test"
        raise CeclcnnError(f"{cause}, or pass --split-column '' if the column means something else")
    return rows.assign(split=splits)


def _check_learnable(labels: pd.Series) -> None:
    classes = list(labels.unique())
    if len(labels) >= 10 and len(classes) > 0.8 * len(labels):
        cause = f"the label has {len(classes):,} values in {len(labels):,} rows, like an id"
        raise CeclcnnError(f"{cause} ({listed(classes[:3])}, …); name the column of the classes")
    folded = pd.Series(classes).map(fold)
    if alike := [classes[at] for at in folded[folded.duplicated(keep=False)].sort_values().index]:
        log.warning("the labels %s look alike but are separate classes", listed(alike))
