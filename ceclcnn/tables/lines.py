"""Formats with one record a line: JSON Lines (and JSON arrays), and fastText's."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from operator import itemgetter
from typing import Any

from ceclcnn.errors import CeclcnnError, located
from ceclcnn.tables.cells import Row, Table, batched
from ceclcnn.tables.columns import Layout, find_column, fitting

FASTTEXT_LABEL = re.compile(r"(?:^|[\s,])__label__((?:(?!,__label__)\S)*)")
# Decimals keep their digits: the label 1.10 is not 1.1.
_parse = json.JSONDecoder(parse_float=Decimal, parse_constant=lambda _: None).raw_decode
# Half an emoji, as is left where a text was cut short, cannot be written as UTF-8.
_SURROGATE = re.compile(r"\\(?:(\\|ud[89ab]..\\ud[c-f]..)|ud[89a-f]..)", re.IGNORECASE)


def fasttext_rows(lines: Iterator[str]) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        parts = FASTTEXT_LABEL.split(line)
        labels, text = parts[1::2], "".join(parts[::2]).strip()
        yield number, (labels if len(labels) > 1 else "".join(labels), text), len(line)


def read_json(lines: Iterator[str], layouts: list[Layout]) -> Iterator[Table]:
    """The columns are the keys in order of appearance; a record may lack any but the wanted."""
    names: list[str] = []

    def rows() -> Iterator[Row]:
        for number, record, length in _records(lines):
            if type(record) is not dict or not record:
                raise CeclcnnError(f"row {number} is empty or is not a JSON object")
            if not names:
                names.extend(record)
                wanted = [find_column(names, name) for name in fitting(names, layouts).names]
            if list(record) != names:
                for key in (names[place] for place in wanted if names[place] not in record):
                    with located(f"row {number}"):  # it may be spelled in another way
                        record[key] = record.pop([*record][find_column([*record], key)])
                record = dict.fromkeys(names) | record
                names[:] = record
            yield number, record.values(), length
        names[:] = names or layouts[-1].names

    return batched(names, rows())


def _records(lines: Iterator[str]) -> Iterator[tuple[int, Any, int]]:
    texts = (line.strip().removeprefix("\ufeff") for line in lines)
    for count, (number, text) in enumerate(filter(itemgetter(1), enumerate(texts, 1))):
        if is_array := not count and text[0] == "[":
            text = "".join([text, "\n", *lines]).rstrip()
        if "\\u" in text:
            text = _SURROGATE.sub(lambda escape: escape[0] if escape[1] else "\ufffd", text)
        try:
            value, end = _parse(text)
            if end < len(text):
                raise json.JSONDecodeError("Extra data", text, end)
        except (ValueError, ArithmeticError, RecursionError) as error:
            place = f"row {number + getattr(error, 'lineno', 1) - 1}"
            cause = getattr(error, "msg", "it is nested too deeply, or has too long a number")
            raise CeclcnnError(f"{place} is not JSON ({cause}); give an object a line") from None
        if is_array:
            yield from ((at, record, end // len(value)) for at, record in enumerate(value, 1))
        else:
            yield number, value, end
