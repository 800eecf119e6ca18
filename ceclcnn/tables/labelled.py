"""A user's labelled file as corpus rows, with the mistakes that would spoil a model refused."""

from pathlib import Path

import pandas as pd

from ceclcnn.errors import CeclcnnError, listed, located, shown
from ceclcnn.progress import log
from ceclcnn.table_options import LabelledOptions, TrainingOptions
from ceclcnn.tables.batches import file_name, read_roles
from ceclcnn.tables.cells import strings
from ceclcnn.tables.columns import SPLIT_NAMES, absent, fold, layouts_of, trimmed

# Labels are taken for ids when, over at least this many rows, more than this share are distinct.
_ID_ROWS = 10
_ID_SHARE = 0.8


def read_labelled(
    path: Path | str, options: LabelledOptions, remembered: LabelledOptions | None = None
) -> pd.DataFrame:
    """The columns id, text and label, then split (for training) and group if the file has them.

    An id reads "row 7", or is a file's name within a folder.
    """
    given = {role: getattr(options, f"{role}_column", [""]) for role in ("split", "group")}
    named = [role for role, names in given.items() if names and any(names)]
    layouts = layouts_of(options, ["text", "label", *named], remembered)
    for role, names in layouts[0].roles.items():
        if role != "text" and len(names) > 1:
            raise CeclcnnError(f"--{role}-column takes just one of {listed(names)}")
        if role == "label" and not absent(layouts[0].roles["text"], names):
            raise CeclcnnError(f"{listed(names)} cannot be both the text and the label")
    optional = absent(layouts[0].names, [role for role, names in given.items() if not names])
    rows = read_roles(path, layouts, optional, options)
    for role in rows.columns.drop("text"):
        codes, values = rows[role].factorize()
        rows[role] = values.map(trimmed)[codes]
    places = strings(rows.index.to_series()).to_pandas().set_axis(rows.index)
    rows["id"] = "row " + places if rows.index.dtype == int else places
    with located(file_name(path)):
        rows = _checked(rows)
        if isinstance(options, TrainingOptions):
            _check_learnable(rows["label"])
    return rows.filter(["id", "text", "label", "split", "group"])


def _checked(rows: pd.DataFrame) -> pd.DataFrame:
    rows = rows[(rows["label"] != "") | (rows["text"].str.strip() != "")].reset_index(drop=True)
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
        raise CeclcnnError(
            f"{first['id']} has the split {shown(first['split'])}; use train, val or test, "
            "or pass --split-column '' if the column means something else"
        )
    return rows.assign(split=splits)


def _check_learnable(labels: pd.Series) -> None:
    classes = list(labels.unique())
    if len(classes) == 1:
        raise CeclcnnError(
            f"every row has the label {shown(classes[0])}; training needs at least two classes"
        )
    if len(labels) >= _ID_ROWS and len(classes) > _ID_SHARE * len(labels):
        raise CeclcnnError(
            f"the label has {len(classes):,} values in {len(labels):,} rows ({listed(classes[:3])}"
            ", …), so it looks like an id; name the column that holds the classes"
        )
    folded = pd.Series(classes).map(fold)
    if alike := [classes[at] for at in folded[folded.duplicated(keep=False)].sort_values().index]:
        log.warning("the labels %s look alike but are separate classes", listed(alike))
