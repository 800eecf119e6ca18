"""A user's file read whole, and as corpus rows, with mistakes that would spoil a model refused."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from ceclcnn.errors import CeclcnnError, listed, located, shown
from ceclcnn.progress import log
from ceclcnn.table_options import LabelledOptions, TextOptions, TrainingOptions
from ceclcnn.tables.batches import file_name, read_batches
from ceclcnn.tables.columns import SPLIT_NAMES, Layout, absent, composed, fold, layouts_of, trimmed
from ceclcnn.tables.several_labels import label_lists, refuse_joined_labels


def read_table(path: Path | str, *, required: Any, optional: Any = (), **how: Any) -> pd.DataFrame:
    """The required columns, and those of `optional` that exist, under the names asked for."""
    layout = Layout({name: [name] for name in [*required, *optional]}, optional=optional)
    return _read_roles(path, [layout], TextOptions(**how))[0]


def read_labelled(path: Path | str, options: LabelledOptions, model: Any = None) -> pd.DataFrame:
    """The columns id, text and label, then split (for training) and group if the file has them.

    An id reads "row 7", or is a file's name within a folder. The frame's `attrs` are what a model
    should remember of the file, and a `model` that does so gives the columns and the labels'
    spelling. If texts have several labels, the column labels holds them as tuples.
    """
    remembered, known = (model.provenance.columns, model.labels) if model else ({}, ())
    is_training = isinstance(options, TrainingOptions)
    given = {role: getattr(options, f"{role}_column", [""]) for role in ("split", "group")}
    named = [role for role, names in given.items() if names and any(names)]
    layouts = layouts_of(options, ["text", "label", *named], remembered)
    roles = layouts[0].roles
    if repeated := [role for role in named if len(roles[role]) > 1]:
        raise CeclcnnError(f"--{repeated[0]}-column takes just one of {listed(roles[repeated[0]])}")
    if len(absent(roles["text"], roles["label"])) < len(roles["label"]):
        raise CeclcnnError(f"{listed(roles['label'])} cannot be both the text and the label")
    usual = {r: [r] if is_training else remembered.get(f"{r}_column", []) for r in given}
    more = {r: n for r, n in usual.items() if not given[r] and any(absent(layouts[0].names, n))}
    layouts = [each._replace(roles=each.roles | more, optional=[*more]) for each in layouts]
    rows, width = _read_roles(path, layouts, options)
    separator = options.label_separator
    separator = remembered.get("label_separator") if separator is None else separator
    several = len(roles["label"]) > 1 or bool(model and model.several_labels)
    lists, several = label_lists(cells := [*rows["label"].unique()], separator, several=several)
    spelling = _spellings((label for each in lists for label in each), known)
    labels = (sorted({spelling[label] for label in each} - {""}) for each in lists)
    chosen = dict(zip(cells, map(tuple if several else "".join, labels), strict=True))
    rows["label"] = rows["label"].map(chosen)
    for role in rows.columns.drop(["text", "label"]):
        rows[role] = rows[role].map(_spellings(rows[role].unique(), ()))
    rows["id"] = [f"row {at}" if isinstance(at, int) else at for at in rows.index]
    with located(file_name(path)):
        if is_training and not several and separator is None:
            # First, since an empty cell is no mistake if the others are lists of labels.
            refuse_joined_labels(list(filter(None, rows["label"].unique())))
        rows = _checked(rows).reset_index(drop=True)
        if is_training and not several:
            _check_learnable(rows["label"])
    rows = rows.filter(["id", "text", "label", "split", "group"])
    roles |= {role: names for role, names in more.items() if role in rows}
    rows.attrs = {f"{role}_column": [*names] for role, names in roles.items() if role != "split"}
    rows.attrs |= {} if separator is None else {"label_separator": separator}
    rows.attrs["no_header"] = options.no_header
    if options.no_header:  # a file to be predicted may lack a label that came last
        rows.attrs["widths"] = [width, width - (str(width) in roles["label"])]
    return rows.rename(columns={"label": "labels"}) if several else rows


def _read_roles(path: Path | str, layouts: list[Layout], options: TextOptions) -> tuple[Any, int]:
    """A frame with a column a role, less empty rows and repeated headers; and the file's width."""
    parts = []
    for batch in read_batches(path, layouts, options):
        part = pd.DataFrame(batch.wanted, batch.rows.numbers, dtype=str)
        parts.append(part[sum(column.str.strip() != "" for _, column in part.items()) > 0])
    table, layout = pd.concat(parts).fillna(""), batch.layout
    # Joining files with `cat` repeats the header, which would otherwise become a class.
    repeats = table if len(layout.roles) > 1 and layout.header and not options.header else table[:0]
    for role, names in reversed(layout.roles.items()):
        values, name = repeats[role], fold("\n".join(names))
        repeats = repeats[values.isin([value for value in values.unique() if fold(value) == name])]
    if len(repeats):
        log.warning("%s: left out %d repeat(s) of the header", file_name(path), len(repeats))
    return table.drop(repeats.index), len(batch.rows.names)


def _spellings(labels: Iterable[str], known: Sequence[str]) -> dict[str, str]:
    """One spelling for each label: a model's own, or else the shortest that was written."""
    written = list(dict.fromkeys(labels))
    spellings = [*sorted(map(trimmed, written), key=len, reverse=True), *known, ""]
    chosen = {composed(spelling): spelling for spelling in spellings}
    return {label: label if label in known else chosen[composed(label)] for label in written}


def _checked(rows: pd.DataFrame) -> pd.DataFrame:
    rows = rows[rows["label"].astype(bool) | (rows["text"].str.strip() != "")]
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
