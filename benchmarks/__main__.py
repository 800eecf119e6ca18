"""`python -m benchmarks` prints the tables of docs/speed.md. Name some parts for theirs alone.

`python -m benchmarks large-corpus` is no part of the whole. It trains on 10 and on 100 million
characters, and takes the options of `benchmarks.large_corpus`.
"""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.commands import commands, pretrained, start
from benchmarks.timing import ROOT, module, print_table
from benchmarks.workspace import STAGES, Workspace

_STAGE_INPUTS = ("few-titles", "many-titles", "novels")


def prediction(workspace: Workspace) -> None:
    for name in "many-titles", "sentences":
        workspace.model(name), workspace.baseline(name)
    _run("benchmarks.prediction", workspace.folder / "data")


def python(workspace: Workspace) -> None:
    _run("benchmarks.methods", workspace.model("many-titles"), workspace.inputs)


def training(workspace: Workspace) -> None:
    corpus, names = workspace.corpus("few-titles"), ("ceclcnn-plus", "ngram-svm")
    rows = (
        [name, f"{run.figures['seconds']:.1f} s", f"{run.megabytes:,.0f} MB"]
        for name in (*names, "scikit-learn", "fastText")
        for run in [module("benchmarks.fitting", name, corpus)]
    )
    print_table("Training", ["model", "`fit` on few titles", "memory"], rows)


def stages(workspace: Workspace) -> None:
    rows = ([stage, *(workspace.run(stage, name) for name in _STAGE_INPUTS)] for stage in STAGES)
    print_table("Stages", ["stage", *(name.replace("-", " ") for name in _STAGE_INPUTS)], rows)


def paper(workspace: Workspace) -> None:
    ours, plain = module("benchmarks.paper_speed"), module("benchmarks.paper_speed", "--plain")

    def rows() -> Iterator[list[str]]:
        for key, name in ("training", "training, chunks"), ("sliding", "sliding, windows"):
            fast, slow = ours.figures[key], plain.figures[key]
            yield [f"{name} a second", f"{fast:,.0f}", f"{slow:,.1f}", f"{fast / slow:,.0f}"]

    print_table("The paper's model", ["", "ours", "plain", "ratio"], rows())


def files(workspace: Workspace) -> None:
    print("\n## Reading files\n", flush=True)
    _run("benchmarks.files", workspace.folder / "files")


def wsd(workspace: Workspace) -> None:
    _run("benchmarks.wsd_speed")


def _run(name: str, *arguments: str | Path) -> None:
    subprocess.run([sys.executable, "-m", name, *arguments], cwd=ROOT, check=True)


def main(names: list[str]) -> None:
    every = prediction, start, commands, pretrained, python, training, stages, paper, files, wsd
    parts = {part.__name__: part for part in every}
    if names[:1] == ["large-corpus"]:
        return _run("benchmarks.large_corpus", *names[1:])
    if not set(names) <= set(parts):
        raise SystemExit(f"{__doc__}\nThe parts are: {' '.join(parts)}")
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace(Path(folder))
        for name in names or parts:
            parts[name](workspace)


if __name__ == "__main__":
    main(sys.argv[1:])
