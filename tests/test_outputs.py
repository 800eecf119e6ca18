import errno
import os
import signal
import subprocess
import sys

import numpy as np
import pytest

from ceclcnn.errors import plain_errors
from ceclcnn.modelfile import write_model_file
from ceclcnn.outputs import is_model, is_page, replacing, write_text


def test_a_failed_write_leaves_the_old_file_and_no_scraps(tmp_path):
    path = tmp_path / "scores.json"
    write_text(path, "old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as scratch:
        scratch.write_text("half")
        raise KeyboardInterrupt
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


def test_a_full_disk_is_named_with_the_file(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(SystemExit, match=r"a\.model: the disk is full"), plain_errors():
        write_text(tmp_path / "a.model", "weights")
    assert not list(tmp_path.iterdir())


def test_a_private_file_stays_private_and_a_link_stays_a_link(tmp_path):
    path, link = tmp_path / "private", tmp_path / "link"
    path.touch(0o600)
    link.symlink_to(path)
    write_text(link, "new")
    assert link.is_symlink()
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o600)


def test_a_folder_is_refused_before_any_work(tmp_path):
    with pytest.raises(IsADirectoryError), replacing(tmp_path):
        pytest.fail("the work was started")


def python(code, *arguments, **streams):
    code = f"import os, sys, pathlib; from ceclcnn import errors, outputs\n{code}"
    return subprocess.run([sys.executable, "-c", code, *arguments], check=False, **streams)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows ends a process with no signal")
def test_a_killed_command_leaves_no_scraps(tmp_path):
    code = f"""with errors.plain_errors(), outputs.replacing(pathlib.Path(sys.argv[1])):
        os.kill(os.getpid(), {signal.SIGTERM}); input()"""
    assert python(code, tmp_path / "a.csv").returncode == 128 + signal.SIGTERM
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no /dev/stdout")
def test_standard_output_by_name_adds_to_a_log(tmp_path):
    log = tmp_path / "log"
    log.write_text("old\n")
    with log.open("a") as stream:
        python("outputs.write_text(pathlib.Path('/dev/stdout'), 'new')", stdout=stream)
    assert log.read_text() == "old\nnew"


def test_a_model_is_known_by_its_content_even_if_damaged(tmp_path):
    path = tmp_path / "a.model"
    write_model_file(path, kind="any", version=1, header={}, arrays={"a": np.zeros(9)})
    whole = path.read_bytes()
    for content in [whole, whole[:-9], whole[:12], whole[:40] + bytes(99)]:
        path.write_bytes(content)
        assert is_model(path)
    for content in [b"mine", bytes(99), whole.replace(b"ceclcnn", b"another")]:
        path.write_bytes(content)
        assert not is_model(path)


@pytest.mark.parametrize(
    ("head", "is_ours"),
    [
        ('<meta name="generator" content="ceclcnn">', True),
        ("<title>From 0.2.0</title>\n<style>\n:root { --ink: #20242b; --soft: #646a73;", True),
        ("<title>My notes on ceclcnn</title>\n<style>", False),
    ],
)
def test_a_page_is_known_by_its_content(tmp_path, head, is_ours):
    write_text(tmp_path / "a.html", f'<!doctype html>\n<html lang="en">\n<head>\n{head}')
    assert is_page(tmp_path / "a.html") == is_ours
