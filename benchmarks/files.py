"""The rates of reading and writing tables in docs/speed.md: `python -m benchmarks.files FOLDER`.

Each file is read in a process of its own, so that the peak is that file's.
"""

import resource
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from ceclcnn.table_options import TextOptions
from ceclcnn.tables.batches import read_texts
from ceclcnn.tables.cells import BATCH_ROWS
from ceclcnn.tables.writing import write_table

ROWS, SHEET_ROWS, RUNS = 500_000, 30_000, 3
WORDS = ["京都", "清水寺", "物語", "徳川家", "まつり", "東山", "庭園", "カメラ", "鉄道", "大学"]


def rate(work: Callable[[], object], rows: int) -> str:
    seconds = []
    for _ in range(RUNS):
        start = time.process_time()
        work()
        seconds.append(time.process_time() - start)
    return f"{rows / min(seconds):,.0f} rows a CPU second"


def count_rows(path: Path) -> int:
    return sum(len(batch.rows.numbers) for batch in read_texts(path, TextOptions()))


def make_files(folder: Path) -> None:
    import pandas as pd  # not in the processes that read, whose peak would include it

    draw = np.random.default_rng(0)
    titles = list(map("の".join, draw.choice(WORDS, (ROWS, 3)).tolist()))
    labels = draw.choice(["地名", "人名", "建築", "歴史"], ROWS)
    table = pd.DataFrame({"id": range(ROWS), "text": titles, "label": labels})
    table.to_parquet(folder / "in.parquet")
    table["text"].to_csv(folder / "in.txt", index=False, header=False)
    table.to_csv(folder / "in.csv", index=False, encoding="cp932")
    table.to_csv(folder / "in.tsv", index=False, sep="\t")
    table.to_json(folder / "in.jsonl", orient="records", lines=True, force_ascii=False)
    table[:SHEET_ROWS].to_excel(folder / "in.xlsx", index=False)
    columns = table.astype(str).to_dict("list")
    columns |= {"prediction": labels.astype(object), "confidence": draw.random(ROWS).round(4)}
    for suffix in ("parquet", "csv", "jsonl", "xlsx"):
        count = SHEET_ROWS if suffix == "xlsx" else ROWS
        cuts = [
            slice(start, min(start + BATCH_ROWS, count)) for start in range(0, count, BATCH_ROWS)
        ]
        parts = [{name: column[cut] for name, column in columns.items()} for cut in cuts]
        work = partial(write_table, parts, folder / f"out.{suffix}")
        print(f"writing {suffix}: {rate(work, count)}")


def main(path: Path, step: str = "") -> None:
    if step == "make":
        make_files(path)
    elif path.is_file():
        found = rate(partial(count_rows, path), count_rows(path))
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
        print(f"reading {path.name}: {found}, peak {peak} MB")
    else:
        path.mkdir(exist_ok=True)
        subprocess.run([sys.executable, "-m", "benchmarks.files", path, "make"], check=True)
        for file in sorted(path.glob("in.*")):
            subprocess.run([sys.executable, "-m", "benchmarks.files", file], check=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
