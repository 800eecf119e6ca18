import hashlib
from pathlib import Path

import pytest

from ceclcnn.errors import CeclcnnError
from ceclcnn.sources.aozora import AozoraManifest

TEXT = "題\r\n著者\r\n\r\n　柿《かき》だ。\r\n　栗だ。".encode("cp932")
SHA256 = hashlib.sha256(TEXT).hexdigest()


@pytest.fixture
def read(tmp_path, server, zipped):
    server.files["/7_ruby.zip"] = zipped({"a.txt": TEXT})

    def rows(*lines):
        manifest = tmp_path / "works.csv"
        text = "\n".join(["author,title,split,path,sha256", *lines])
        manifest.write_bytes(text.format(url=f"{server.url}/7_ruby.zip", sum=SHA256).encode())
        return AozoraManifest(manifest=manifest, pause=0).rows().to_numpy().tolist()

    return rows


def test_a_row_names_the_work_and_keeps_its_layout(read):
    assert read("甲,柿, Test ,{url},{sum}") == [["柿 (7)", "　柿だ。\n　栗だ。", "甲", "test"]]


def test_a_revised_work_is_refused_until_the_manifest_accepts_it(read, server, zipped):
    read("甲,柿,test,{url},{sum}")
    revised = TEXT + b"!"
    server.files["/7_ruby.zip"] = zipped({"a.txt": revised})
    assert read("甲,柿,test,{url}," + hashlib.sha256(revised).hexdigest())[0][1].endswith("!")
    with pytest.raises(CeclcnnError, match="has changed"):
        read("甲,柿,test,{url},{sum}")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("甲,栗,tset,{url}2,{sum}", "'栗' has the split 'tset'"),
        (",栗,test,{url}2,{sum}", "has no author"),
        ("甲,栗,test,{url}2,abc", "not 64 hex digits"),
        ("甲,栗,train,{url},{sum}", "list each work once"),
    ],
)
def test_a_bad_row_is_named_before_any_download(read, server, line, message):
    with pytest.raises(CeclcnnError, match=message):
        read("甲,柿,test,{url},{sum}", line)
    assert server.requests == []


def test_the_104_works(mirror):
    rows = AozoraManifest(manifest=Path(__file__).parents[3] / "data" / "aozora-104.csv").rows()
    assert rows["split"].value_counts().to_dict() == {"train": 71, "test": 23, "val": 10}
    assert rows["label"].nunique() == 10
    assert (
        "吾輩は猫である。名前はまだ無い。"
        in rows.set_index("id")["text"]["吾輩は猫である (789)"][:40]
    )
