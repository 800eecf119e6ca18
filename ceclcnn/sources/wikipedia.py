"""Published sets of Wikipedia titles, each pinned to a commit."""

from typing import Literal

import pandas as pd
from pydantic import ConfigDict, Field

from ceclcnn.errors import CeclcnnError
from ceclcnn.sources.corpus import SPLITS, Source
from ceclcnn.sources.download import fetch

LIU_FOLDER = (
    "https://raw.githubusercontent.com/frederick0329/Learning-Character-Level/"
    "57e90e1fa7f026025f4af8b120d0b714326ce5b7/data/"
)
LIU_CLASSES = (
    "Geography",
    "Sports",
    "Arts",
    "Military",
    "Economics",
    "Transportation",
    "Medicine",
    "Education",
    "Food",
    "Religion",
    "Agriculture",
    "Electronics",
)
# The Japanese files and the Chinese training file are pinned by the commit alone.
LIU_SHA256 = {
    "ko_train": "4b7d0ab340b3bf0fe93293b5a2643f271af0cbe019dc8e2252c3dfa07876bef9",
    "ko_val": "c30c955db923810b9a523e3d5550bd4f9f470e4c4cf696ae6e1518810e40b31b",
    "ko_test": "06f61f66fad4db8a962624080887e08fb9128e5bc3ad4ee307051225476a4037",
    "zh_traditional_val": "60a4f9ed1c3029722eead5ae98a84710ccc7724cbffd0fd4ed678322b20e1ea4",
    "zh_traditional_test": "3249ecb0417d1c04be289c8efe5dedc53be44d579664ffa58e431493dde0a645",
}
SMALL_VALIDATION_ROWS = 10_000

KYOTO_URL = (
    "https://raw.githubusercontent.com/venali/BilingualCorpus/"
    "e5fcb65f2101efa7ab05ade551d97f6c5af6db7b/wiki_corpus_2.01/Wiki_Corpus_List_2.01.csv"
)
KYOTO_SHA256 = "504d27d90959e91993b2f1606297b2ad5b12440a521df0252467daf45aa7a537"


class LiuTitles(Source):
    """Liu et al. 2017, Learning Character-level Compositionality with Visual Features."""

    model_config = ConfigDict(serialize_by_alias=True)

    source: Literal["liu-titles"] = "liu-titles"
    # `corpus` is the key in params.yaml; on the class that name is taken by a method.
    corpus_name: Literal["ja", "zh", "zh-small", "ko"] = Field(alias="corpus")

    def rows(self) -> pd.DataFrame:
        if self.corpus_name == "zh-small":
            train = _liu_file("zh_traditional_val")
            parts = [
                train[:-SMALL_VALIDATION_ROWS],
                train[-SMALL_VALIDATION_ROWS:],
                _liu_file("zh_traditional_test"),
            ]
        else:
            prefix = "zh_traditional" if self.corpus_name == "zh" else self.corpus_name
            parts = [_liu_file(f"{prefix}_{split}") for split in SPLITS]
        return pd.concat(
            [part.assign(split=split) for part, split in zip(parts, SPLITS, strict=True)],
            ignore_index=True,
        )


class KyotoTitles(Source):
    """The titles of NICT's Japanese-English Bilingual Corpus of Wikipedia's Kyoto Articles."""

    source: Literal["kyoto-titles"] = "kyoto-titles"

    def rows(self) -> pd.DataFrame:
        names = {"Wikipedia ID": "id", "Title": "text", "Category": "label"}
        table = pd.read_csv(fetch(KYOTO_URL, sha256=KYOTO_SHA256), dtype=str, na_filter=False)
        return table[list(names)].rename(columns=names)


def _liu_file(name: str) -> pd.DataFrame:
    """Lines of label<TAB>title. They are not CSV: a quote or `NA` in a title is just text."""
    url = f"{LIU_FOLDER}{name}.txt"
    path = fetch(url, sha256=LIU_SHA256.get(name))
    classes = {str(number): label for number, label in enumerate(LIU_CLASSES)}
    rows = []
    for number, line in enumerate(path.read_bytes().splitlines(), start=1):
        label, tab, title = line.decode(errors="replace").partition("\t")
        if tab and label in classes:
            rows.append((f"{name}:{number}", title, classes[label]))
        elif line.strip():
            raise CeclcnnError(
                f"line {number} of {path} is not a label from 0 to 11, a tab and a title; "
                f"delete the file, or replace it with {url}"
            )
    return pd.DataFrame(rows, columns=["id", "text", "label"])
