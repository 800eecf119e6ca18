"""Parquet, in and out, with every column in its own type."""

from collections.abc import Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import IO, Any
from urllib.parse import unquote

import pyarrow as pa
import pyarrow.parquet as pq

from ceclcnn.errors import CeclcnnError
from ceclcnn.tables.cells import BATCH_CHARACTERS, BATCH_ROWS, Table, strings


def read_parquet(parts: Mapping[str, IO[bytes] | Path]) -> Iterator[Table]:
    """`parts` are the files of one table, by their paths within its folder."""
    rows = range(1)
    for name, source in parts.items():
        # Spark and pandas keep a column that they partition by in the folders' names.
        pairs = [unquote(part).split("=", 1) for part in name.split("/")[:-1] if "=" in part]
        keys = {key: value.replace("__HIVE_DEFAULT_PARTITION__", "") for key, value in pairs}
        file = pq.ParquetFile(source, buffer_size=BATCH_CHARACTERS, pre_buffer=False)
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        row_bytes = max((g.total_byte_size // (g.num_rows + 1) for g in groups), default=0)
        size = min(BATCH_ROWS, 1 + BATCH_CHARACTERS // (row_bytes + 1))
        empty = (
            [] if file.metadata.num_rows else [pa.RecordBatch.from_pylist([], file.schema_arrow)]
        )
        for batch in chain(file.iter_batches(size, use_threads=False), empty):
            rows = range(rows.stop, rows.stop + len(batch))
            added = {k: [v] * len(rows) for k, v in keys.items() if k not in batch.schema.names}
            yield Table([*batch.schema.names, *added], [*batch.columns, *added.values()], rows)


def write_parquet(parts: Iterator[dict[str, Any]], stream: IO[bytes]) -> None:
    def typed(column: Any) -> Any:
        """A column from another format has no one type that later rows must keep, so it is text."""
        is_text = isinstance(column, list) or getattr(column, "dtype", None) == "O"
        return pa.array(strings(column), pa.string()) if is_text else column

    tables = (pa.table({name: typed(column) for name, column in part.items()}) for part in parts)
    first = next(tables)
    with pq.ParquetWriter(stream, first.schema) as writer:
        for table in chain([first], tables):
            try:
                writer.write_table(table.cast(first.schema))
            except pa.ArrowException as error:
                raise CeclcnnError(f"the parts differ in type ({error}); write CSV") from None
