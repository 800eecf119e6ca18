"""Aozora Bunko's official catalogue: who is meant by a name, and which works are theirs to use."""

import difflib
import io
import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass

import pandas as pd

from ceclcnn.errors import CeclcnnError
from ceclcnn.sources.archives import members
from ceclcnn.sources.download import fetch
from ceclcnn.text import normalise

CATALOGUE_URL = "https://www.aozora.gr.jp/index_pages/list_person_all_extended_utf8.zip"
CATALOGUE_MAX_AGE = 7 * 24 * 3600

# The catalogue has one row for each person's part in each work.
COLUMNS = {
    "作品ID": "work",
    "作品名": "title",
    "ソート用読み": "title_reading",
    "文字遣い種別": "orthography",
    "作品著作権フラグ": "work_copyright",
    "人物ID": "person",
    "姓": "family",
    "名": "given",
    "姓読み": "family_reading",
    "名読み": "given_reading",
    "姓ローマ字": "family_roman",
    "名ローマ字": "given_roman",
    "役割フラグ": "role",
    "生年月日": "born",
    "没年月日": "died",
    "人物著作権フラグ": "person_copyright",
    "テキストファイルURL": "path",
    "テキストファイル符号化方式": "encoding",
}
_OWN_ZIP = r"https?://www\.aozora\.gr\.jp/.+\.zip"
# Old forms that are common in writers' names, each followed by the form it is folded to.
_OLD_FORMS = (
    "鷗鴎 龍竜 澤沢 國国 廣広 邊辺 邉辺 齋斎 齊斉 嶋島 﨑崎 髙高 濱浜 瀧滝 眞真 實実 壽寿 "
    "榮栄 惠恵 德徳 與与 萬万 藏蔵 亂乱 戶戸 條条 圓円 櫻桜 聲声 曉暁 靜静 禮礼 豐豊 黑黒 "
    "橫横 彌弥 巖巌 鐵鉄 將将 淸清 寬寛 龜亀 蟲虫 譽誉 綠緑 內内 冨富 驒騨 啞唖 蟬蝉"
)
_NEW_FORMS = {ord(old): new for old, new in map(tuple, _OLD_FORMS.split())}


@dataclass(frozen=True)
class Author:
    person: str
    name: str
    identity: str
    """Equal for all the pen names of one person."""


def read_catalogue() -> pd.DataFrame:
    archive = fetch(CATALOGUE_URL, max_age=CATALOGUE_MAX_AGE)
    content = next((data for name, data in members(archive) if name.endswith(".csv")), b"")
    try:
        table = pd.read_csv(io.BytesIO(content), usecols=list(COLUMNS), dtype=str, na_filter=False)
    except ValueError as error:
        raise CeclcnnError(f"{archive} is not Aozora Bunko's catalogue ({error})") from error
    table = table.rename(columns=COLUMNS)
    # Pen names are listed as separate people, and only their dates show them to be one.
    is_dated = (table["born"].str.len() == 10) & (table["died"].str.len() == 10)
    return table.assign(
        name=table["family"] + table["given"],
        identity=(table["born"] + table["died"]).where(is_dated, table["person"]),
    )


def find_author(catalogue: pd.DataFrame, wanted: str | int) -> Author:
    """By id, or by name in kanji, kana or Latin letters, in either order."""
    spellings: dict[str, set[Author]] = {}
    for row in catalogue.drop_duplicates("person").itertuples():
        author = Author(row.person, row.name, row.identity)
        for family, given in (
            (row.person.lstrip("0"), ""),
            (row.family, row.given),
            (row.family_reading, row.given_reading),
            (row.family_roman, row.given_roman),
        ):
            for spelling in (family + given, given + family):
                spellings.setdefault(fold(spelling), set()).add(author)
    spellings.pop("", None)
    key = fold(str(wanted)).lstrip("0")
    found = spellings.get(key, set())
    if len(found) == 1:
        return found.pop()
    if found:
        raise CeclcnnError(f"{wanted!r} is ambiguous; give the id of one of {_listed(found)}")
    if key.isdecimal():
        raise CeclcnnError(f"Aozora Bunko has no person with the id {wanted}")
    close = difflib.get_close_matches(key, list(spellings), n=3)
    close += sorted((name for name in spellings if key and name.startswith(key)), key=len)[:5]
    similar = {author for spelling in close for author in spellings[spelling]}
    advice = f"did you mean {_listed(similar)}?" if similar else "give a name or a person's id"
    raise CeclcnnError(f"Aozora Bunko has no author {wanted!r}; {advice}")


def usable_works(
    catalogue: pd.DataFrame, author: Author, orthographies: Collection[str]
) -> pd.DataFrame:
    """Works out of copyright that `author` wrote alone, and that the library itself hosts."""
    wrote = catalogue["role"] == "著者"
    protected = (catalogue["work_copyright"] != "なし") | (catalogue["person_copyright"] != "なし")
    by_another = wrote & (catalogue["identity"] != author.identity)
    works = catalogue[
        wrote
        & (catalogue["person"] == author.person)
        & ~catalogue["work"].isin(catalogue.loc[protected | by_another, "work"])
        & catalogue["orthography"].isin(orthographies)
        & catalogue["path"].str.fullmatch(_OWN_ZIP)
        & (catalogue["encoding"] == "ShiftJIS")
    ]
    return works.drop_duplicates("work").sort_values("work")


def fold(name: str) -> str:
    """A spelling without spaces, punctuation, case, macrons or old forms of kanji."""
    letters = unicodedata.normalize("NFD", normalise(name).casefold().translate(_NEW_FORMS))
    return re.sub(r"\W", "", unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", letters)))


def _listed(authors: Collection[Author]) -> str:
    return ", ".join(sorted(f"{author.name} ({int(author.person)})" for author in authors))
