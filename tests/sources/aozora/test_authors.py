import random
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from ceclcnn.errors import CeclcnnError
from ceclcnn.sources.aozora import AozoraAuthors, AozoraManifest
from ceclcnn.sources.aozora.catalogue import CATALOGUE_URL, COLUMNS
from ceclcnn.sources.corpus import read_corpus
from stages.ingest import ingest

PERSON = ["person", "family", "given", "family_reading", "given_reading", "family_roman"]
PERSON += ["given_roman", "born", "died"]
OGAI = "000129 森 鴎外 もり おうがい Mori Ogai 1862-02-17 1922-07-09"
PEN_NAME = "000315 森 林太郎 もり りんたろう Mori Rintaro 1862-02-17 1922-07-09"
AKUTAGAWA = "000879 芥川 竜之介 あくたがわ りゅうのすけ Akutagawa Ryunosuke 1892-03-01 1927-07-24"


def story(number, length=1200):
    return "".join(
        map(chr, random.Random(number).choices(list(map(ord, "山川草木花鳥風月")), k=length))
    )


def listing(number, person, **changes):
    return (
        dict(
            dict(zip(PERSON, person.split(), strict=True)),
            work=f"{number:06}",
            title=f"作{number}",
            title_reading=f"さく{number}",
            orthography="新字新仮名",
            work_copyright="なし",
            person_copyright="なし",
            role="著者",
            path=f"https://www.aozora.gr.jp/cards/files/{number}_ruby.zip",
            encoding="ShiftJIS",
        )
        | changes
    )


@pytest.fixture
def build(server, zipped, tmp_path, monkeypatch):
    listings = [listing(number, OGAI if number < 10 else AKUTAGAWA) for number in range(1, 20)]
    listings += [
        listing(1, PEN_NAME),
        listing(20, OGAI, role="翻訳者"),
        listing(21, OGAI, work_copyright="あり"),
        listing(22, OGAI, orthography="旧字旧仮名", title="舊", title_reading="さく2"),
        listing(23, OGAI),  # too short
        listing(24, OGAI),
        listing(24, AKUTAGAWA),
        listing(25, OGAI, path="https://elsewhere.test/25.zip"),
        listing(26, AKUTAGAWA),  # a collection
    ]
    texts = {number: story(number) for number in range(1, 26)}
    texts |= {23: story(23, 100), 26: story(10) + story(11)}
    for number, text in texts.items():
        work = f"題\r\n著者\r\n\r\n{text}\r\n底本：本".encode("cp932")
        server.files[f"/www.aozora.gr.jp/cards/files/{number}_ruby.zip"] = zipped({"a.txt": work})
    catalogue = pd.DataFrame(listings).rename(columns={new: old for old, new in COLUMNS.items()})
    server.files[CATALOGUE_URL.removeprefix("https:/")] = zipped(
        {"list.csv": catalogue.to_csv(index=False).encode("utf-8-sig")}
    )
    monkeypatch.setenv("CECLCNN_MIRROR", server.url)

    def corpus(**settings):
        defaults = {"authors": [129, 879], "pause": 0}
        return AozoraAuthors(**defaults | settings).corpus()

    return corpus


def splits(corpus):
    return dict(
        zip(corpus["id"].str.extract(r"\((\d+)\)")[0].astype(int), corpus["split"], strict=True)
    )


def test_only_free_long_works_that_the_author_wrote_alone_are_taken(build):
    corpus = build()
    assert list(splits(corpus)) == [*range(1, 20), 26]
    assert corpus.iloc[0].tolist()[:3] == ["作1 (1)", story(1), "森鴎外"]
    assert corpus.groupby("label")["split"].nunique().tolist() == [3, 3]


