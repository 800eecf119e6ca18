"""A corpus of Aozora Bunko works from a list of them, with their checksums and splits."""

from pathlib import Path
from typing import Literal

import pandas as pd

from ceclcnn.progress import tracked
from ceclcnn.sources.aozora.cleaner import clean_file
from ceclcnn.sources.corpus import Source
from ceclcnn.sources.download import fetch

TEXT_ARCHIVE = (
    "https://raw.githubusercontent.com/aozorahack/aozorabunko_text/"
    "0984f7dc18a2270bdfd2ff99bf14fd1b3ebb4f65/"
)


class AozoraManifest(Source):
    source: Literal["aozora-manifest"] = "aozora-manifest"
    manifest: Path

    def rows(self) -> pd.DataFrame:
        works = pd.read_csv(self.manifest, dtype=str, na_filter=False)
        rows = []
        for work in tracked(works.itertuples(), "Reading works", len(works)):
            path = fetch(TEXT_ARCHIVE + work.path, sha256=work.sha256, show_progress=False)
            text = clean_file(path.read_bytes(), work.path)
            name = f"{work.title} ({path.name.split('-')[-1].split('_')[0]})"
            rows.append((name, text, work.author, work.split))
        return pd.DataFrame(rows, columns=["id", "text", "label", "split"])
