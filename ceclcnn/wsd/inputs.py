"""The files that a user gives: instances as a table or as Senseval XML, and the thesaurus."""

import csv
import re
from pathlib import Path

from ceclcnn.errors import CeclcnnError
from ceclcnn.tables.labelled import read_table
from ceclcnn.text import normalise
from ceclcnn.wsd.features import Thesaurus
from ceclcnn.wsd.instances import Instance, check_instances
from ceclcnn.wsd.scoring import Key, text_lines
from ceclcnn.wsd.senseval import read_senseval

_COLUMNS = ("id", "word", "left", "target", "right")
# Senseval's files end in .train, .test and so on, so their content has to tell.
_XML_START = re.compile(rb"(\xef\xbb\xbf)?\s*<(\?xml|!|corpus|lexelt)")
_THESAURUS_NUMBER, _THESAURUS_WORD = 7, 12


def read_instances(
    path: Path, *, labelled: bool, words: Key | None = None, encoding: str | None = None
) -> list[Instance]:
    """A table needs a sense column only if `labelled`; an empty cell there means unlabelled."""
    if _is_xml(path):
        instances = read_senseval(path, words)
    else:
        required = [*_COLUMNS, "sense"] if labelled else _COLUMNS
        table = read_table(path, required=required, optional=["document"], encoding=encoding)
        instances = [_table_instance(row) for row in table.to_dict("records")]
    check_instances(instances, path)
    return instances


def _is_xml(path: Path) -> bool:
    if not path.is_file():
        return False  # looking into a pipe would use up its first bytes
    with path.open("rb") as stream:
        return bool(_XML_START.match(stream.read(1024)))


def _table_instance(row: dict[str, str]) -> Instance:
    # Senses stay as written, so that answers match the user's key.
    senses = (sense.strip() for sense in re.split("[|｜]", row.get("sense", "")))
    return Instance(
        id=row["id"].strip(),
        word=row["word"].strip(),
        left=row["left"],
        target=row["target"],
        right=row["right"],
        senses=tuple(dict.fromkeys(filter(None, senses))),
        document=row.get("document", "").strip(),
    )


def read_thesaurus(path: Path) -> Thesaurus:
    """NINJAL's 分類語彙表増補改訂版データベース (bunruidb.txt): 15 columns and no header."""
    thesaurus: Thesaurus = {}
    for number, line in enumerate(text_lines(path), start=1):
        try:
            cells = next(csv.reader([line]))
        except csv.Error as error:
            raise CeclcnnError(f"{path}, line {number}: {error}") from error
        if not "".join(cells).strip():
            continue
        code = cells[_THESAURUS_NUMBER].strip() if len(cells) > _THESAURUS_WORD else ""
        if not re.fullmatch(r"[1-4]\.\d{4}", code):
            raise CeclcnnError(
                f"{path}, line {number}: expected a row of bunruidb.txt, with a number such as "
                "1.5603 in the 8th column and the word in the 13th"
            )
        word = normalise(cells[_THESAURUS_WORD]).strip()
        if word and code not in thesaurus.setdefault(word, []):
            thesaurus[word].append(code)
    if not thesaurus:
        raise CeclcnnError(f"{path} is empty; expected the rows of bunruidb.txt")
    return thesaurus
