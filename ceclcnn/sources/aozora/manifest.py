"""A corpus of Aozora Bunko works from a list of them, with their checksums and splits."""

import re
from pathlib import Path
from typing import Literal

import pandas as pd

from ceclcnn.errors import CeclcnnError
from ceclcnn.progress import tracked
from ceclcnn.sources.aozora.works import PAUSE_SECONDS, Pause, read_work, row_id
from ceclcnn.sources.corpus import SPLITS, Source
from ceclcnn.tables.labelled import read_table

MANIFEST_COLUMNS = ["author", "title", "split", "path", "sha256"]


class AozoraManifest(Source):
    source: Literal["aozora-manifest"] = "aozora-manifest"
    manifest: Path
    pause: Pause = PAUSE_SECONDS

    def rows(self) -> pd.DataFrame:
        works = _read_manifest(self.manifest)
        rows = [
            (
                row_id(work.title, work.path),
                read_work(work.path, pause=self.pause, sha256=work.sha256).body,
                work.author,
                work.split,
            )
            for work in tracked(works.itertuples(), "Reading works", len(works))
        ]
        return pd.DataFrame(rows, columns=["id", "text", "label", "split"])


def _read_manifest(path: Path) -> pd.DataFrame:
    """Every row is checked before the first download."""
    works = read_table(path, required=MANIFEST_COLUMNS)[MANIFEST_COLUMNS].map(str.strip)
    if works.empty:
        raise CeclcnnError(f"{path} lists no works")
    works = works.assign(split=works["split"].str.lower(), sha256=works["sha256"].str.lower())
    for work, is_repeat in zip(works.itertuples(), works["path"].duplicated(), strict=True):
        place = f"{path}: the work {work.title or work.path!r}"
        if not (work.author and work.path):
            raise CeclcnnError(f"{place} has no {'path' if work.author else 'author'}")
        if work.split not in SPLITS:
            raise CeclcnnError(f"{place} has the split {work.split!r}; use train, val or test")
        if not re.fullmatch("[0-9a-f]{64}", work.sha256):
            raise CeclcnnError(f"{place} has {work.sha256!r} for sha256, not 64 hex digits")
        if is_repeat:
            raise CeclcnnError(f"{place} repeats the path {work.path}; list each work once")
    return works
