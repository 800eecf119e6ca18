"""The corpus table that every source ends in: id, text, label and split, all strings."""

from abc import abstractmethod
from pathlib import Path

import numpy as np
import pandas as pd
from pydantic import BaseModel, ConfigDict, NonNegativeInt

from ceclcnn.errors import CeclcnnError
from ceclcnn.limits import MAX_CLASSES
from ceclcnn.outputs import replacing
from ceclcnn.progress import log
from ceclcnn.text import normalise

SPLITS = ("train", "val", "test")
VALIDATION_SHARE = 0.1
TEST_SHARE = 0.2
# A class with fewer texts, or groups, than this cannot spare one for the split.
_FEWEST_UNITS = {"test": 3, "val": 5}


class Source(BaseModel):
    """A block under `datasets:` in params.yaml. Subclasses add `source: Literal[...]`."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    split_seed: NonNegativeInt = 0
    gradcam_work: str | None = None
    """The id, or a part of the id, of the text that the report explains first."""

    @abstractmethod
    def rows(self) -> pd.DataFrame:
        """Strings in the columns id, text and label, and perhaps split and group."""

    def corpus(self) -> pd.DataFrame:
        return build_corpus(self.rows(), seed=self.split_seed)


def build_corpus(rows: pd.DataFrame, *, seed: int, test_share: float = TEST_SHARE) -> pd.DataFrame:
    """Normalise `rows` and give each a split, so that no text stands in two.

    A given split column is kept, and validation rows are drawn from train when it names none.
    Otherwise the split is stratified by label and keeps equal texts, and groups, together.
    """
    rows = rows.assign(text=[normalise(text) for text in rows["text"]])
    rows = _dropping(rows, rows["text"].astype(str).str.strip() == "", "have no text")
    _check_labels(rows["label"])
    if "split" not in rows:
        rows["split"] = _draw_splits(rows, {"test": test_share, "val": VALIDATION_SHARE}, seed)
    else:
        rows = _without_leaks(rows)
        _check_groups_are_whole(rows)
        train = rows["split"] == "train"
        if not (rows["split"] == "val").any():
            rows.loc[train, "split"] = _draw_splits(rows[train], {"val": VALIDATION_SHARE}, seed)
    _check_every_label_is_trained(rows)
    sizes = ", ".join(f"{(rows['split'] == split).sum():,} {split}" for split in SPLITS)
    log.info("%d classes; rows: %s", rows["label"].nunique(), sizes)
    return rows[["id", "text", "label", "split"]].astype(str).reset_index(drop=True)


def write_corpus(corpus: pd.DataFrame, path: Path) -> None:
    with replacing(path) as scratch:
        corpus.to_parquet(scratch, index=False, compression="zstd")


def read_corpus(path: Path) -> pd.DataFrame:
    return pd.read_parquet(path)


def _dropping(rows: pd.DataFrame, unwanted: "pd.Series[bool]", reason: str) -> pd.DataFrame:
    if unwanted.any():
        log.warning("left out %d rows that %s", unwanted.sum(), reason)
    return rows[~unwanted].reset_index(drop=True)


def _check_labels(labels: "pd.Series[str]") -> None:
    classes = labels.nunique()
    if classes == 0:
        raise CeclcnnError("there are no rows with text")
    if classes == 1:
        raise CeclcnnError(
            f"every row has the label {labels.iloc[0]!r}; training needs at least two classes"
        )
    if classes > MAX_CLASSES:
        raise CeclcnnError(f"there are {classes:,} classes and the limit is {MAX_CLASSES:,}")


def _check_every_label_is_trained(rows: pd.DataFrame) -> None:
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
    latest = rank.groupby(rows["text"]).transform("max")
    return _dropping(rows, rank < latest, "repeat a text of a later split (train, val, test)")


def _draw_splits(rows: pd.DataFrame, shares: dict[str, float], seed: int) -> np.ndarray:
    """Deal whole units to the held-out splits until each has its share of every class."""
    units = _units(rows)
    labels = pd.factorize(rows["label"], sort=True)[0]
    unit_rows = np.bincount(units)
    # A unit that mixes labels is dealt with its rarest one, which has the fewest units to spare.
    rarest_first = np.argsort(np.bincount(labels)[labels], kind="stable")
    unit_label = labels[rarest_first][np.unique(units[rarest_first], return_index=True)[1]]
    order = np.random.default_rng(seed).permutation(len(unit_rows))
    unit_split = np.full(len(unit_rows), "train", dtype=object)
    for label in np.unique(unit_label):
        left = order[unit_label[order] == label]
        class_rows, class_units = unit_rows[left].sum(), len(left)
        for split, share in shares.items():
            if share and class_units >= _FEWEST_UNITS[split]:
                dealt = _fill(unit_rows[left], share * class_rows)
                unit_split[left[dealt]], left = split, np.delete(left, dealt)
    # A class that only ever shares units with rarer ones may have been dealt away with them.
    for label in np.setdiff1d(labels, labels[unit_split[units] == "train"]):
        unit_split[units[labels == label][0]] = "train"
    return unit_split[units]


def _fill(sizes: np.ndarray, wanted: float) -> np.ndarray:
    """The first units that add up to about `wanted` rows, or else the smallest one.

    A unit larger than that is passed over: groups that share a stock phrase such as 良い can
    chain into one that holds most of the corpus.
    """
    fitting = np.flatnonzero(sizes <= wanted)
    middles = np.cumsum(sizes[fitting]) - sizes[fitting] / 2
    taken = fitting[middles < wanted][: len(sizes) - 1]
    return taken if len(taken) else np.argsort(sizes, kind="stable")[: min(1, len(sizes) - 1)]


def _units(rows: pd.DataFrame) -> np.ndarray:
    """Number the sets of rows that are linked by an equal text or group."""
    texts = pd.factorize(rows["text"])[0]
    if "group" not in rows:
        return texts
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    groups = pd.factorize(rows["group"].mask(rows["group"] == ""))[0]
    grouped = groups >= 0
    links = (texts[grouped], len(rows) + groups[grouped])
    graph = coo_array((np.ones(grouped.sum()), links), shape=(2 * len(rows), 2 * len(rows)))
    return pd.factorize(connected_components(graph, directed=False)[1][texts])[0]
