"""A user's own file as a data set."""

from pathlib import Path
from typing import Literal

import pandas as pd

from ceclcnn.sources.corpus import Source
from ceclcnn.tables import read_labelled


class UserFile(Source):
    """The user's own file or folder. The options are those of `read_labelled`."""

    source: Literal["file"] = "file"
    path: Path
    text_column: str = "text"
    label_column: str = "label"
    split_column: str | None = None
    group_column: str | None = None
    encoding: str | None = None
    format: str | None = None

    def rows(self) -> pd.DataFrame:
        return read_labelled(
            self.path,
            text_column=self.text_column,
            label_column=self.label_column,
            split_column=self.split_column,
            group_column=self.group_column,
            encoding=self.encoding,
            format=self.format,
            for_training=True,
        )
