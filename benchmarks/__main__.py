"""`python -m benchmarks [PART...]` prints the tables of docs/speed.md."""

import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks.timing import ROOT, Process, measured, module, print_table
from benchmarks.workspace import CORPORA, STAGES, Workspace

Rows = Iterator[list[object]]


def paper(workspace: Workspace) -> None:
    ours, plain = module("benchmarks.paper_speed"), module("benchmarks.paper_speed", "--plain")
    rows = []
    for key, name in ("training", "training, chunks/s"), ("sliding", "sliding window, windows/s"):
        fast, slow = ours.figures[key], plain.figures[key]
        rows.append([name, f"{fast:,.0f}", f"{slow:,.1f}", f"{fast / slow:,.0f}"])
    rows.append(["peak memory, MB", f"{ours.megabytes:,.0f}", "", ""])
    print_table("The paper's model", ["", "ours", "plain", "ratio"], rows)


def stages(workspace: Workspace) -> None:
    def row(title: str, run: Callable[[str], Process]) -> list[object]:
        cells: list[object] = [title]
        for small, large in (map(run, CORPORA[:2]), map(run, CORPORA[2:])):
            cells += [small, large, f"{large.seconds / small.seconds:.1f}"]
        return cells

    def rows() -> Rows:
        for stage in STAGES:
            yield row(stage, partial(workspace.run, stage))
        yield row("train, model=ceclcnn", workspace.train_papers_model)

    print_table("Stages", ["stage", *CORPORA[:2], "ratio", *CORPORA[2:], "ratio"], rows())


def memory(workspace: Workspace) -> None:
    corpus = workspace.corpus("works-10x")
    runs = [module("benchmarks.training_memory", corpus, copies) for copies in ("1", "10")]
    (few, less), (many, more) = ((run.figures["characters"], run.figures["bytes"]) for run in runs)
    rows = [
        ["characters", f"{few:,}", f"{many:,}", ""],
        ["held in training, MB", f"{less / 1e6:.0f}", f"{more / 1e6:.0f}", ""],
        ["peak memory, MB", *(f"{run.megabytes:,.0f}" for run in runs), ""],
    ]
    rows[1][-1] = f"{(more - less) / (many - few):.1f}"
    rows[2][-1] = f"{1e6 * (runs[1].megabytes - runs[0].megabytes) / (many - few):.1f}"
    print_table("Memory", ["", "aozora", "ten times that", "bytes a further character"], rows)


def python(workspace: Workspace) -> None:
    def row(corpus: str, name: str, *options: str | Path) -> list[object]:
        run = module("benchmarks.python_speed", name, workspace.corpus(corpus), *options)
        figures = run.figures
        # A process that only loads a model would flatter us beside peers that also fit theirs.
        fit = f"{figures['fit']:.1f} s, {run.megabytes:,.0f} MB" if "fit" in figures else ""
        one = f"{1000 * figures['one']:.2f}"
        return [corpus, name, fit, f"{figures['rate']:,.0f}", one]

    def rows() -> Rows:
        for corpus in ("titles-1x", "titles-10x", "works-10x"):
            saved = () if corpus == "titles-1x" else ("--model", workspace.model(corpus))
            yield row(corpus, "ceclcnn-plus", *saved)
            yield row(corpus, "scikit-learn")
            yield row(corpus, "fastText")

    header = ["corpus", "model", "fit (ours: one epoch)", "texts/s", "one text, ms"]
    print_table("Python", header, rows())


def commands(workspace: Workspace) -> None:
    titles, works = workspace.model("titles-10x"), workspace.model("works-10x")
    raw = sorted(workspace.inputs.glob("raw-*.txt")) * 10
    megabytes = sum(path.stat().st_size for path in raw) / 1e6
    quick = {
        "--help": ["--help"],
        "predict, one title": ["predict", titles, "one.csv"],
        "explain, one title": ["explain", titles, "双曲线函数", "--output", "why.html"],
        "neighbors": ["neighbors", titles, "鮫"],
    }
    slow = {
        "predict, a million titles": ["predict", titles, "million.csv"],
        "predict, all the works as one text": ["predict", works, "long.csv"],
        "evaluate, titles-10x": ["evaluate", titles, "titles-10x.csv"],
        "train, titles-1x, one epoch": ["train", "titles-1x.csv", "-o", "model", "--epochs", "1"],
        f"aozora clean, {megabytes:.0f} MB": ["aozora", "clean", *raw],
    }

    def rows() -> Rows:
        for name, arguments in (quick | slow).items():
            run = partial(measured, "ceclcnn", *arguments, folder=workspace.inputs)
            yield [name, _median_run(run, 3 if name in quick else 1)]
        files = workspace.inputs / "glyphs.parquet", workspace.folder / "atlas.parquet"
        yield [
            "the atlas stage, 12,000 kanji",
            _median_run(partial(module, "stages.atlas", *files), 3),
        ]

    print_table("Commands", ["command", "from a cold start"], rows())


def wsd(workspace: Workspace) -> None:
    subprocess.run([sys.executable, "-m", "benchmarks.wsd_speed"], cwd=ROOT, check=True)


def _median_run(run: Callable[[], Process], repeats: int) -> Process:
    return sorted((run() for _ in range(repeats)), key=lambda each: each.seconds)[repeats // 2]


if __name__ == "__main__":
    parts = {part.__name__: part for part in (paper, stages, memory, python, commands, wsd)}
    if not set(sys.argv[1:]) <= set(parts):
        raise SystemExit(f"usage: python -m benchmarks [{' '.join(parts)}]")
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace(Path(folder))
        for name in sys.argv[1:] or parts:
            parts[name](workspace)
