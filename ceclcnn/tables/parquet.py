"""Parquet, in and out, with every column in its own type."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import IO

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from ceclcnn.errors import CeclcnnError
from ceclcnn.tables.cells import BATCH_CHARACTERS, BATCH_ROWS, strings


def read_parquet(source: IO[bytes] | Path, first_row: int = 1) -> Iterator[pd.DataFrame]:
    file = pq.ParquetFile(source, buffer_size=BATCH_CHARACTERS, pre_buffer=False)
    groups = map(file.metadata.row_group, range(file.num_row_groups))
    row_bytes = max((group.total_byte_size // (group.num_rows + 1) for group in groups), default=0)
    size = min(BATCH_ROWS, 1 + BATCH_CHARACTERS // (row_bytes + 1))
    empty = [] if file.metadata.num_rows else [file.schema_arrow.empty_table()]
    for batch in chain(file.iter_batches(size, use_threads=False), empty):
        frame = batch.to_pandas(types_mapper=pd.ArrowDtype, ignore_metadata=True)
        yield frame.set_axis(range(first_row, first_row + len(frame)))
        first_row += len(frame)


def write_parquet(frames: Iterator[pd.DataFrame], stream: IO[bytes]) -> None:
    """A column from another format has no one type that later rows must keep, so it is text."""
    typed = ({n: strings(v) if v.dtype == object else v for n, v in f.items()} for f in frames)
    tables = map(pa.table, typed)
    first = next(tables)
    with pq.ParquetWriter(stream, first.schema) as writer:
        for table in chain([first], tables):
            try:
                writer.write_table(table.cast(first.schema))
            except pa.ArrowException as error:
                raise CeclcnnError(f"the parts differ in type ({error}); write CSV") from None
