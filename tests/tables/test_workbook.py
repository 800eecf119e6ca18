import datetime
import io
import zipfile

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook
from openpyxl.chart import BarChart

from ceclcnn.errors import CeclcnnError
from ceclcnn.table_options import TextOptions
from ceclcnn.tables import cells, workbook
from ceclcnn.tables.batches import read_texts

SHEET = "xl/worksheets/sheet1.xml"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.xlsx"


def book(*rows):
    made = Workbook()
    for row in rows:
        made.active.append(row)
    return made


def rewrite(path, part, old, new):
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    assert old in parts[part]
    parts[part] = parts[part].replace(old, new)
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)


@pytest.mark.parametrize(
    ("value", "number_format", "cell"),
    [
        (1.0, "General", "1"),
        (1, "00", "01"),
        (1.1, "0.00", "1.10"),
        (1.25, "0", "1.25"),
        ("01", "@", "01"),
        (True, "General", "TRUE"),
        (datetime.date(2020, 1, 2), "yyyy/m/d", "2020-01-02"),
        (datetime.datetime(2020, 1, 2, 9, 30), 'yyyy"年"m"月"d"日"', "2020-01-02 09:30:00"),
        ("一_x000D_\n二", "General", "一\r\n二"),
    ],
)
def test_cells_are_read_as_shown(path, whole, value, number_format, cell):
    made = book(["text"], [value])
    made.active["A2"].number_format = number_format
    made.save(path)
    assert list(whole(path)["text"]) == [cell]


def test_rows_keep_their_numbers_and_stray_cells(path, whole):
    made = book(["題"], [], ["text"], ["猫"], [], ["犬", None, "メモ"])
    made.active["A20"].number_format = "00"
    made.save(path)
    frame = whole(path)
    assert list(frame.index) == [4, 5, 6]
    assert frame.to_numpy().tolist() == [["猫", "", ""], ["", "", ""], ["犬", "", "メモ"]]


def test_the_one_visible_sheet_with_the_columns_is_read(path, whole):
    made = book(["表紙"])
    for title in ["旧", "新"]:
        sheet = made.create_sheet(title)
        sheet.append(["text"])
        sheet.append([title])
    made.save(path)
    with pytest.raises(CeclcnnError, match="the sheets '旧', '新' all have"):
        whole(path)
    made["旧"].sheet_state = "hidden"
    made.save(path)
    assert list(whole(path)["text"]) == ["新"]


def test_a_formula_gives_its_saved_result_and_is_never_taken_for_empty(path, whole):
    book(["text", "sum"], ["猫", "=1+1"]).save(path)
    assert list(whole(path)["sum"]) == ["=1+1"]
    with pytest.raises(CeclcnnError, match=r"row 2: '=1\+1' in cell B2 has no saved result"):
        whole(path, ["sum"])
    rewrite(path, SHEET, b"</f><v></v>", b"</f><v>2</v>")
    assert list(whole(path, ["sum"])["sum"]) == ["2"]


def test_a_wrongly_declared_range_loses_no_rows(path, whole):
    book(["text"], ["猫"], ["犬"]).save(path)
    rewrite(path, SHEET, b'ref="A1:A3"', b'ref="A1:A2"')
    assert list(whole(path)["text"]) == ["猫", "犬"]


def test_entities_are_refused(path, whole):
    book(["text"], ["猫"]).save(path)
    rewrite(path, SHEET, b"<worksheet", b'<!DOCTYPE w [<!ENTITY a "b">]><worksheet')
    with pytest.raises(CeclcnnError, match="XML entities"):
        whole(path)


def test_a_workbook_that_unpacks_too_far_is_refused(path, whole, monkeypatch):
    book(["text"], ["猫" * 30_000]).save(path)
    monkeypatch.setattr(workbook, "MAX_UNPACKED_BYTES", 50_000)
    with pytest.raises(CeclcnnError, match="the limit is 50,000"):
        whole(path)


def test_a_damaged_sheet_is_an_error_not_a_shorter_table(path, whole):
    book(["text"], *[["猫"]] * 500).save(path)
    rewrite(path, SHEET, b'<row r="400"', b"<row <")
    with pytest.raises(CeclcnnError, match="damaged"):
        whole(path)


def test_a_last_row_that_is_only_an_uncomputed_formula_is_not_dropped(path, whole):
    book(["text"], ["猫"], ["=A2"]).save(path)
    with pytest.raises(CeclcnnError, match="cell A3 has no saved result"):
        whole(path)


def test_merged_groups_are_those_of_the_unmerged_file(samples, labelled):
    merged, control = (labelled(samples / f"merged-group{end}.xlsx") for end in ("", "-control"))
    assert merged["group"].ne("").all()
    pd.testing.assert_frame_equal(merged, control)


def test_merged_labels_stand_for_each_of_their_rows(samples, labelled):
    assert list(labelled(samples / "merged-labels.xlsx")["label"].value_counts()) == [10, 10]
    assert list(labelled(samples / "merged.xls")["label"]) == ["獣", "獣", "1"]


def test_merging_makes_no_second_header_row_or_label(path, whole):
    made = book(["text", "label"], [], ["猫", "a"], [], ["見出し"], ["犬"])
    for merge in ["A1:A2", "B1:B2", "A3:A4", "B3:B4", "A5:B5"]:
        made.active.merge_cells(merge)
    made.save(path)
    filled = [row for row in whole(path).to_numpy().tolist() if any(row)]
    assert filled == [["猫", "a"], ["見出し", ""], ["犬", ""]]


