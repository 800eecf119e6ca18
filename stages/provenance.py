"""A study's result outlives the code that made it, so it names that code's commit."""

import subprocess
from collections.abc import Iterable
from pathlib import Path

_ROOT = Path(__file__).parents[1]


def current_commit() -> str | None:
    """HEAD, with `-dirty` if the code differs from it. None outside a git repository."""

    def git(*arguments: str) -> str:
        return subprocess.check_output(
            ["git", *arguments], cwd=_ROOT, stderr=subprocess.DEVNULL, encoding="utf-8"
        ).strip()

    try:
        edits = git("--no-optional-locks", "status", "--porcelain", "--", "ceclcnn", "stages")
        return git("rev-parse", "--short", "HEAD") + ("-dirty" if edits else "")
    except (OSError, subprocess.CalledProcessError):
        return None


def name_commits(commits: Iterable[str | None]) -> str:
    """The sentence with which a report says where its figures come from."""
    names = sorted({commit if isinstance(commit, str) else "(not recorded)" for commit in commits})
    noun = "commit" if len(names) == 1 else "commits"
    return f"The figures come from the code of {noun} {', '.join(names)}."
