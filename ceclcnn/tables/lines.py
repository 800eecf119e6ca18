"""Formats with one record a line: JSON Lines (and JSON arrays), fastText's and plain text."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import chain
from typing import Any

import pandas as pd

from ceclcnn.errors import CeclcnnError, listed, located
from ceclcnn.tables.cells import Row, frames
from ceclcnn.tables.columns import Layout, find_column, fitting_layout

FASTTEXT_LABEL = re.compile(r"(?:^|\s)__label__(\S*)")
# Decimals keep their digits: the label 1.10 is not 1.1.
_parse = json.JSONDecoder(parse_float=Decimal, parse_constant=lambda _: None).decode


def read_plain(lines: Iterator[str], name: str) -> Iterator[pd.DataFrame]:
    rows = ((number, (line.rstrip("\r\n"),), len(line)) for number, line in enumerate(lines, 1))
    return frames([name], rows)


def read_fasttext(lines: Iterator[str]) -> Iterator[pd.DataFrame]:
    def rows() -> Iterator[Row]:
        for number, line in enumerate(lines, 1):
            parts = FASTTEXT_LABEL.split(line)
            if len(labels := parts[1::2]) > 1:
                raise CeclcnnError(f"row {number} has the labels {listed(labels)}; give it one")
            yield number, ("".join(labels), "".join(parts[::2]).strip()), len(line)

    return frames(["label", "text"], rows())


def read_json(lines: Iterator[str], layouts: list[Layout]) -> Iterator[pd.DataFrame]:
    """The columns are the keys in order of appearance; a record may lack any but the wanted."""
    names: list[str] = []

    def rows() -> Iterator[Row]:
        for number, record, length in _records(lines):
            if not isinstance(record, dict) or not record:
                raise CeclcnnError(f"row {number} is empty or is not a JSON object")
            if not names:
                names.extend(record)
                wanted = [find_column(names, name) for name in fitting_layout(names, layouts).names]
            if list(record) == names:
                yield number, tuple(record.values()), length
                continue
            for key in (names[place] for place in wanted if names[place] not in record):
                with located(f"row {number}"):  # it may be spelled in another way
                    record[key] = record.pop(list(record)[find_column(record, key)])
            names.extend([key for key in record if key not in names])
            yield number, tuple(map(record.get, names)), length
        names[:] = names or layouts[-1].names

    return frames(names, rows())


def _records(lines: Iterator[str]) -> Iterator[tuple[int, Any, int]]:
    is_first = True
    for number, line in enumerate(lines, 1):
        line = line.lstrip("\ufeff \t\r\n")
        if line and is_first and line[0] == "[":
            text = "".join(chain([line], lines))
            records = _parsed(text, number)
            for position, record in enumerate(records, 1):
                yield position, record, len(text) // len(records)
        elif line:
            yield number, _parsed(line.rstrip(), number), len(line)
            is_first = False


def _parsed(text: str, line: int) -> Any:
    try:
        return _parse(text)
    except json.JSONDecodeError as error:
        line += error.lineno - 1
        cause = f"{error.msg.removesuffix(' at')} at character {error.colno}"
    except (ValueError, ArithmeticError, RecursionError):
        cause = "it is nested too deeply, or has too long a number"
    raise CeclcnnError(f"row {line} is not JSON ({cause}); give an array, or one object a line")
