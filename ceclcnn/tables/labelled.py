"""A user's labelled file as corpus rows, with the mistakes that would spoil a model refused."""

from collections import defaultdict
from pathlib import Path

import pandas as pd

from ceclcnn.errors import CeclcnnError
from ceclcnn.progress import log
from ceclcnn.tables.batches import file_name, read_table
from ceclcnn.tables.columns import SPLIT_NAMES, fold, listed, shown

# Labels are taken for ids when, over at least this many rows, more than this share are distinct.
_ID_ROWS = 10
_ID_SHARE = 0.8


def read_labelled(
    path: Path | str,
    *,
    text_column: str = "text",
    label_column: str = "label",
    split_column: str | None = None,
    group_column: str | None = None,
    encoding: str | None = None,
    format: str | None = None,
    for_training: bool = False,
) -> pd.DataFrame:
    """The columns id, text and label, then split and group if the file has them.

    An id reads "row 7", or is the file's name within a folder. Columns named split and group are
    used unless another is named; "" names none. `for_training` also refuses labels that nothing
    can be learned from.
    """
    if fold(text_column) == fold(label_column):
        raise CeclcnnError(f"the column {text_column!r} cannot be both the text and the label")
    chosen = {
        "text": text_column,
        "label": label_column,
        "split": split_column,
        "group": group_column,
    }
    sources = {role: name for role, name in chosen.items() if name or role in ("text", "label")}
    required = [name or "" for name in sources.values()]
    taken = set(map(fold, required))
    defaults = {role: role for role, name in chosen.items() if name is None and role not in taken}
    if Path(path).is_dir():
        defaults["id"] = "file"
    table = read_table(
        path, required=required, optional=list(defaults.values()), encoding=encoding, format=format
    )
    rows = pd.DataFrame({"id": "row " + table.index.astype(str)}, index=table.index)
    for role, name in (sources | defaults).items():
        if name in table:
            rows[role] = table[name] if role in ("id", "text") else table[name].str.strip()
    try:
        rows = _checked(rows, label_column)
        if for_training:
            _check_learnable(rows["label"], label_column)
    except CeclcnnError as error:
        raise CeclcnnError(f"{file_name(path)}: {error}") from None
    return rows[[role for role in ("id", *chosen) if role in rows]]


def _checked(rows: pd.DataFrame, label_column: str) -> pd.DataFrame:
    rows = rows[(rows["label"] != "") | (rows["text"].str.strip() != "")].reset_index(drop=True)
    if rows.empty:
        raise CeclcnnError("there are no rows of data")
    unlabelled = rows[rows["label"] == ""]
    if len(unlabelled):
        others = f", nor have {len(unlabelled) - 1:,} more" if len(unlabelled) > 1 else ""
        first = unlabelled.iloc[0]
        raise CeclcnnError(
            f"{first['id']} ({shown(first['text'])}) has no label in {label_column!r}{others}; "
            "give every text a label, or remove it"
        )
    if "split" not in rows:
        return rows
    splits = rows["split"].map({v: SPLIT_NAMES.get(fold(v)) for v in rows["split"].unique()})
    if splits.isna().any():
        first = rows[splits.isna()].iloc[0]
        raise CeclcnnError(
            f"{first['id']} has the split {shown(first['split'])}; use train, val or test, "
            "or rename the column if it means something else"
        )
    return rows.assign(split=splits)


def _check_learnable(labels: "pd.Series[str]", label_column: str) -> None:
    classes = list(labels.unique())
    if len(classes) == 1:
        raise CeclcnnError(
            f"every row has the label {shown(classes[0])}; training needs at least two classes"
        )
    if len(labels) >= _ID_ROWS and len(classes) > _ID_SHARE * len(labels):
        raise CeclcnnError(
            f"the column {label_column!r} has {len(classes):,} different values in "
            f"{len(labels):,} rows ({listed(classes[:3])}, …), so it looks like an id, not a "
            "label; name the column that holds the classes"
        )
    spellings = defaultdict(list)
    for label in classes:
        spellings[fold(label)].append(label)
    for alike in spellings.values():
        if len(alike) > 1:
            log.warning("the labels %s look alike but are separate classes", listed(alike))
