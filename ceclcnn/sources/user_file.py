"""A user's own file or folder as a data set."""

from pathlib import Path
from typing import Literal

import pandas as pd
from pydantic import ConfigDict, field_validator

from ceclcnn.sources.corpus import Source
from ceclcnn.table_options import TrainingOptions
from ceclcnn.tables.labelled import read_labelled


class UserFile(Source, TrainingOptions):  # type: ignore[misc]  # Source is frozen by its config
    model_config = ConfigDict(coerce_numbers_to_str=True)

    source: Literal["file"] = "file"
    path: Path

    @field_validator("text_column", "label_column", "group_column", "split_column", mode="before")
    @classmethod
    def _one_or_several(cls, names: object) -> object:
        return [names] if isinstance(names, str | int) else names

    def rows(self) -> pd.DataFrame:
        return read_labelled(self.path, self)
