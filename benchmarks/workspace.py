"""A scratch copy of the pipeline's parameters and inputs, whose stages run without DVC."""

import shlex
from functools import cache, cached_property
from pathlib import Path

from ruamel.yaml import YAML

from benchmarks.timing import ROOT, Process, measured, module

_yaml = YAML(typ="safe")
STAGES = _yaml.load(ROOT / "dvc.yaml")["stages"]


class Workspace:
    def __init__(self, folder: Path) -> None:
        self.folder, self.run = folder, cache(self._run)

    @cached_property
    def inputs(self) -> Path:
        module("benchmarks.inputs", self.folder / "data/own")
        inputs = self.folder / "data/own"
        # Loops are compiled on their first use, which is timed by itself.
        measured("ceclcnn", "train", "warm.csv", "-o", "warm.model", "--epochs", "1", folder=inputs)
        return inputs

    def corpus(self, name: str) -> Path:
        self.run("ingest", name)
        return self.folder / f"data/{name}/corpus.parquet"

    def model(self, name: str) -> Path:
        for stage in ("ingest", "atlas", "train"):
            self.run(stage, name)
        return self.folder / f"data/{name}/trained.model"

    def baseline(self, name: str) -> Path:
        for stage in ("ingest", "baseline"):
            self.run(stage, name)
        return self.folder / f"data/{name}/baseline.model"

    def _run(self, stage: str, name: str) -> Process:
        """The stage's command from dvc.yaml, on the corpus `name`, training for one epoch."""
        self._write_params(name)
        command = STAGES[stage]["cmd"].replace("${dataset}", name).replace("${launcher}", "python")
        return measured(*shlex.split(command), folder=self.folder)

    def _write_params(self, name: str) -> None:
        params = _yaml.load(ROOT / "params.yaml")
        params["dataset"], params["training"]["epochs"] = name, 1
        path = self.inputs.relative_to(self.folder) / f"{name}.csv"
        params["datasets"] = {name: {"source": "file", "path": str(path)}}
        _yaml.dump(params, self.folder / "params.yaml")
