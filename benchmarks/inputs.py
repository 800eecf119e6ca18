import shutil
from pathlib import Path

import pandas as pd

from ceclcnn.sources.aozora.works import TEXT_ARCHIVE
from ceclcnn.sources.download import fetch
from stages.params import read_params
from stages.runner import run
from stages.wsd.jsemcor import jsemcor

_ROWS = {"few": 10_000, "many": 100_000}


def main(folder: Path) -> None:
    """Write the benchmark's inputs into FOLDER: titles, comments, word senses and novels."""
    folder.mkdir(parents=True)
    titles = read_params(["dataset=wikipedia-zh-small"]).source.corpus()
    titles = titles.sample(frac=1, random_state=0).set_index("split")[["text", "label"]]
    learnt, new = titles.drop("test"), titles.loc["test"]
    for size, rows in _ROWS.items():
        learnt[:rows].to_csv(folder / f"{size}-titles.csv", index=False)
        new[:rows].to_csv(folder / f"{size}-new.csv", index=False)
    learnt[:1000].to_csv(folder / "warm.csv", index=False)
    learnt[:2000].to_csv(folder / "some-titles.csv", index=False)
    learnt.groupby("label").head(16).to_csv(folder / "handful.csv", index=False)
    pd.concat([new[: _ROWS["many"]]] * 10).to_csv(folder / "million.csv", index=False)
    (folder / "one.csv").write_text("text\n双曲线函数\n", encoding="utf-8")
    (folder / "unseen.csv").write_text("text\n双曲线함数\n", encoding="utf-8")

    comments = read_params(["dataset=cold"]).source.corpus()
    comments[["text", "label", "split"]].to_csv(folder / "sentences.csv", index=False)

    _write_senses(folder)

    aozora = read_params(["dataset=aozora"]).source
    for number, work in enumerate(pd.read_csv(aozora.manifest).itertuples()):
        raw = fetch(TEXT_ARCHIVE + work.path, sha256=work.sha256, show_progress=False)
        shutil.copy(raw, folder / f"raw-{number}.txt")
    works = aozora.corpus()[["text", "label", "split"]]
    works.to_csv(folder / "novels.csv", index=False)
    pd.DataFrame({"text": ["".join(works["text"])]}).to_csv(folder / "long.csv", index=False)


def _write_senses(folder: Path) -> None:
    jsemcor(folder / "jsemcor")
    rows = pd.read_parquet(folder / "jsemcor/train.parquet")
    rows["sense"] = rows.pop("senses").str.join("|")
    for words in 1, 20:
        chosen = rows["word"].isin(rows["word"].unique()[:words])
        rows[chosen].to_csv(folder / f"senses-{words}.csv", index=False)


if __name__ == "__main__":
    run(main)
