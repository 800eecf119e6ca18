"""Which rows are held out together, and which split or fold each goes to.

- A unit is a set of rows that is never parted: a group, twin texts, or groups that share a text.
- Units stand in an order that depends on their content and the seed alone. Each class gives its
  first units to test and its next to validation, so rows added later move few others.
- A unit far larger than the rest, such as a stock answer, is always learnt from. It will recur in
  new data, and held out it would decide the score alone.
"""

import numpy as np
import pandas as pd

from ceclcnn.twins import stable_hashes

# A class with fewer units than this cannot spare one for the split.
_FEWEST_UNITS = {"test": 3, "val": 5}
_LARGEST_SHARE_OF_CLASS = 0.1
_LARGEST_SHARE_LINKED = 0.01
_PURITY = 0.8
_MIXED = -1
ALWAYS_LEARNT = -1
"""The fold of rows that are never held out."""


def find_units(rows: pd.DataFrame) -> np.ndarray:
    """A number for each row's unit, from the columns text and twin, and group if there is one."""
    twins = rows["twin"].to_numpy()
    if "group" not in rows:
        return twins
    units = np.where(rows["group"] == "", twins, stable_hashes("group " + rows["group"]))
    members = pd.DataFrame({"twin": twins, "unit": units, "length": rows["text"].str.len()})
    members = members.drop_duplicates(["twin", "unit"])
    # A long text in two groups is surely a copy, and a short one may be a common answer.
    shared = members[members.duplicated("twin", keep=False)]
    shared = shared.sort_values(["length", "twin"], ascending=False)
    sizes = pd.Series(units).value_counts()
    # Without a bound, stock answers would chain most groups into one.
    largest = max(
        2 * sizes[units[rows["group"] != ""]].to_numpy().max(initial=1),
        _LARGEST_SHARE_LINKED * len(rows),
    )
    size_of, parent = sizes.to_dict(), dict[int, int]()

    def root(unit: int) -> int:
        while unit in parent:
            parent[unit] = parent.get(parent[unit], parent[unit])
            unit = parent[unit]
        return unit

    for linked in shared.groupby("twin", sort=False)["unit"].agg(list):
        first, *others = sorted(set(map(root, linked)))
        if (size := sum(size_of[unit] for unit in (first, *others))) <= largest:
            size_of[first] = size
            parent |= dict.fromkeys(others, first)
    distinct, inverse = np.unique(units, return_inverse=True)
    return np.array(list(map(root, distinct.tolist())), dtype=np.int64)[inverse]


def draw_splits(
    rows: pd.DataFrame, shares: dict[str, float], seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """Each row's split, and whether its unit is too large ever to be held out.

    `shares` are those of "test" and "val"; the rest is "train".
    """
    units, unit_of, labels = _ordered_units(rows, seed)
    split = np.full(len(units), "train", dtype=object)
    for _, stratum in units.groupby("stratum"):
        free = stratum.loc[stratum["free"], "rows"]
        middles = ((free.cumsum() - free / 2) / free.sum()).to_numpy()
        first, reach = 0, 0.0
        for name, share in shares.items():
            if share and len(stratum) >= _FEWEST_UNITS[name]:
                reach += share
                stop = max(first + 1, int(np.searchsorted(middles, reach)))
                split[free.index[first:stop]], first = name, stop
    # A class that only stands in mixed units may have been dealt away with them.
    for label in np.setdiff1d(labels, labels[split[unit_of] == "train"]):
        split[unit_of[labels == label].max()] = "train"
    return split[unit_of], ~units["free"].to_numpy()[unit_of]


def draw_folds(rows: pd.DataFrame, count: int, seed: int) -> np.ndarray:
    """Each row's fold, such that the rows outside any one fold have every class."""
    units, unit_of, labels = _ordered_units(rows, seed)
    fold = np.full(len(units), ALWAYS_LEARNT)
    free = units[units["free"]].sort_values("stratum", kind="stable").index
    fold[free] = np.arange(len(free)) % count
    folds_of_class = pd.Series(fold[unit_of]).groupby(labels).nunique()
    for label in folds_of_class.index[folds_of_class == 1]:
        fold[unit_of[labels == label].max()] = ALWAYS_LEARNT
    return fold[unit_of]


def scorable(rows: pd.DataFrame, held_out: np.ndarray) -> np.ndarray:
    """The `held_out` rows, less those that a twin in another group gives away, if any are left."""
    learnt = rows[~held_out]
    parted = rows["twin"].isin(learnt["twin"]) & ~rows["unit"].isin(learnt["unit"])
    fair = held_out & ~parted.to_numpy()
    return fair if fair.any() else held_out


def why_none_is_held_out(rows: pd.DataFrame) -> str:
    units, twins = rows["unit"].nunique(), rows["twin"].nunique()
    if units < twins:
        return f"the rows are in only {units} groups; ignore those with --group-column ''"
    if twins < rows["text"].nunique():
        return (
            f"apart from spaces, punctuation and digits there are only {twins} different texts; "
            "to score on such twins all the same, add a split column"
        )
    return f"no class has {_FEWEST_UNITS['test']} different texts"


def _ordered_units(rows: pd.DataFrame, seed: int) -> tuple[pd.DataFrame, np.ndarray, np.ndarray]:
    """The units in the seed's order; each row's place among them; each row's class number."""
    unit_of = np.unique(_scrambled(rows["unit"].to_numpy(), seed), return_inverse=True)[1]
    labels = pd.factorize(_rarest_labels(rows) if "labels" in rows else rows["label"], sort=True)[0]
    sizes = np.bincount(unit_of)
    pairs = pd.DataFrame({"unit": unit_of, "label": labels}).groupby(["unit", "label"]).size()
    commonest = pairs.sort_values(ascending=False, kind="stable").reset_index(name="rows")
    commonest = commonest.drop_duplicates("unit").sort_values("unit")
    # Groups with many labels, as respondents have, are dealt as one pile.
    is_group = rows["twin"].groupby(unit_of).nunique().to_numpy() > 1
    mixed = is_group & (commonest["rows"].to_numpy() < _PURITY * sizes)
    units = pd.DataFrame({"rows": sizes, "stratum": np.where(mixed, _MIXED, commonest["label"])})
    of_stratum = units.groupby("stratum")["rows"].transform
    largest = np.maximum(_LARGEST_SHARE_OF_CLASS * of_stratum("sum"), 2 * of_stratum("median"))
    return units.assign(free=sizes <= largest), unit_of, labels


def _rarest_labels(rows: pd.DataFrame) -> pd.Series:
    """A row with several labels is dealt with the one that has the fewest rows to spare."""
    counts = rows["labels"].explode().value_counts().to_dict()
    return rows["labels"].map(lambda own: min(own, key=lambda x: (counts[x], x), default=""))


def _scrambled(keys: np.ndarray, seed: int) -> np.ndarray:
    """One to one, and unrelated from seed to seed: the output function of SplitMix64."""
    mixed = keys.view(np.uint64) ^ np.random.SeedSequence(seed).generate_state(1, np.uint64)
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB):
        mixed = (mixed ^ mixed >> np.uint64(shift)) * np.uint64(factor)
    return mixed ^ mixed >> np.uint64(31)
