"""The options that describe a user's table. `--help` reads them, so nothing heavy is imported."""

from dataclasses import dataclass, field
from typing import Any


def _option(help: str, default: object = None) -> Any:
    return field(default=default, metadata={"help": help})


@dataclass(frozen=True, kw_only=True)
class TextOptions:
    """A column left out is the one that a model remembers, or else the one named for its role."""

    text_column: tuple[str, ...] | None = _option("The texts' column; repeat it to join several.")
    no_header: bool = _option("The first row is data, and columns go by number, from 1.", False)
    header: bool = _option("The first row is a header, but columns go by number, from 1.", False)
    encoding: str | None = _option("The file's encoding, if not recognised.")
    format: str | None = _option("csv, tsv, jsonl, parquet, xlsx, fasttext or lines, if unclear.")


@dataclass(frozen=True, kw_only=True)
class LabelledOptions(TextOptions):
    label_column: tuple[str, ...] | None = _option("The classes' column, or a 0/1 column a label.")
    label_separator: str | None = _option("What parts several labels in a cell; '' for nothing.")
    group_column: tuple[str, ...] | None = _option("Says which rows belong together; '' for none.")


@dataclass(frozen=True, kw_only=True)
class TrainingOptions(LabelledOptions):
    split_column: tuple[str, ...] | None = _option("Says train, val or test; '' for none.")
