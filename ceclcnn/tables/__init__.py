"""Users' own files, in and out, in whatever format they come. See docs/input.md."""

from ceclcnn.tables.batches import file_name, read_table, read_texts
from ceclcnn.tables.labelled import read_labelled

__all__ = ["file_name", "read_labelled", "read_table", "read_texts"]
