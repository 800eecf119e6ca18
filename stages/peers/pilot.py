import json
from pathlib import Path

from ceclcnn.outputs import write_json
from ceclcnn.sources.corpus import read_corpus
from stages.peers.methods import trial
from stages.peers.params import Sizes
from stages.peers.rows import pilot_rows
from stages.provenance import current_commit
from stages.runner import run


def pilot(corpus: Path, plan: Path, result: Path) -> None:
    """Score each of a method's settings for few rows on the validation split."""
    commit, method = current_commit(), json.loads(plan.read_bytes())
    rows = pilot_rows(read_corpus(corpus), Sizes(**method["sizes"]))
    scores = [trial(method["program"], options, *rows, seed=0) for options in method["grid"]]
    write_json(result, {"grid": method["grid"], "validation": scores, "commit": commit})


if __name__ == "__main__":
    run(pilot)
