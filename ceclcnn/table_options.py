"""The options that describe a user's table. `--help` reads them, so nothing heavy is imported."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any


def _option(help: str, default: object = None) -> Any:
    return field(default=default, metadata={"help": help})


@dataclass(frozen=True, kw_only=True)
class TextOptions:
    """A column left out is the one that a model remembers, or else `text` or `label`."""

    text_column: Sequence[str] = _option("The column of the texts; repeat it to join several.", ())
    no_header: bool = _option("The first row is data, and columns go by number, from 1.", False)
    encoding: str | None = _option("The file's encoding, if not recognised.")
    format: str | None = _option("csv, tsv, jsonl, parquet, xlsx, fasttext or lines, if unclear.")


@dataclass(frozen=True, kw_only=True)
class LabelledOptions(TextOptions):
    label_column: Sequence[str] = _option("The column of the classes.", ())


@dataclass(frozen=True, kw_only=True)
class TrainingOptions(LabelledOptions):
    split_column: str | None = _option("Says train, val or test. By default 'split', if present.")
    group_column: str | None = _option("Its rows share a split. By default 'group', if present.")
