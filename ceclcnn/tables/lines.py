"""Formats with one record a line: JSON Lines, fastText's and plain text."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from ceclcnn.errors import CeclcnnError
from ceclcnn.tables.columns import Row, Table, find_column, listed, missing_columns, shown

FASTTEXT_PREFIX = "__label__"
_FASTTEXT_LABEL = re.compile(rf"(?:^|[ \t]){FASTTEXT_PREFIX}([^ \t]*)")
_SURROGATE = re.compile("[\ud800-\udfff]")
_ESCAPED_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
# Numbers stay as written: 1.10 is not 1.1, and a long id keeps its digits.
_parse = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str).raw_decode


def read_plain(lines: Iterator[str], name: str) -> Table:
    return Table([name], enumerate(((line.rstrip("\r\n"),) for line in lines), 1))


def read_fasttext(lines: Iterator[str]) -> Table:
    def rows() -> Iterator[Row]:
        for number, line in enumerate(lines, 1):
            parts = _FASTTEXT_LABEL.split(line.rstrip("\r\n"))
            if len(parts) > 3:
                raise CeclcnnError(
                    f"row {number} has the labels {listed(parts[1::2])}; a text takes one label"
                )
            yield number, ("".join(parts[1:2]), "".join(parts[::2]).strip(" \t"))

    return Table(["label", "text"], rows())


def read_json_lines(lines: Iterator[str], required: Sequence[str]) -> Table:
    """The columns are the keys in order of appearance; a line may lack any but the required."""
    names: list[str] = []

    def rows() -> Iterator[Row]:
        for number, line in enumerate(lines, 1):
            line = line.strip().removeprefix("\ufeff")
            if not line:
                continue
            record = _record(line, number)
            cells = list(record.values())
            try:
                "".join(cells)  # the quickest test that all are strings
                is_usual = list(record) == names and not _ESCAPED_SURROGATE.search(line)
            except TypeError:
                is_usual = False
            yield number, cells if is_usual and cells else unusual(record, line, number)

    def unusual(record: dict[str, Any], line: str, number: int) -> list[str]:
        wanted = [name if name in record else _key(list(record), name, number) for name in required]
        for key, value in record.items():
            if isinstance(value, list | dict):
                if key in wanted:
                    raise CeclcnnError(f"row {number}: {key!r} holds several values; it takes one")
                record[key] = _nested(line, key, number)
            elif not isinstance(value, str):
                record[key] = "" if value is None else str(value).lower()
        if names:
            # A line that spells a required key in its own way still fills the same column.
            for name, key in zip(required, wanted, strict=True):
                spelling = name if name in names else _key(names, name, number)
                record[spelling] = record.pop(key)
        if _SURROGATE.search("".join(record)):
            raise CeclcnnError(f"row {number} has a key with half a character (a lone surrogate)")
        names.extend([key for key in record if key not in names])
        return [_SURROGATE.sub("\ufffd", record.get(name, "")) for name in names]

    return Table(names, rows())


def _nested(line: str, key: str, number: int) -> str:
    try:
        return json.dumps(json.loads(line)[key], ensure_ascii=False)
    except (ValueError, RecursionError):
        raise CeclcnnError(
            f"row {number}: {key!r} holds too long a number or too deep a value"
        ) from None


def _key(keys: Sequence[str], wanted: str, number: int) -> str:
    position = find_column(keys, wanted)
    if position is None:
        cause = missing_columns([keys], [wanted]) if keys else "the object is empty"
        raise CeclcnnError(f"row {number}: {cause}")
    return keys[position]


def _record(line: str, number: int) -> dict[str, Any]:
    if line[0] == "[":
        raise CeclcnnError(
            f"row {number} starts a JSON array; write one object a line (JSON Lines) instead"
        )
    try:
        record, end = _parse(line)
    except json.JSONDecodeError as error:
        cause = f"{error.msg.removesuffix(' at')} at character {error.pos + 1}"
    except RecursionError:
        cause = "it is nested too deeply"
    else:
        if isinstance(record, dict) and end == len(line):
            return record
        cause = "more follows the first value" if end < len(line) else f"it is {shown(line)}"
    raise CeclcnnError(
        f"row {number} is not a JSON object ({cause}); JSON Lines has one whole object a line"
    )
