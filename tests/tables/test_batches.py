import io
import subprocess
import sys

import pytest

from ceclcnn.errors import CeclcnnError
from ceclcnn.table_options import TextOptions
from ceclcnn.tables import batches, cells
from ceclcnn.tables.batches import read_texts
from ceclcnn.tables.labelled import read_table


def read_batches(path):
    return (batch.rows for batch in read_texts(path, TextOptions()))


def texts(path, remembered=(), **options):
    read = read_texts(path, TextOptions(**options), remembered)
    return [text for batch in read for text in batch.wanted["text"]]


def test_batches_are_bounded_in_rows_and_characters_and_lose_nothing(saved, monkeypatch):
    monkeypatch.setattr(cells, "BATCH_ROWS", 3)
    monkeypatch.setattr(cells, "BATCH_CHARACTERS", 10)
    texts = ["猫", "", "犬", "鮫", "長" * 50, "中" * 6, "中" * 6]
    frames = list(read_batches(saved("a.txt", "\n".join(texts))))
    assert [len(frame.numbers) for frame in frames] == [3, 1, 1, 1, 1]
    assert [text for frame in frames for text in frame.columns[0]] == texts
    assert [number for frame in frames for number in frame.numbers] == [*range(1, 8)]


def test_wide_rows_come_in_smaller_batches(saved, monkeypatch):
    monkeypatch.setattr(cells, "BATCH_CELLS", 250)
    path = saved("a.csv", "text" + "," * 99 + "\n" + ("," * 99 + "\n") * 6)
    assert [len(frame.numbers) for frame in read_batches(path)] == [3, 3]


def test_a_cell_past_the_limit_is_refused(saved, whole, monkeypatch):
    monkeypatch.setattr(cells, "BATCH_CHARACTERS", 10)
    monkeypatch.setattr(batches, "MAX_TEXT_CHARACTERS", 20)
    with pytest.raises(CeclcnnError, match="a cell of row 2 is longer than the limit"):
        whole(saved("a.csv", 'text\n"' + "猫\n" * 11 + '"'))


def test_standard_input_streams_and_stays_open(monkeypatch):
    content = io.BytesIO("猫です\n".encode() * 1_000_000)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(content))
    frames = read_batches("-")
    assert len(next(frames).numbers) == cells.BATCH_ROWS
    frames.close()
    assert content.tell() < 4_000_000


def test_a_terminal_is_read_only_once(monkeypatch):
    class Terminal(io.BytesIO):
        def isatty(self):
            return True

        def read(self):
            self.read = self.readinto = lambda *_: pytest.fail("it would wait for a second Ctrl-D")
            return "猫\n".encode()

    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(Terminal()))
    assert texts("-") == ["猫"]


def test_a_piped_table_is_answered_without_heavy_imports():
    script = """
import sys
from ceclcnn.table_options import TextOptions
from ceclcnn.tables.batches import read_texts
from ceclcnn.tables.writing import write_results
write_results(read_texts("-", TextOptions()), lambda texts: {"same": texts}, None, jsonl=False)
print({"pandas", "pyarrow", "openpyxl", "torch", "sklearn"} & set(sys.modules))
"""
    piped = "id,text\n1,猫\n".encode()
    result = subprocess.run([sys.executable, "-c", script], input=piped, capture_output=True)
    assert result.stdout.decode() == "id,text,same\n1,猫,猫\nset()\n"


def test_frames_keep_the_files_own_columns(saved, whole):
    frame = whole(saved("a.csv", "ID,Ｔｅｘｔ ,ID\n01,猫,2\n"))
    assert list(frame.columns) == ["ID", "Ｔｅｘｔ ", "ID"]


def test_an_exact_name_wins_over_a_loose_one(saved):
    assert texts(saved("a.csv", "Text,text\n犬,猫\n")) == ["猫"]


def test_a_header_alone_gives_one_empty_frame(saved):
    (frame,) = read_batches(saved("a.csv", "id,text\n"))
    assert frame == (["id", "text"], [[], []], [])


def test_read_table_renames_and_drops_empty_rows_and_repeated_headers(saved):
    path = saved("a.csv", "Label,x,TEXT\na,1,猫\n, ,\n\ufeffLabel,x,TEXT\nlabel,2,犬\n")
    table = read_table(path, required=["text", "label"], optional=["split"])
    assert table.to_dict() == {"text": {2: "猫", 5: "犬"}, "label": {2: "a", 5: "label"}}


def test_a_missing_file_is_named(tmp_path, whole):
    with pytest.raises(CeclcnnError, match=r"gone\.csv: No such file"):
        whole(tmp_path / "gone.csv")


