import hashlib
import time
from email.utils import formatdate

import pytest

from ceclcnn.errors import CeclcnnError
from ceclcnn.sources import download
from ceclcnn.sources.download import cache_folder, fetch

CONTENT = "吾輩は猫である".encode() * 100
SHA256 = hashlib.sha256(CONTENT).hexdigest()

pytestmark = pytest.mark.usefixtures("waits")


@pytest.fixture
def url(server):
    server.files["/a.txt"] = CONTENT
    return f"{server.url}/a.txt"


def cached_files():
    return [path for path in cache_folder().rglob("*") if path.is_file()]


def test_a_file_is_fetched_once_and_only_a_request_pauses(server, url, waits):
    for _ in range(2):
        assert fetch(url, sha256=SHA256, pause=3).read_bytes() == CONTENT
    assert (len(server.requests), waits) == (1, [3])


def test_a_damaged_or_old_copy_is_fetched_again(server, url):
    fetch(url, sha256=SHA256).write_bytes(b"rot")
    assert fetch(url, sha256=SHA256).read_bytes() == CONTENT
    fetch(url, sha256=SHA256, max_age=0)
    assert len(server.requests) == 3


def test_a_wrong_checksum_is_named_and_not_cached(url):
    with pytest.raises(CeclcnnError, match=f"is {SHA256}, not 000"):
        fetch(url, sha256="0" * 64)
    assert cached_files() == []


def test_passing_faults_are_waited_out(server, url, waits):
    cut = (200, {"Content-Length": len(CONTENT)}, CONTENT[:50])
    server.faults += [cut, (503, {}, b""), (429, {"Retry-After": "30"}, b"<html>")]
    assert fetch(url).read_bytes() == CONTENT
    assert waits == [1, 2, 30]


def test_a_rate_limit_is_named_and_a_rerun_goes_on_over_the_same_connection(server):
    server.protocol = "HTTP/1.1"
    server.files = {f"/{number}.txt": CONTENT for number in range(5)}
    server.faults += [None] * 3 + [(429, {}, b"Slow down")] * download.ATTEMPTS

    def fetch_all():
        return [fetch(server.url + path).read_bytes() for path in server.files]

    with pytest.raises(CeclcnnError, match=r"rate-limited \(HTTP 429.*run again to go on$"):
        fetch_all()
    assert fetch_all() == [CONTENT] * 5
    assert (server.connections, len(server.requests)) == (1, 5 + download.ATTEMPTS)


def test_retry_after_may_be_a_date(server, url, waits):
    server.faults.append((429, {"Retry-After": formatdate(time.time() + 1000, usegmt=True)}, b""))
    fetch(url)
    assert waits == [pytest.approx(1000, abs=100)]


def test_a_wait_of_days_is_reported_not_taken(server, url, waits):
    server.faults.append((429, {"Retry-After": "500000"}, b""))
    with pytest.raises(CeclcnnError, match="retry after 500000 s"):
        fetch(url)
    assert waits == []


@pytest.mark.parametrize("damage", [lambda whole: whole[:-9], lambda _: b"<html>Log in</html>"])
def test_an_unpinned_archive_is_checked_before_it_is_cached(server, zipped, damage):
    whole = server.files["/a.zip"] = zipped({"a.txt": CONTENT})
    server.faults.append((200, {"Content-Length": None}, damage(whole)))
    with pytest.raises(CeclcnnError, match=r"a\.zip is not a whole"):
        fetch(f"{server.url}/a.zip")
    assert cached_files() == []
    assert fetch(f"{server.url}/a.zip").read_bytes() == whole


def test_an_endless_download_stops(url, monkeypatch):
    monkeypatch.setattr(download, "MAX_UNPACKED_BYTES", 100)
    with pytest.raises(CeclcnnError, match="over the limit"):
        fetch(url)
    assert cached_files() == []


def test_with_no_network_the_message_names_the_address_and_the_mirror(server, url):
    server.shutdown()
    server.server_close()
    with pytest.raises(CeclcnnError, match=f"{url}.*CECLCNN_MIRROR"):
        fetch(url)


def test_a_folder_serves_as_mirror(server, url, tmp_path, monkeypatch):
    monkeypatch.setenv("CECLCNN_MIRROR", str(tmp_path))
    with pytest.raises(CeclcnnError, match="CECLCNN_MIRROR has no copy"):
        fetch(url)
    copy = tmp_path / url.removeprefix("http://")
    copy.parent.mkdir()
    copy.write_bytes(b"other")
    with pytest.raises(CeclcnnError, match="damaged or has changed"):
        fetch(url, sha256=SHA256)
    copy.write_bytes(CONTENT)
    assert fetch(url, sha256=SHA256).read_bytes() == CONTENT
    assert server.requests == []


def test_a_mirrors_failure_never_reaches_the_real_host(server, url, monkeypatch):
    monkeypatch.setenv("CECLCNN_MIRROR", f"{server.url}/mirror/")
    with pytest.raises(CeclcnnError, match=r"from CECLCNN_MIRROR.*404"):
        fetch(url)
    assert [request.path for request in server.requests] == [url.replace("http://", "/mirror/")]


def test_a_mirrors_unpinned_copy_is_not_taken_for_the_public_one(server, url, monkeypatch):
    server.files[url.replace("http://", "/mirror/")] = b"mirrored"
    monkeypatch.setenv("CECLCNN_MIRROR", f"{server.url}/mirror")
    assert fetch(url).read_bytes() == b"mirrored"
    monkeypatch.delenv("CECLCNN_MIRROR")
    assert fetch(url).read_bytes() == CONTENT


@pytest.mark.parametrize("url", ["http://a/../../b", "http://a/%2e%2e/b", "file:///b", "http://["])
def test_an_address_cannot_climb_out_of_the_mirror(url, tmp_path, monkeypatch):
    monkeypatch.setenv("CECLCNN_MIRROR", str(tmp_path))
    with pytest.raises(CeclcnnError, match=r"is not a .*address"):
        fetch(url)
