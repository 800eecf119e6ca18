"""Published sets of labelled sentences, one a language, each pinned to a commit."""

import csv
from typing import Literal

import pandas as pd

from ceclcnn.sources.corpus import Source
from ceclcnn.sources.download import fetch

JRTE_URL = (
    "https://raw.githubusercontent.com/megagonlabs/jrte-corpus/"
    "fa164496fccfa393cd400cd86b96efeea62d69d2/data/pn.tsv"
)
JRTE_SHA256 = "7c3ab858d2b4e72563718d80bebc5fd75daf59c91993e712be45f2014c664c1f"
JRTE_CLASSES = {"1": "positive", "0": "neutral", "-1": "negative"}

COLD_FOLDER = (
    "https://raw.githubusercontent.com/thu-coai/COLDataset/"
    "a0c55a945497ab58e94aef491180e1cf88ffb864/COLDataset/"
)
COLD_SHA256 = {
    "train": "16ca7955bdcaf90f5d8ac39e51eb3eda15320caa1e730ed45cb5e8ca8cd0d5e8",
    "dev": "28e67a26815aa1852449ba06919e51c07060d146e2bd23101cc0137a0ff94b7c",
    "test": "b06d31481f0d558b6dc8140408938abe8dba8083cd9976b4ba8f5c837fbe78ed",
}
COLD_CLASSES = {"0": "not offensive", "1": "offensive"}

INTENTIONS_FOLDER = (
    "https://raw.githubusercontent.com/warnikchow/3i4k/"
    "cfa90c15f808becafca2d8ef8649b8b71f6bbe71/data/train_val_test/"
)
INTENTIONS_SHA256 = {
    "train_val": "646f450b84992c6df806ea72aa35374db7ec30d7739920b86dfa878e73b69079",
    "test": "d74c5b376c7d231bd4d5a94de855e47b6e70c96abeeaaf75cffbdb8506a87ff2",
}
INTENTIONS = {
    "0": "fragment",
    "1": "statement",
    "2": "question",
    "3": "command",
    "4": "rhetorical question",
    "5": "rhetorical command",
    "6": "intonation-dependent",
}

UNSMILE_FOLDER = (
    "https://raw.githubusercontent.com/smilegate-ai/korean_unsmile_dataset/"
    "569ab5f495e046911898805d3bee92469988dcd9/"
)
UNSMILE_FILES = {
    "train": ("train", "f560a2f624d98f7cd9dc5ec6e5368efb7edd9bfc01cfa963538facfad9fc6001"),
    "test": ("valid", "b391af71ab352eea27cecac0ff059fe2ed72d7c99585c10e86ce77a75bd12e42"),
}

_SPLIT_NAMES = {"train": "train", "train_val": "train", "dev": "val", "test": "test"}


class HotelReviews(Source):
    """The sentiment part of Hayashibe 2020, Japanese Realistic Textual Entailment Corpus."""

    source: Literal["jrte"] = "jrte"

    def rows(self) -> pd.DataFrame:
        table = _tab_separated(JRTE_URL, JRTE_SHA256, ["id", "label", "text", "votes", "split"])
        return _named(table, JRTE_CLASSES)


class OffensiveComments(Source):
    """Deng et al. 2022, COLD: A Benchmark for Chinese Offensive Language Detection."""

    source: Literal["cold"] = "cold"

    def rows(self) -> pd.DataFrame:
        parts = {
            name: pd.read_csv(
                fetch(f"{COLD_FOLDER}{name}.csv", sha256=sha256), dtype=str, na_filter=False
            ).rename(columns={"TEXT": "text"})
            for name, sha256 in COLD_SHA256.items()
        }
        return _named(_joined(parts), COLD_CLASSES)


class Intentions(Source):
    """Cho et al., 3i4K: Intonation-aided intention identification for Korean."""

    source: Literal["3i4k"] = "3i4k"

    def rows(self) -> pd.DataFrame:
        parts = {
            name: _tab_separated(f"{INTENTIONS_FOLDER}fci_{name}.txt", sha256, ["label", "text"])
            for name, sha256 in INTENTIONS_SHA256.items()
        }
        return _named(_joined(parts), INTENTIONS)


class Unsmile(Source):
    """Smilegate AI, Korean UnSmile Dataset: comments, with several kinds of abuse each."""

    source: Literal["unsmile"] = "unsmile"

    def rows(self) -> pd.DataFrame:
        parts = {
            split: pd.read_table(
                fetch(f"{UNSMILE_FOLDER}unsmile_{name}_v1.0.tsv", sha256=sha256), na_filter=False
            )
            for split, (name, sha256) in UNSMILE_FILES.items()
        }
        table = _joined(parts).rename(columns={"문장": "text"})
        marks = table.iloc[:, 1:11].astype(bool)  # an eleventh column is no part of the task
        labels = [tuple(sorted(marks.columns[row])) for row in marks.to_numpy()]
        return table[["id", "text", "split"]].assign(labels=labels)


def _tab_separated(url: str, sha256: str, columns: list[str]) -> pd.DataFrame:
    """These files have no header and no quoting: a quote or `NA` is just text."""
    path = fetch(url, sha256=sha256)
    return pd.read_table(path, names=columns, dtype=str, na_filter=False, quoting=csv.QUOTE_NONE)


def _joined(parts: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """One table from a file a split. A row's id is its file and its number there."""
    return pd.concat(
        [
            part.assign(split=name, id=[f"{name}:{row + 1}" for row in range(len(part))])
            for name, part in parts.items()
        ],
        ignore_index=True,
    )


def _named(table: pd.DataFrame, classes: dict[str, str]) -> pd.DataFrame:
    return table[["id", "text"]].assign(
        label=table["label"].map(classes), split=table["split"].map(_SPLIT_NAMES)
    )
