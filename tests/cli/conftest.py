import pytest
from typer.testing import CliRunner

from ceclcnn.cli import app
from ceclcnn.progress import log


@pytest.fixture(scope="session")
def ceclcnn():
    """Runs the command, and fails the test on a traceback."""

    def run(*arguments, stdin=None):
        handlers, level = log.handlers, log.level
        result = CliRunner().invoke(app, list(map(str, arguments)), input=stdin)
        log.handlers = handlers
        log.setLevel(level)
        assert isinstance(result.exception, SystemExit | None), result.exception
        return result

    return run