def test_several_columns_make_one_text_in_the_order_asked(saved):
    path = saved("a.csv", "本文,件名\n届かない,配送\n,支払\n,\n")
    assert texts(path, text_column=["件名", "本文"]) == ["配送\n届かない", "支払", ""]


NAMED = {"text_column": ["件名", "本文"]}
NUMBERED = {"text_column": ["2"], "no_header": True, "widths": [2]}


@pytest.mark.parametrize(
    ("remembered", "name", "content", "options", "expected"),
    [
        (NAMED, "a.csv", "text,本文,件名\n鮫,犬,猫\n", {}, ["猫\n犬"]),
        (NAMED, "a.jsonl", '{"本文": "犬", "件名": "猫"}', {}, ["猫\n犬"]),
        (NAMED, "a.txt", "件名,本文\n猫,犬\n", {}, ["猫\n犬"]),
        (NAMED, "a.csv", "id,text\n1,猫\n", {}, ["猫"]),
        (NAMED, "a.txt", "猫\n犬\n", {}, ["猫", "犬"]),
        (NAMED, "a.csv", "本文,件名\n犬,猫\n", {"text_column": ["本文"]}, ["犬"]),
        (NUMBERED, "a.txt", "2\t猫\n1\t犬\n", {}, ["猫", "犬"]),
        (NUMBERED, "a.csv", "2,猫\n1,犬\n", {}, ["猫", "犬"]),
        (NUMBERED, "a.csv", "text,id\n猫,1\n", {}, ["猫"]),
        (NUMBERED, "a.txt", "猫, 犬\n鮫\n", {}, ["猫, 犬", "鮫"]),
        (NUMBERED, "a.txt", "あ\tい\nうえ\n", {}, ["あ\tい", "うえ"]),
        (NUMBERED, "a.txt", "あ\tい\n", {"format": "lines"}, ["あ\tい"]),
        (NUMBERED, "a.txt", "2,猫\n1,犬\n", {"no_header": True}, ["猫", "犬"]),
        (NUMBERED, "a.csv", "id,猫,x\n", {"no_header": True}, ["猫"]),
        (NUMBERED, "a.csv", "\n種,文\n1,猫\n", {"header": True}, ["猫"]),
        (NUMBERED, "a.txt", "2\t1\n犬\t猫\n", {"header": True}, ["猫"]),
        (NUMBERED, "a.csv", "本文,id\n猫,1\n", {"text_column": ["本文"]}, ["猫"]),
    ],
)
def test_remembered_columns_come_after_options_and_before_the_usual_name(
    saved, remembered, name, content, options, expected
):
    assert texts(saved(name, content), remembered, **options) == expected


def test_a_missing_remembered_column_is_named(saved):
    with pytest.raises(CeclcnnError, match="no column '件名'; the columns are 'id', '本文'"):
        texts(saved("a.csv", "id,本文\n1,猫\n"), NAMED)


@pytest.mark.parametrize("content", ["本文\nあ\n", "id,本文\n1,あ\n", "\n本文\tid\nあ\t1\n"])
def test_a_header_with_only_some_of_the_columns_is_no_plain_line(saved, content):
    with pytest.raises(CeclcnnError, match="no column '件名'"):
        texts(saved("a.txt", content), NAMED)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("本文,ID\nあ,1\n", "it starts '本文', 'ID'"),
        ("整理,所見\n1,猫\n2,犬\n", "it starts '整理', '所見'"),
        ("1,a,猫\n2,b,犬\n", "its 3 columns"),
    ],
)
def test_a_file_unlike_a_models_headerless_one_is_refused(saved, content, cause):
    with pytest.raises(CeclcnnError, match=f"{cause}.* pass --header, --no-header"):
        texts(saved("a.csv", content), NUMBERED)


def test_a_note_says_that_a_models_memory_decided_there_is_no_header(saved, caplog):
    texts(saved("a.csv", "1,猫\n"), NUMBERED, no_header=True)
    assert not caplog.text
    texts(saved("a.csv", "1,猫\n"), NUMBERED)
    assert "with no header and the text in column '2'" in caplog.text


@pytest.mark.parametrize(
    ("name", "content", "options", "is_advised"),
    [
        ("a.csv", "猫,a\n", {}, True),
        ("a.csv", "猫,a\n", {"no_header": True}, False),
        ("a.csv", "猫,a\n", {"no_header": True, "text_column": ["3"]}, False),
        ("a.jsonl", '{"body": "猫"}', {}, False),
    ],
)
def test_no_header_is_advised_only_where_it_can_help(saved, name, content, options, is_advised):
    with pytest.raises(CeclcnnError, match="there is no column") as error:
        texts(saved(name, content), **options)
    assert ("--no-header" in str(error.value)) == is_advised
