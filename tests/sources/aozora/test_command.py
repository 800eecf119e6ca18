import pytest
from typer.testing import CliRunner

from ceclcnn.cli.aozora import app

WORK = "題\r\n著者\r\n\r\n　庭の柿《かき》を見た。\r\n　いろ／＼あった。\r\n\r\n底本：「本」\r\n"
BODY = "　庭の柿を見た。\n　いろ〳〵あった。\n"


def clean(*arguments):
    return CliRunner().invoke(app, ["clean", *map(str, arguments)])


@pytest.mark.parametrize("encoding", ["cp932", "utf-8", "utf-8-sig", "utf-16", "euc_jp"])
def test_text_files_and_zips_are_printed_in_order(tmp_path, zipped, encoding):
    (tmp_path / "a.txt").write_bytes(WORK.encode(encoding))
    other = WORK.replace("庭", "山").encode(encoding)
    (tmp_path / "b.zip").write_bytes(zipped({"fig.png": b"\x89PNG", "b.txt": other}))
    result = clean(tmp_path / "a.txt", tmp_path / "b.zip")
    assert (result.exit_code, result.stdout) == (0, BODY + BODY.replace("庭", "山"))


def test_a_stray_byte_costs_one_character(tmp_path):
    (tmp_path / "a.txt").write_bytes(WORK.encode("cp932").replace(b"\r\n\x81", b"\r\n\xeb \x81", 1))
    assert clean(tmp_path / "a.txt").stdout == "\ufffd " + BODY


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("missing.txt", None, [], "No such file"),
        ("a.txt", b"", [], "is empty"),
        ("a.png", bytes(range(256)) * 4, [], "is not text"),
        ("a.html", b'<?xml version="1.0"?>\n<html></html>', [], "is a web page"),
        ("a.txt", b"\n<!DOCTYPE html>", [], "is a web page"),
        ("a.zip", b"PK\x03\x04cut", [], "not a whole zip"),
        ("a.txt", WORK.encode("cp932"), ["--encoding", "utf-8"], "is not text in utf-8"),
        ("a.txt", b"text", ["--encoding", "klingon"], "is not an encoding"),
    ],
)
def test_a_bad_file_gets_a_message(tmp_path, name, content, options, message):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    result = clean(tmp_path / name, *options)
    assert result.exit_code == 1
    assert message in result.output
