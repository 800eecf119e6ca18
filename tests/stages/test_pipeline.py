"""The real DVC pipeline, in a repository of its own, on a user's small file."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from lxml import html
from ruamel.yaml import YAML

ROOT = Path(__file__).parents[2]
AFTER_THE_DATA = {"train", "evaluate", "neighbors", "gradcam", "report"}


def copy_project(folder, terms_csv):
    for name in ("ceclcnn", "stages"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    files = ".dvc/config .dvc/.gitignore .dvcignore .gitignore dvc.yaml data/aozora-104.csv"
    for name in [*files.split(), "data/own/README.md", "metrics/confusion.vega.json"]:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / name)
    # A label that is both a formula and markup, and a link where the docs allow one.
    text = terms_csv.read_text(encoding="utf-8").replace("fish", "=<script>")
    (folder.parent / "terms.csv").write_text(text, encoding="utf-8")
    (folder / "data/own/terms.csv").symlink_to(folder.parent / "terms.csv")
    params = YAML().load(ROOT / "params.yaml")
    params["dataset"], params["training"]["epochs"] = "mine", 6
    params["datasets"]["mine"] = {"source": "file", "path": "data/own/terms.csv"}
    YAML().dump(params, folder / "params.yaml")


def test_the_pipeline_learns_and_reruns_only_what_changed(terms_csv, tmp_path):
    folder = tmp_path / "project"
    copy_project(folder, terms_csv)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, "PATH": path, "DVC_SITE_CACHE_DIR": str(tmp_path / "site")}

    def run(command, status=0):
        done = subprocess.run(
            command.split(), cwd=folder, env=environment, capture_output=True, encoding="utf-8"
        )
        assert bool(done.returncode) == bool(status), done.stderr
        return done.stderr if status else done.stdout

    def stages_run(command):
        return set(re.findall(r"Running stage '(\w+)'", run(command)))

    for command in "init", "config user.name test", "config user.email test@example.org":
        run(f"git {command}")
    assert stages_run("dvc repro") == {"ingest", "atlas", "baseline", *AFTER_THE_DATA}
    scores = json.loads((folder / "metrics/mine/scores.json").read_bytes())
    assert min(scores["accuracy"], scores["network_accuracy"], scores["baseline_accuracy"]) > 0.9
    report = html.fromstring((folder / "metrics/mine/report.html").read_text(encoding="utf-8"))
    assert report.xpath("//td")[0].text == "=<script>" and not report.xpath("//script | //link")
    assert all(source.startswith("data:") for source in report.xpath("//@src"))
    assert not stages_run("dvc repro")

    run("git add .")
    run("git commit --message first")
    assert stages_run("dvc exp run -S wt_ratio=0.2") == AFTER_THE_DATA
    changes = json.loads(run("dvc metrics diff --json"))
    assert changes["metrics/mine/scores.json"]["calibration_error"]["diff"] != 0

    with (tmp_path / "terms.csv").open("a", encoding="utf-8") as file:
        file.write("鱈の,\n")
    assert "row 242" in run("dvc repro", status=1)
