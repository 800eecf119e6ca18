from pathlib import Path

from ceclcnn.outputs import write_text
from stages.params import read_params
from stages.runner import run


def check(stamp: Path) -> None:
    """Check all of params.yaml.

    DVC overlooks a key that no stage lists, and would report the old scores as a new experiment.
    STAMP never changes: it only puts this stage before the others.
    """
    read_params()
    write_text(stamp, "checked\n")


if __name__ == "__main__":
    run(check)
