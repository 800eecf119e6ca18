"""Not a stage: it reads the experiments that `dvc exp run` has made on the current commit."""

import json
import subprocess
import zlib
from typing import Annotated, Any

import pandas as pd
import typer
from ruamel.yaml import YAML

from ceclcnn.errors import CeclcnnError
from stages.runner import run

Scores = Annotated[
    list[str] | None,
    typer.Argument(help="Keys of scores.json; by default, accuracy and macro_f1."),
]


def seeds(scores: Scores = None) -> None:
    """Print the mean ± the standard deviation over experiments that differ only in their seed."""
    revisions = _output("dvc", "exp", "list", "--sha-only").split()
    if not revisions:
        raise CeclcnnError(
            "this commit has no experiments; make some with "
            "`dvc exp run --queue -S 'seed=range(5)'` and `dvc exp run --run-all`"
        )
    settings, results = zip(*map(_read_experiment, revisions), strict=True)
    table = over_seeds(list(settings), list(results), scores or ["accuracy", "macro_f1"])
    print(table.to_string(index=False))


def over_seeds(
    settings: list[dict[str, Any]], results: list[dict[str, float]], scores: list[str]
) -> pd.DataFrame:
    """A row for each set of runs whose settings are equal but for `seed`, with those that vary."""
    found = pd.DataFrame(results)
    if unknown := [name for name in scores if name not in found]:
        raise CeclcnnError(f"no score is named {unknown[0]!r}; choose from {', '.join(found)}")
    runs = pd.DataFrame(list(map(_flattened, settings))).fillna("").drop_duplicates()
    varying = [name for name in runs if name != "seed" and runs[name].nunique() > 1]
    shown = list(dict.fromkeys(["dataset", "model", *varying]))
    rows = [
        dict(zip(shown, key, strict=True))
        | {"seeds": len(group)}
        | {name: _mean_and_spread(found.loc[group.index, name]) for name in scores}
        for key, group in runs.groupby(shown)
    ]
    return pd.DataFrame(rows)


def _read_experiment(revision: str) -> tuple[dict[str, Any], dict[str, float]]:
    """Its settings and its scores. The setting `inputs` stands for the code and the corpus."""
    yaml = YAML(typ="safe")
    params = yaml.load(_output("git", "show", f"{revision}:params.yaml"))
    lock = yaml.load(_output("git", "show", f"{revision}:dvc.lock"))
    inputs = "".join(each["md5"] for each in lock["stages"]["train"]["deps"])
    params["inputs"] = f"{zlib.crc32(inputs.encode()):08x}"
    scores = _output("git", "show", f"{revision}:metrics/{params['dataset']}/scores.json")
    return params, json.loads(scores)


def _flattened(block: dict[str, Any], prefix: str = "") -> dict[str, str]:
    flat: dict[str, str] = {}
    for name, value in block.items():
        if isinstance(value, dict):
            flat |= _flattened(value, f"{prefix}{name}.")
        else:
            flat[prefix + name] = "null" if value is None else str(value)
    return flat


def _mean_and_spread(values: "pd.Series[float]") -> str:
    if values.count() < 2:
        return f"{values.mean():.4f}" if values.count() else ""
    return f"{values.mean():.4f} ± {values.std():.4f}"


def _output(*command: str) -> str:
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    if done.returncode:
        raise CeclcnnError(f"`{' '.join(command)}` failed: {done.stderr.strip()}")
    return done.stdout


if __name__ == "__main__":
    run(seeds)