@pytest.mark.parametrize(
    "authors",
    [
        ["森 鷗外", "芥川　龍之介"],
        ["000129", "879"],
        ["Mori Ōgai", "ryunosuke akutagawa"],
        ["もりおうがい", "芥川竜之介"],
    ],
)
def test_names_may_be_spelled_in_many_ways(build, authors):
    assert set(build(authors=authors, works_per_author=3)["label"]) == {"森鴎外", "芥川竜之介"}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"authors": [129, "芥川竜之助"]}, r"did you mean 芥川竜之介 \(879\)"),
        ({"authors": [129, "芥川"]}, "did you mean 芥川竜之介"),
        ({"authors": [129, 5]}, "no person with the id 5"),
        ({"authors": [129, ""]}, "give a name"),
        ({"authors": [129, "森林太郎"]}, "are one person"),
        ({"orthography": "旧字旧仮名"}, "芥川竜之介 wrote no work"),
    ],
)
def test_a_bad_choice_is_named_before_any_work_is_fetched(build, server, settings, message):
    with pytest.raises(CeclcnnError, match=message):
        build(**settings)
    assert len(server.requests) == 1


def test_editions_and_collections_stay_in_one_split(build):
    for seed in range(8):
        split = splits(build(orthography="any", split_seed=seed))
        assert split[2] == split[22]
        assert split[10] == split[11] == split[26]


def test_no_more_is_fetched_than_needed_each_zip_after_a_pause_and_once(build, server, waits):
    for _ in range(2):
        assert len(build(works_per_author=3, min_length=0, pause=2)) == 6
    assert (len(server.requests), waits) == (7, [2] * 6)


def test_the_manifest_builds_the_same_corpus(build, tmp_path, monkeypatch):
    block = "datasets.jmdict={source: aozora-authors, authors: [129, 879], pause: 0}"
    monkeypatch.chdir(Path(__file__).parents[3])
    ingest(tmp_path / "corpus.parquet", tmp_path / "works.csv", [block])
    monkeypatch.setenv("CECLCNN_CACHE", str(tmp_path / "another machine"))
    again = AozoraManifest(manifest=tmp_path / "works.csv", pause=0).corpus()
    assert again.equals(read_corpus(tmp_path / "corpus.parquet")[again.columns])


def test_a_failed_build_says_how_to_go_on(build, server):
    del server.files["/www.aozora.gr.jp/cards/files/12_ruby.zip"]
    with pytest.raises(CeclcnnError, match="add 12 to `skip_works`"):
        build()
    with pytest.raises(CeclcnnError, match="lower `min_length`"):
        build(min_length=9_999)
    assert 12 not in splits(build(skip_works=[12]))


def test_ten_real_authors_over_http_share_no_passage_across_splits(
    shared_data, server, tmp_path, monkeypatch
):
    server.answer = lambda asked: (200, {}, (shared_data / f"mirror{asked.path}").read_bytes())
    monkeypatch.setenv("CECLCNN_MIRROR", server.url)
    authors = (
        "夏目漱石 森鷗外 芥川龍之介 太宰治 宮沢賢治 泉鏡花 島崎藤村 谷崎潤一郎 江戸川乱歩 夢野久作"
    )
    corpus = AozoraAuthors(authors=authors.split(), min_length=0, pause=0).corpus()
    assert len(corpus) == 883
    hashes = {split: every_passage(texts) for split, texts in corpus.groupby("split")["text"]}
    for one, other in (("train", "val"), ("train", "test"), ("val", "test")):
        places = np.searchsorted(hashes[one], hashes[other]) % len(hashes[one])
        assert not (hashes[one][places] == hashes[other]).any()


def every_passage(texts, length=50):
    """Sorted hashes of every run of letters: none is skipped, as the product's search does."""
    letters = re.sub(r"\W", "", "".join(texts))
    points = np.frombuffer(letters.encode("utf-32-le"), dtype="<u4")
    hashes = np.zeros(len(points) - length + 1, dtype=np.uint64)
    for offset in range(length):
        hashes *= np.uint64(1_000_003)
        hashes += points[offset : offset + len(hashes)]
    return np.sort(hashes)
