"""Users' own files, in whatever format they come, as tables of strings. See docs/input.md."""

from ceclcnn.tables.batches import file_name, read_batches, read_table
from ceclcnn.tables.columns import column, find_column
from ceclcnn.tables.formats import FORMATS
from ceclcnn.tables.labelled import read_labelled

__all__ = [
    "FORMATS",
    "column",
    "file_name",
    "find_column",
    "read_batches",
    "read_labelled",
    "read_table",
]
