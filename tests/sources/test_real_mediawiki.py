"""The crawler against a real MediaWiki on loopback. docs/new-corpora.md says how to opt in."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

from ceclcnn.errors import CeclcnnError
from ceclcnn.sources import mediawiki
from ceclcnn.sources.categories import WikipediaCategories
from ceclcnn.sources.download import cache_folder

pytestmark = pytest.mark.skipif(
    "CECLCNN_MEDIAWIKI" not in os.environ,
    reason="set CECLCNN_MEDIAWIKI to MediaWiki's folder, such as /usr/share/mediawiki",
)

DISHES = {f"料理{number:03}" for number in range(520)}
PAGES = {
    **{title: ["食"] for title in DISHES},
    # These sort first and fill a whole batch, which the namespace filter then empties.
    **{f"Help:{number:03}": ["競技"] for number in range(505)},
    "Category:麺": ["食"],
    "Category:食": ["麺"],
    "Category:球 技": ["競技"],
    "うどん": ["麺"],
    "相撲": ["競技", "麺"],
    "ちゃんこ": ["食", "競技"],
    "野球 & 捕手+投手": ["球 技"],
    "饂飩": ["麺"],
    "Category:書きかけ": ["食"],
    "量子": ["書きかけ"],
}
OPENINGS = {"饂飩": "#REDIRECT [[うどん]]\n", "Category:書きかけ": "__HIDDENCAT__"}


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    program, folder = Path(os.environ["CECLCNN_MEDIAWIKI"]), tmp_path_factory.mktemp("wiki")
    settings = folder / "LocalSettings.php"
    environment = os.environ | {"MW_CONFIG_FILE": str(settings)}

    def maintain(script, *arguments):
        command = ["php", program / "maintenance" / script, *arguments]
        subprocess.run(command, env=environment, check=True, stdout=subprocess.DEVNULL)

    maintain(
        "install.php",
        *("--dbtype=sqlite", f"--dbpath={folder}", f"--confpath={folder}", "--lang=ja"),
        *("--server=http://127.0.0.1", "--scriptpath=", f"--pass={os.urandom(12).hex()}"),
        *("Test", "Admin"),
    )
    with settings.open("a") as appended:
        # Miser mode is how Wikipedia runs. Messages are cached here, not in the system's folder.
        appended.write(
            f"\n$wgMiserMode = true;\n$wgJobRunRate = 0;\n$wgCacheDirectory = '{folder}';\n"
        )
    dump = folder / "pages.xml"
    dump.write_bytes(as_dump(PAGES).encode())
    maintain("importDump.php", dump)
    command = ["php", "-q", "-S", "127.0.0.1:0", "-t", program]
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as php:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+", php.stderr.readline())[0] + "/api.php"
        finally:
            php.terminate()


def as_dump(pages):
    entries = "".join(
        f"<page><title>{title.replace('&', '&amp;')}</title><revision>"
        "<timestamp>2020-01-01T00:00:00Z</timestamp><contributor><ip>127.0.0.1</ip></contributor>"
        f"<text>{OPENINGS.get(title, '')}"
        f"{''.join(f'[[Category:{name}]]' for name in categories)}</text></revision></page>"
        for title, categories in pages.items()
    )
    return f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">{entries}</mediawiki>'


def crawl(api, roots):
    return WikipediaCategories(
        api=api, contact="me@example.org", roots=roots, depth=9, pause=0
    ).rows()


def test_a_long_category_an_empty_batch_and_a_cycle(api):
    rows = crawl(api, {"food": "カテゴリ:食", "sport": "競技"})
    assert {label: set(titles) for label, titles in rows.groupby("label")["text"]} == {
        "food": DISHES | {"うどん"},
        "sport": {"相撲", "野球 & 捕手+投手"},
    }
    answers = [json.loads(path.read_bytes()) for path in cache_folder().rglob("*.json")]
    assert any("continue" in answer and not answer.get("query") for answer in answers)


def test_an_unknown_root(api):
    with pytest.raises(CeclcnnError, match="'競枝' is empty or does not exist"):
        crawl(api, ["食", "競枝"])


def test_the_wikis_own_maxlag_answer_is_waited_for(api, waits, monkeypatch):
    monkeypatch.setattr(mediawiki, "MAXLAG_SECONDS", -2)  # less than any lag
    with pytest.raises(CeclcnnError, match="maxlag"):
        crawl(api, ["食", "競技"])
    assert waits[:4] == [5, 5, 5, 8]
