import shutil
from itertools import count
from pathlib import Path

import pandas as pd

from ceclcnn.sources.aozora.works import TEXT_ARCHIVE
from ceclcnn.sources.download import fetch
from stages.params import read_params
from stages.runner import run

_DEFAULT_CORPUS_ROWS = 8734  # as many as jmdict has


def main(folder: Path) -> None:
    """Write the benchmark's inputs into FOLDER, from the Chinese titles and the Aozora works."""
    folder.mkdir(parents=True)
    titles = read_params(["dataset=wikipedia-zh-small"]).source.corpus()[["text", "label"]]
    titles = titles.sample(frac=1, random_state=0)
    titles[:_DEFAULT_CORPUS_ROWS].to_csv(folder / "titles-1x.csv", index=False)
    titles[: 10 * _DEFAULT_CORPUS_ROWS].to_csv(folder / "titles-10x.csv", index=False)
    titles[:1].to_csv(folder / "one.csv", index=False)
    titles.sample(10**6, replace=True, random_state=0).to_csv(folder / "million.csv", index=False)

    glyphs = "".join(map(chr, range(0x4E00, 0x4E00 + 12_000)))
    alphabet = {"id": ["0"], "text": glyphs, "label": "kanji", "split": "train"}
    pd.DataFrame(alphabet).to_parquet(folder / "glyphs.parquet")

    aozora = read_params(["dataset=aozora"]).source
    for number, work in enumerate(pd.read_csv(aozora.manifest).itertuples()):
        raw = fetch(TEXT_ARCHIVE + work.path, sha256=work.sha256, show_progress=False)
        shutil.copy(raw, folder / f"raw-{number}.txt")
    works = aozora.corpus()[["text", "label", "split"]]
    works.to_csv(folder / "works-10x.csv", index=False)
    # Equal beginnings, because a tenth of each would turn the shorter works into short texts.
    lengths = works["text"].str.len().to_numpy()
    longest = next(n for n in count() if lengths.clip(max=n).sum() >= lengths.sum() / 10)
    works.assign(text=works["text"].str[:longest]).to_csv(folder / "works-1x.csv", index=False)
    pd.DataFrame({"text": ["".join(works["text"])]}).to_csv(folder / "long.csv", index=False)


if __name__ == "__main__":
    run(main)
