"""The commands, each in a new process, with its peak memory."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.timing import Process, measured, print_table
from benchmarks.workspace import Workspace

_QUICK_RUNS = 5
_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_ONE_EPOCH = "--output", "new.model", "--epochs", "1"


def start(workspace: Workspace) -> None:
    model, baseline = workspace.model("many-titles"), workspace.baseline("many-titles")
    quick = {
        "`predict`, one title": ["predict", model, "one.csv"],
        "the same, with a character that training never saw": ["predict", model, "unseen.csv"],
        "the same, with `ngram-svm`": ["predict", baseline, "one.csv"],
        "`explain`, one title": ["explain", model, "双曲线函数"],
        "`neighbors`": ["neighbors", model, "鮫"],
        "`info`": ["info", model],
        "`--help`": ["--help"],
    }

    def rows() -> Iterator[list[object]]:
        for name, arguments in quick.items():
            runs = [_ceclcnn(workspace, *arguments) for _ in range(_QUICK_RUNS)]
            yield [name, sorted(runs, key=lambda run: run.seconds)[_QUICK_RUNS // 2]]
        no_cache = {"NUMBA_CACHE_DIR": str(workspace.folder / "empty-cache")}
        first = _ceclcnn(workspace, "predict", model, "one.csv", **no_cache)
        yield ["the first `predict` after an install", first]

    print_table("Starting", ["command", "time and memory"], rows())


def commands(workspace: Workspace) -> None:
    model = workspace.model("many-titles")
    svm = "train", "{}-titles.csv", "-o", "new.model", "--model", "ngram-svm"
    of_titles = {
        "`predict`": ["predict", model, "{}-new.csv"],
        "`predict --top-k 3 --target-precision 0.9`": [
            *("predict", model, "{}-new.csv", "--top-k", "3", "--target-precision", "0.9"),
        ],
        "`predict -o answers.xlsx`": ["predict", model, "{}-new.csv", "-o", "{}.xlsx"],
        "`evaluate --report`": ["evaluate", model, "{}-new.csv", "--report", "{}.html"],
        "`audit`": ["audit", "{}-titles.csv"],
        "`train`, one epoch": ["train", "{}-titles.csv", *_ONE_EPOCH],
        "`train --model ngram-svm --folds 5`": [*svm, "--folds", "5"],
        "`train --model ngram-svm`": [*svm],
        "the same, with `--class-weight balanced`": [*svm, "--class-weight", "balanced"],
    }
    _on_each(workspace, "Commands", of_titles, {"few titles": "few", "many titles": "many"})

    raw = sorted(workspace.inputs.glob("raw-*.txt")) * 10
    megabytes = sum(path.stat().st_size for path in raw) / 1e6
    large = {
        "`predict`, a million titles": ["predict", model, "million.csv"],
        "`predict`, all the novels as one text": ["predict", workspace.model("novels"), "long.csv"],
        f"`aozora clean`, {megabytes:.0f} MB": ["aozora", "clean", *raw],
    }
    rows = ([name, _ceclcnn(workspace, *words)] for name, words in large.items())
    print_table("Large inputs", ["command", "time and memory"], rows)


def pretrained(workspace: Workspace) -> None:
    of_max = {
        "`train`": ["train", "{}.csv", "-o", "{}.model", "--model", "ceclcnn-max"],
        "`predict`, one title": ["predict", "{}.model", "one.csv"],
        "`predict`, few titles": ["predict", "{}.model", "few-new.csv"],
        "`explain`, one title": ["explain", "{}.model", "双曲线函数"],
    }
    models = {"16 titles a class": "handful", "2,000 titles": "some-titles"}
    _on_each(workspace, "ceclcnn-max", of_max, models)

    train = "wsd", "train", "{}.csv", "-o", "{}.model"
    predict = ["wsd", "predict", "{}.model", "{}.csv"]
    of_senses = {
        "`wsd train`": [*train],
        "`wsd predict`": predict,
        "`wsd train --pretrained`": [*train, "--pretrained", _ENCODER],
        "`wsd predict`, with that model": predict,
    }
    _on_each(workspace, "Word senses", of_senses, {"1 word": "senses-1", "20 words": "senses-20"})


def _on_each(
    workspace: Workspace, title: str, commands: dict[str, list], inputs: dict[str, str]
) -> None:
    """A column for each of the `inputs`, whose value takes the place of `{}` in the commands."""

    def run(words: list[str | Path], name: str) -> Process:
        return _ceclcnn(workspace, *(str(word).replace("{}", name) for word in words))

    rows = (
        [row, *(run(words, name) for name in inputs.values())] for row, words in commands.items()
    )
    print_table(title, ["command", *inputs], rows)


def _ceclcnn(workspace: Workspace, *arguments: str | Path, **environment: str) -> Process:
    return measured("ceclcnn", *arguments, folder=workspace.inputs, **environment)
