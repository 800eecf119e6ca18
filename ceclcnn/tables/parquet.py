"""Parquet, with every value turned into the string that a person would write for it."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from ceclcnn.errors import CeclcnnError
from ceclcnn.tables.columns import Row, Table, find_column

_READ_BYTES = 1 << 22
_READ_ROWS = 4096


def read_parquet(stream: BinaryIO, required: Sequence[str]) -> Table:
    with _damage_reported():
        file = pq.ParquetFile(stream, buffer_size=_READ_BYTES, pre_buffer=False)
        schema = file.schema_arrow
    for name in required:
        position = find_column(schema.names, name)
        if position is not None and pa.types.is_nested(schema.types[position]):
            raise CeclcnnError(f"the column {name!r} holds several values a row; it takes one")
    return Table(schema.names, _rows(file))


def _rows(file: pq.ParquetFile) -> Iterator[Row]:
    number = 1
    with _damage_reported():
        for position in range(file.num_row_groups):
            group = file.metadata.row_group(position)
            size = min(_READ_ROWS, 1 + _READ_BYTES * group.num_rows // (group.total_byte_size + 1))
            for batch in file.iter_batches(size, [position], use_threads=False):
                yield from enumerate(zip(*map(_strings, batch.columns), strict=True), number)
                number += batch.num_rows


def _strings(values: pa.Array) -> list[str]:
    try:
        # Arrow writes the float 1.0 as 1, which is what an integer column with gaps held.
        return values.cast(pa.large_string()).fill_null("").to_pylist()
    except (pa.ArrowNotImplementedError, pa.ArrowInvalid):
        if not pa.types.is_nested(values.type) and values.type in (pa.binary(), pa.large_binary()):
            raise CeclcnnError("a column holds bytes that are not UTF-8; leave it out") from None
        return [
            "" if value is None else json.dumps(value, ensure_ascii=False, default=str)
            for value in values.to_pylist()
        ]


@contextmanager
def _damage_reported() -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise CeclcnnError(f"it is damaged or is not Parquet ({error})") from None
