"""The corpus table that every source ends in.

Its columns are id, text, label and split, all strings; the numbers twin and unit, which say what
rows belong together; and weight, if the rows were given weights. Where a text may have several
labels, the column labels holds their lists, and label is only those joined, to be shown.
"""

from abc import abstractmethod
from pathlib import Path

import pandas as pd
from pydantic import BaseModel, ConfigDict, NonNegativeInt

from ceclcnn.errors import CeclcnnError
from ceclcnn.limits import MAX_CLASSES
from ceclcnn.outputs import replacing
from ceclcnn.progress import log
from ceclcnn.sources.splits import draw_splits, find_units, why_none_is_held_out
from ceclcnn.text import normalise
from ceclcnn.twins import twin_keys

SPLITS = ("train", "val", "test")
VALIDATION_SHARE = 0.1
TEST_SHARE = 0.2


class Source(BaseModel):
    """A block under `datasets:` in params.yaml. Subclasses add `source: Literal[...]`."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    split_seed: NonNegativeInt = 0
    gradcam_work: str | None = None
    """The id, or a part of the id, of the text that the report explains first."""

    @abstractmethod
    def rows(self) -> pd.DataFrame:
        """Strings in the columns id, text and label, and perhaps split and group.

        For several labels a text, a column labels of lists takes the place of label.
        """

    def corpus(self) -> pd.DataFrame:
        return build_corpus(self.rows(), seed=self.split_seed)


def build_corpus(rows: pd.DataFrame, *, seed: int, test_share: float = TEST_SHARE) -> pd.DataFrame:
    """Normalise `rows` and give each a split.

    A given split column is kept, and validation rows are drawn from train when it names none.
    """
    rows = learnable(rows)
    if "split" not in rows:
        shares = {"test": test_share, "val": VALIDATION_SHARE}
        rows["split"], in_large_units = draw_splits(rows, shares, seed)
        if test_share:
            _warn_of_unscored_rows(rows, large=rows[in_large_units])
    else:
        _check_some_row_is_trained(rows["split"])
        rows = _without_leaks(rows)
        _check_groups_are_whole(rows)
        _check_every_label_is_trained(rows)
        rows = with_validation(rows, seed=seed)
    sizes = ", ".join(f"{(rows['split'] == split).sum():,} {split}" for split in SPLITS)
    log.info("%d classes; rows: %s", len(labels_in(rows)), sizes)
    strings = ["id", "text", "label", "split"]
    others = [name for name in ("twin", "unit", "weight", "labels") if name in rows]
    return rows[strings + others].astype(dict.fromkeys(strings, str)).reset_index(drop=True)


def normalised(rows: pd.DataFrame) -> pd.DataFrame:
    """`rows` with normalised texts, and the columns twin and unit."""
    texts = [normalise(text) for text in rows["text"]]
    rows = rows.assign(text=texts, twin=twin_keys(texts))
    if "labels" in rows:
        rows["label"] = rows["labels"].map(", ".join)
    return rows.assign(unit=find_units(rows))


def learnable(rows: pd.DataFrame) -> pd.DataFrame:
    """The normalised rows that have text, if a model can be trained on them."""
    if rows.empty:
        raise CeclcnnError("there are no rows with text")
    rows = normalised(rows)
    rows = _dropping(rows, rows["text"].astype(str).str.strip() == "", "have no text")
    _check_labels(rows)
    return rows


def labels_in(rows: pd.DataFrame) -> list[str]:
    labels = rows["labels"].explode().dropna() if "labels" in rows else rows["label"]
    return sorted(labels.unique())


def with_validation(rows: pd.DataFrame, *, seed: int) -> pd.DataFrame:
    """If no row is in the val split, a tenth of the train split goes there."""
    rows, train = rows.copy(), rows["split"] == "train"
    if not (rows["split"] == "val").any():
        rows.loc[train, "split"], _ = draw_splits(rows[train], {"val": VALIDATION_SHARE}, seed)
    return rows


def write_corpus(corpus: pd.DataFrame, path: Path) -> None:
    with replacing(path) as scratch:
        corpus.to_parquet(scratch, index=False, compression="zstd")


def read_corpus(path: Path) -> pd.DataFrame:
    return pd.read_parquet(path)


def _dropping(rows: pd.DataFrame, unwanted: "pd.Series[bool]", reason: str) -> pd.DataFrame:
    if unwanted.any():
        log.warning("left out %d rows that %s", unwanted.sum(), reason)
    return rows[~unwanted].reset_index(drop=True)


def _warn_of_unscored_rows(rows: pd.DataFrame, *, large: pd.DataFrame) -> None:
    if not (rows["split"] == "test").any():
        log.warning("no row can be held out for the test split: %s", why_none_is_held_out(rows))
    elif len(large):
        log.warning(
            "%d rows (%.0f%%) repeat one text or are in one large group, so they are learnt and "
            "not scored; the first is %s",
            len(large), 100 * len(large) / len(rows), large["id"].iloc[0],
        )  # fmt: skip


def _check_labels(rows: pd.DataFrame) -> None:
    labels, classes = rows["label"], len(labels_in(rows))
    if rows.empty:
        raise CeclcnnError("there are no rows with text")
    if labels.nunique() == 1:
        raise CeclcnnError(
            f"every row has the label {labels.iloc[0]!r}; training needs at least two classes"
        )
    if classes > MAX_CLASSES:
        raise CeclcnnError(f"there are {classes:,} classes and the limit is {MAX_CLASSES:,}")


def _check_some_row_is_trained(splits: "pd.Series[str]") -> None:
    if not (splits == "train").any():
        raise CeclcnnError(
            f"no row is in the train split, only in {' and '.join(splits.unique())}; to ignore the "
            "split column and have a split drawn, give --split-column ''"
        )


def _check_every_label_is_trained(rows: pd.DataFrame) -> None:
    if "labels" in rows:
        rows = rows.assign(label=rows["labels"]).explode("label").dropna(subset="label")
    untrained = rows[~rows["label"].isin(rows.loc[rows["split"] == "train", "label"].unique())]
    if len(untrained):
        row = untrained.iloc[0]
        raise CeclcnnError(
            f"{row['id']}, in the {row['split']} split, has the label {row['label']!r}, which no "
            "train row has; move some of that class to train"
        )


def _check_groups_are_whole(rows: pd.DataFrame) -> None:
    if "group" in rows:
        splits = rows[rows["group"] != ""].groupby("group")["split"].nunique()
        if (splits > 1).any():
            raise CeclcnnError(
                f"the group {splits.idxmax()!r} has rows in several splits, which would flatter "
                'the score; mend the split column, or ignore either column by naming it ""'
            )


def _without_leaks(rows: pd.DataFrame) -> pd.DataFrame:
    """A text in several given splits stays in the latest, so that test data is kept as given."""
    rank = rows["split"].map({split: rank for rank, split in enumerate(SPLITS)})
    latest = rank.groupby(rows["text"].str.replace(r"\s+", "", regex=True)).transform("max")
    # A class that is nothing but a stock answer has no other rows to be learnt from.
    has_others = rows["label"].isin(rows.loc[latest == 0, "label"])
    return _dropping(
        rows, (rank < latest) & has_others, "repeat a text of a later split (train, val, test)"
    )
