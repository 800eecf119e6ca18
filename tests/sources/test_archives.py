import io
import random
import tarfile
import zipfile

import pytest

from ceclcnn.errors import CeclcnnError
from ceclcnn.sources import archives
from ceclcnn.sources.archives import members

FILES = {"作品/a.txt": random.Random(0).randbytes(3000), "../../escape.txt": b"x", "empty": b""}


def tarred(files, compression):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=f"w:{compression}") as archive:
        link = tarfile.TarInfo("link")
        link.type, link.linkname = tarfile.SYMTYPE, "../elsewhere"
        archive.addfile(link)
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return packed.getvalue()


@pytest.fixture(params=["zip", "gz", "xz", "bz2"])
def pack(request, zipped):
    return zipped if request.param == "zip" else lambda files: tarred(files, request.param)


@pytest.fixture
def path(tmp_path):
    (tmp_path / "a" / "b").mkdir(parents=True)
    return tmp_path / "a" / "b" / "archive"


def test_regular_files_are_read_and_nothing_is_written(pack, path, tmp_path, monkeypatch):
    monkeypatch.chdir(path.parent)
    path.write_bytes(pack(FILES))
    assert dict(members(path)) == FILES
    assert [found for found in tmp_path.rglob("*") if not found.is_dir()] == [path]


@pytest.mark.parametrize("kept", [0, 10, 1500, -5])
def test_a_cut_archive_is_refused(pack, path, kept):
    path.write_bytes(pack(FILES)[:kept])
    with pytest.raises(CeclcnnError, match="not a whole zip or tar"):
        list(members(path))


def test_a_changed_byte_is_noticed(pack, path):
    content = bytearray(pack(FILES))
    content[1500] ^= 1
    path.write_bytes(content)
    with pytest.raises(CeclcnnError, match="not a whole zip or tar"):
        list(members(path))


def test_the_size_limit_counts_all_members(pack, path, monkeypatch):
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", 100_000)
    path.write_bytes(pack({"a": bytes(60_000), "b": bytes(60_000)}))
    with pytest.raises(CeclcnnError, match="the limit is 100,000"):
        list(members(path))


def test_a_zip_whose_unpacking_cannot_be_bounded_is_refused(zipped, path):
    path.write_bytes(zipped(FILES, zipfile.ZIP_BZIP2))
    with pytest.raises(CeclcnnError, match="other than deflate"):
        list(members(path))
