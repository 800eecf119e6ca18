"""What every dvc.yaml must hold to, read through DVC's own API. Nothing is run."""

import re
import shlex
import shutil
import subprocess
from dataclasses import fields
from itertools import pairwise
from pathlib import Path

import pytest
from dvc.repo import Repo
from dvc.utils.hydra import apply_overrides, get_hydra_sweeps

from stages.params import read_params

ROOT = Path(__file__).parents[2]
PIPELINES = [Path("dvc.yaml"), *(p.relative_to(ROOT) for p in ROOT.glob("experiments/**/dvc.yaml"))]
# The stages that take minutes each.
RUNS = re.compile(r"experiments/.*:(run|learn|pilot|time)\b")


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("definitions")
    files = [*PIPELINES, *(path.with_name("params.yaml") for path in PIPELINES)]
    for name in [*files, ".gitignore", ".gitattributes", "experiments/wsd/.gitignore"]:
        if (ROOT / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    subprocess.run(["git", "init", "--quiet"], cwd=folder, check=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DVC_SITE_CACHE_DIR", str(tmp_path_factory.mktemp("site")))
        patch.chdir(folder)
        with Repo.init() as repo:
            repo.index.check_graph()
            yield repo


@pytest.fixture(scope="module")
def stages(project):
    return {stage.addressing: stage for stage in project.index.stages}


def files(stage):
    return {dep.def_path for dep in stage.deps if dep not in stage.params}


def test_every_stage_but_a_studys_run_depends_on_all_the_code(stages):
    assert {name for name in stages if not {"ceclcnn", "stages"} <= files(stages[name])} == {
        name for name in stages if RUNS.match(name)
    }


def test_a_studys_run_depends_on_its_data_and_its_settings_alone(stages):
    runs = [stage for name, stage in stages.items() if RUNS.match(name)]
    assert len({stage.path for stage in runs}) == 4
    for stage in runs:
        inputs = [path for path in files(stage) if "/results/pilots/" not in path]
        settings, data = sorted(inputs, key=lambda path: "/settings/" not in path)
        assert re.fullmatch(r"experiments/\w+/data/(\w+/)?settings/[\w-]+\.json", settings)
        assert data.endswith(("/corpus.parquet", "/vectors")) and not stage.params


def test_every_command_is_a_module_that_exists(stages):
    for module in re.findall(r"-m ([\w.]+)", " ".join(str(s.cmd) for s in stages.values())):
        assert (ROOT / f"{module.replace('.', '/')}.py").is_file()


def test_a_checkout_needs_nothing_of_the_studies(stages):
    studies = [stage for name, stage in stages.items() if name.startswith("experiments/")]
    assert not [str(out) for stage in studies for out in stage.outs if out.use_cache]


def test_an_output_is_ignored_by_git_or_safe_from_dvc(project):
    """DVC deletes an output that does not persist: before a run, and once no stage names it."""
    for out in project.index.outs:
        is_in_git = not project.scm.is_ignored(out.fs_path)
        assert out.persist == is_in_git and not (is_in_git and out.use_cache), out


def test_each_pipeline_checks_its_whole_parameter_file(stages):
    checking = [s for s in stages.values() if any(not dep.params for dep in s.params)]
    assert {Path(stage.path_in_repo) for stage in checking} == set(PIPELINES)


def test_every_parameter_reruns_a_stage_that_uses_it(stages):
    root = [stage for name, stage in stages.items() if ":" not in name]
    listed = {key.partition(".")[0] for s in root for dep in s.params for key in dep.params}
    # The launcher is a part of the train stage's command.
    assert listed | {"launcher"} == {f.name for f in fields(read_params())}


def test_git_changes_no_line_ends(project):
    command = ["git", "check-attr", "text", "ceclcnn/text.py", "data/aozora-104.csv", "dvc.lock"]
    assert subprocess.check_output(command, text=True).count(": text: unset") == 3


def documented_experiments():
    for page in sorted([ROOT / "README.md", *ROOT.glob("docs/*.md")]):
        for command in re.findall(r"^dvc exp run .*-S.*", page.read_text(encoding="utf-8"), re.M):
            words = shlex.split(command, comments=True)
            if "dataset=reviews" not in words:  # a block that the reader adds
                yield [value for flag, value in pairwise(words) if flag == "-S"]


def test_the_overrides_in_the_docs_are_read_by_dvc_and_by_the_stages(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    characters = set()
    for overrides in documented_experiments():
        for sweep in get_hydra_sweeps({"params.yaml": overrides}):
            shutil.copy(ROOT / "params.yaml", ".")
            apply_overrides("params.yaml", sweep["params.yaml"])
            characters.add(read_params().neighbors.characters)
    assert "鮪鯛" in characters