def test_japanese_dates_and_strict_open_xml_are_read(samples, labelled):
    dates = labelled(samples / "japanese-date-format.xlsx")["label"]
    assert list(dates) == ["2024-04-01", "2024-05-01"]
    assert list(labelled(samples / "strict-open-xml.xlsx")["text"]) == ["猫", "犬"]


def test_an_error_cell_is_named_only_where_it_is_wanted(samples, path, whole, labelled):
    with pytest.raises(CeclcnnError, match=r"row 3: '#NAME\?' in cell A3 is an error"):
        labelled(samples / "error-cells.xlsx")
    book(["text", "label"], ["猫", "#N/A"]).save(path)
    assert list(whole(path)["label"]) == ["#N/A"]
    with pytest.raises(CeclcnnError, match="'#N/A' in cell B2"):
        labelled(path)


def test_with_no_header_columns_count_from_a(path, whole):
    made = book([], [None, "猫", 1], [None, "犬", 2])
    made.active["C3"].number_format = "00"
    made.save(path)
    assert whole(path, ["2"], no_header=True)["3"].to_dict() == {1: "", 2: "1", 3: "02"}


@settings(max_examples=60)
@given(st.data())
def test_a_damaged_part_is_read_or_refused_plainly(samples, tmp_path_factory, whole, data):
    changed = io.BytesIO()
    with (
        zipfile.ZipFile(samples / "merged-labels.xlsx") as old,
        zipfile.ZipFile(changed, "w") as new,
    ):
        victim = data.draw(st.sampled_from([n for n in old.namelist() if n.startswith("xl/")]))
        for name in old.namelist():
            content = old.read(name)
            if name == victim:
                at = data.draw(st.integers(0, len(content)))
                patch = data.draw(st.sampled_from([b"", b"9", b"999999999", b"x", b"<", b"-"]))
                content = content[:at] + patch + content[at + 1 :]
            new.writestr(name, content)
    path = tmp_path_factory.getbasetemp() / "damaged.xlsx"
    path.write_bytes(changed.getvalue())
    try:
        assert "text" in whole(path)
    except CeclcnnError as error:
        assert str(error).startswith(str(path))


@pytest.mark.parametrize("corner", ["XFD2", "XFD60000"])
def test_a_nearly_empty_sheet_is_read_in_small_batches(path, corner):
    made = book(["text"], ["猫"], *[["犬"]] * 100)
    made.active[corner] = "メモ"
    made.save(path)
    tables = [batch.rows for batch in read_texts(path, TextOptions())]
    assert [text for table in tables for text in table.columns[0] if text] == ["猫"] + ["犬"] * 100
    assert sum(table.columns[-1].count("メモ") for table in tables) == 1
    assert max(len(table.numbers) * len(table.names) for table in tables) < 1_100_000


def test_a_sheet_streams(path, monkeypatch):
    monkeypatch.setattr(cells, "BATCH_ROWS", 10)
    book(["text"], *[["猫"]] * 2000).save(path)
    rewrite(path, SHEET, b'<row r="2000"', b"<row <")
    batches = read_texts(path, TextOptions())
    assert next(batches).wanted == {"text": ["猫"] * 10}  # so the damage has not been reached
    with pytest.raises(CeclcnnError, match="damaged"):
        list(batches)


def test_a_merged_range_is_found_far_down_a_sheet(path, whole):
    made = book(["text", "label"], *[["猫" * 30_000, "a"]] * 12, ["犬", "b"], ["鮫"])
    made.active.merge_cells("B14:B15")
    made.save(path)
    assert list(whole(path)["label"])[-3:] == ["a", "b", "b"]


def test_strict_open_xml_keeps_its_formats_and_merges(path, whole):
    made = book(["text", "label"], ["猫", 1], ["犬"])
    made.active["B2"].number_format = "00"
    made.active.merge_cells("B2:B3")
    made.save(path)
    for parts, kind in [
        ([SHEET, "xl/workbook.xml", "xl/styles.xml"], "spreadsheetml"),
        (["_rels/.rels", "xl/workbook.xml", "xl/_rels/workbook.xml.rels"], "officeDocument"),
    ]:
        usual, strict = f"schemas.openxmlformats.org/{kind}/2006/", f"purl.oclc.org/ooxml/{kind}/"
        for part in parts:
            rewrite(path, part, usual.encode(), strict.encode())
    assert list(whole(path)["label"]) == ["01", "01"]


def test_a_row_past_excels_last_is_refused(path, whole, monkeypatch):
    book(["text"], ["猫"]).save(path)
    rewrite(path, SHEET, b'<row r="2"', b'<row r="999999999999"')
    monkeypatch.setattr(workbook, "MAX_SHEET_ROWS", 1000)
    with pytest.raises(CeclcnnError, match="past Excel's last"):
        whole(path)


def test_a_huge_range_that_is_only_declared_or_formatted_is_read(path, whole):
    made = book(["text"], ["猫"])
    made.active["XFD50000"].number_format = "00"
    made.save(path)
    assert list(whole(path)["text"]) == ["猫"]


def test_a_chart_sheet_is_passed_over(path, whole):
    made = book(["text"], ["猫"])
    made.create_chartsheet().add_chart(BarChart())
    made.save(path)
    assert list(whole(path)["text"]) == ["猫"]
