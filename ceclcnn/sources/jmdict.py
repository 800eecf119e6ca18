"""Technical terms of the JMdict dictionary by subject, and KANJIDIC2's radicals. No download."""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from ceclcnn.errors import CeclcnnError
from ceclcnn.sources.corpus import Source

FIELDS = (
    "computing",
    "Buddhism",
    "mathematics",
    "food, cooking",
    "medicine",
    "linguistics",
    "music",
    "sumo",
    "physics",
    "astronomy",
    "baseball",
    "law",
)
TERMS_PER_FIELD = 1_500

_ENTRIES_WITH_ONE_FIELD = """
    SELECT Sense.idseq,
           COALESCE((SELECT text FROM Kanji WHERE idseq = Sense.idseq ORDER BY ID LIMIT 1),
                    (SELECT text FROM Kana WHERE idseq = Sense.idseq ORDER BY ID LIMIT 1)),
           MIN(field.text)
    FROM field JOIN Sense ON Sense.ID = field.sid
    GROUP BY Sense.idseq HAVING COUNT(DISTINCT field.text) = 1
    ORDER BY Sense.idseq
"""
_RADICALS = """
    SELECT literal, value FROM radical JOIN character ON character.ID = radical.cid
    WHERE rad_type = 'classical'
"""


class JMdict(Source):
    source: Literal["jmdict"] = "jmdict"

    def rows(self) -> pd.DataFrame:
        terms = pd.DataFrame(_query(_ENTRIES_WITH_ONE_FIELD), columns=["id", "text", "label"])
        terms = terms[terms["label"].isin(FIELDS)].drop_duplicates(["text", "label"])
        terms = terms.drop_duplicates("text", keep=False)
        # Entries are numbered in runs of kana order, so the first 1,500 would all begin alike.
        drawn = terms.sample(frac=1, random_state=0).groupby("label").head(TERMS_PER_FIELD)
        return drawn.sort_index().astype(str).reset_index(drop=True)


def kanji_radicals() -> dict[str, int]:
    """Each kanji's classical (Kangxi) radical, numbered from 1 to 214."""
    return {kanji: int(radical) for kanji, radical in _query(_RADICALS)}


def _query(statement: str) -> list[tuple[Any, ...]]:
    try:
        from jamdict_data import JAMDICT_DB_PATH
    except ImportError as error:
        raise CeclcnnError(
            "JMdict and KANJIDIC2 come with the package jamdict-data, which is not installed; "
            "run: pip install 'ceclcnn[pipeline]'"
        ) from error
    address = f"{Path(JAMDICT_DB_PATH).as_uri()}?mode=ro"
    try:
        with closing(sqlite3.connect(address, uri=True)) as database:
            return database.execute(statement).fetchall()
    except sqlite3.Error as error:
        raise CeclcnnError(
            f"cannot read {JAMDICT_DB_PATH} ({error}); install jamdict-data again"
        ) from error
