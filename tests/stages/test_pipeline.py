"""The real DVC pipeline, in a repository of its own, on a user's small file.

It is run and committed once. Each test then starts from that commit.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd
import pytest
from lxml import html
from ruamel.yaml import YAML

ROOT = Path(__file__).parents[2]
SCORES = "metrics/mine/scores.json"
UP_TO_TRAINING = {"check", "ingest", "atlas", "baseline"}
FROM_TRAINING = {"train", "evaluate", "codes", "neighbors", "gradcam", "report"}


@dataclass
class Project:
    folder: Path
    environment: dict

    def run(self, command, *, fails=False):
        done = subprocess.run(
            shlex.split(command, comments=True),
            cwd=self.folder,
            env=self.environment,
            capture_output=True,
            encoding="utf-8",
        )
        assert bool(done.returncode) == fails, done.stderr
        return done.stderr if fails else done.stdout

    def stages_run(self, command):
        return set(re.findall(r"Running stage '(\w+)'", self.run(command)))

    def read(self, name):
        return (self.folder / name).read_text(encoding="utf-8")


def copy_project(folder, terms_csv):
    leaving_out = shutil.ignore_patterns("__pycache__", "data")
    for name in ("ceclcnn", "stages", "experiments"):
        shutil.copytree(ROOT / name, folder / name, ignore=leaving_out)
    files = ".dvc/config .dvc/.gitignore .dvcignore .gitattributes .gitignore dvc.yaml"
    files += " data/aozora-104.csv data/own/README.md metrics/confusion.vega.json"
    for name in files.split():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / name)
    # A label that is both a formula and markup.
    text = terms_csv.read_text(encoding="utf-8").replace("fish", "=<script>")
    (folder / "data/own/terms.csv").write_text(text, encoding="utf-8")
    params = YAML().load(ROOT / "params.yaml")
    params["dataset"], params["training"]["epochs"] = "mine", 6
    for name in "mine", "other":
        params["datasets"][name] = {"source": "file", "path": "data/own/terms.csv"}
    YAML().dump(params, folder / "params.yaml")


@pytest.fixture(scope="module")
def committed(terms_csv, tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    copy_project(folder, terms_csv)
    # Bytecode is written, as for any user: it must not make a stage run again.
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": ""}
    environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment["COLUMNS"] = "1000"  # or DVC cuts a table that is too wide
    environment["DVC_SITE_CACHE_DIR"] = str(tmp_path_factory.mktemp("site"))
    project = Project(folder, environment)
    for command in "init", "config user.name test", "config user.email test@example.org":
        project.run(f"git {command}")
    project.run("dvc add data/own/terms.csv")
    assert project.stages_run("dvc repro") == UP_TO_TRAINING | FROM_TRAINING
    project.run("git add .")
    project.run("git commit --message first")
    return project


@pytest.fixture
def project(committed):
    yield committed
    if committed.run("git status --porcelain"):
        committed.run("git reset --hard")
        committed.run("git clean --force -d")
        committed.run("dvc checkout --force")


def documented(command):
    """The line of docs/pipeline.md that begins with `command`."""
    page = (ROOT / "docs/pipeline.md").read_text(encoding="utf-8")
    return re.search(f"^{command}.*", page.replace("\\\n", ""), re.M)[0]


def test_the_pipeline_learns_and_then_has_nothing_to_do(project):
    scores = json.loads(project.read(SCORES))
    assert min(scores["accuracy"], scores["network_accuracy"], scores["baseline_accuracy"]) > 0.9
    report = html.fromstring(project.read("metrics/mine/report.html"))
    assert "=<script>" in report.xpath("//td/text()") and not report.xpath("//script | //link")
    assert all(source.startswith("data:") for source in report.xpath("//@src"))
    assert not project.stages_run("dvc repro")


def test_an_experiment_in_a_copy_finds_the_users_file_and_is_applied_whole(project):
    """`--queue` makes its copy as `--temp` does, and its worker is slow to start and stop."""
    before = project.read(SCORES)
    ran = project.stages_run("dvc exp run --temp --name tried-one -S network.code_size=64")
    assert ran == {"check", *FROM_TRAINING}
    assert project.read(SCORES) == before
    in_git = project.run("git ls-tree -r --name-only " + project.run("dvc exp list --sha-only"))
    assert not re.search(r"terms\.csv$|manifest\.csv|\.parquet|\.model|\.pyc", in_git, re.M)

    table = project.run(documented("dvc exp show") + " --no-pager").splitlines()
    assert max(map(len, table)) <= 120
    assert {"accuracy", "network.code_size"} <= set(table[1].split())
    assert any("tried-one" in line for line in table)

    (project.folder / "data/mine/manifest.csv").unlink()
    project.run("dvc exp apply tried-one")
    assert project.read(SCORES) != before and project.run("dvc status --json dvc.yaml") == "{}\n"
    codes = pd.read_parquet(project.folder / "data/mine/codes.parquet").set_index("character")
    assert len(codes.loc["鮫", "code"]) == 64
    assert len(project.read("data/mine/manifest.csv").splitlines()) == 1 + 240
    accuracy = json.loads(project.read(SCORES))["accuracy"]
    summary = project.run(documented("python -m stages.seeds")).splitlines()
    assert summary[1].split()[:4] == ["mine", "ceclcnn-plus", "1", f"{accuracy:.4f}"]


def test_a_key_that_no_stage_lists_is_named(project):
    assert "no setting named code_size" in project.run("dvc exp run -S +code_size=64", fails=True)


def test_another_data_set_deletes_no_file_in_git(project):
    # DVC deletes only what it has itself put in place, as it does from its cache of runs.
    (project.folder / "dvc.lock").unlink()
    project.run("dvc repro neighbors")
    params = project.read("params.yaml").replace("dataset: mine", "dataset: other")
    (project.folder / "params.yaml").write_text(params, encoding="utf-8")
    project.run("dvc checkout --allow-missing")  # the first step of `dvc exp run`
    assert not project.run("git ls-files --deleted")


def test_a_change_to_the_users_file_is_noticed(project):
    with (project.folder / "data/own/terms.csv").open("a", encoding="utf-8") as file:
        file.write("鱈の,\n")
    assert "row 242" in project.run("dvc repro", fails=True)


def test_a_clone_that_converts_line_ends_is_up_to_date(project, tmp_path):
    project.run(f"git clone --config core.autocrlf=true . {shlex.quote(str(tmp_path))}")
    shutil.copytree(project.folder / ".dvc/cache", tmp_path / ".dvc/cache")
    clone = replace(project, folder=tmp_path)
    clone.run("dvc checkout")
    assert not clone.stages_run("dvc repro")
