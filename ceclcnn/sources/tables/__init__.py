"""Users' own files, in whatever format they come, as tables of strings. See docs/input.md."""

from ceclcnn.sources.tables.batches import file_name, read_batches, read_table
from ceclcnn.sources.tables.columns import column, find_column
from ceclcnn.sources.tables.formats import FORMATS
from ceclcnn.sources.tables.labelled import UserFile, read_labelled

__all__ = [
    "FORMATS",
    "UserFile",
    "column",
    "file_name",
    "find_column",
    "read_batches",
    "read_labelled",
    "read_table",
]
