"""The crawler against a local server that answers as MediaWiki does, and plays its faults."""

import json

import pytest
from pydantic import ValidationError

from ceclcnn.errors import CeclcnnError
from ceclcnn.sources.categories import WikipediaCategories
from ceclcnn.sources.download import cache_folder
from ceclcnn.sources.mediawiki import ATTEMPTS

GRAPH = {
    "食": [
        "寿司",
        "茶",
        "ちゃんこ",
        "Template:食",
        "Template:酒",
        "Template:麺",
        "分類:麺",
        "分類:祭",
    ],
    "麺": ["うどん", "相撲", "寿司", "分類:食", "分類:蕎麦"],
    "蕎麦": ["ざる", "捕手", "笊", "分類:書きかけ"],
    "書きかけ": ["量子"],
    "競技": ["相撲", "ちゃんこ", "分類:野球", "分類:祭"],
    "野球": ["捕手", "茶", "投手"],
    "祭": ["綱引き"],
}
NEAREST = {"食": {"寿司", "茶", "うどん", "ざる"}, "競技": {"相撲", "捕手", "投手"}}
BATCH = 2
MARKS = {"笊": {"redirect": True}, "分類:書きかけ": {"categoryinfo": {"hidden": True}}}

pytestmark = pytest.mark.usefixtures("waits")


def reply(body, headers=None):
    return 200, headers or {}, json.dumps(body).encode()


def answer(request):
    query = request.query
    if "titles" in query:
        prefix, _, name = query["titles"].partition(":")
        page = {"ns": 14 if prefix in ("Category", "分類") else 0, "title": f"分類:{name}"}
        if name in GRAPH:
            page["categoryinfo"] = {"size": len(GRAPH[name])}
        return reply({"query": {"pages": [page]}})
    titles = GRAPH[query["gcmtitle"].partition(":")[2]]
    start = int(query.get("gcmcontinue", 0))
    namespaces = {"分類": 14, "Template": 10}
    batch = [
        {"ns": namespaces.get(title.partition(":")[0], 0), "title": title, **MARKS.get(title, {})}
        for title in titles[start : start + BATCH]
    ]
    # As on Wikipedia, the filter comes after the cut, so 食's third batch is empty.
    wanted = [page for page in batch if str(page["ns"]) in query["gcmnamespace"].split("|")]
    body = {"query": {"pages": wanted}} if wanted else {"batchcomplete": True}
    if start + BATCH < len(titles):
        body["continue"] = {"gcmcontinue": str(start + BATCH), "continue": "-||"}
    return reply(body)


@pytest.fixture
def crawl(server):
    server.answer = answer

    def run(**settings):
        defaults = {"contact": "me@example.org", "roots": ["食", "競技"], "depth": 9, "pause": 0}
        rows = WikipediaCategories(api=f"{server.url}/w/api.php", **defaults | settings).rows()
        assert rows["text"].is_unique
        return {label: set(titles) for label, titles in rows.groupby("label")["text"]}

    return run


def test_the_nearest_root_labels_a_page_through_cycles_and_empty_batches(crawl, server):
    assert crawl() == NEAREST
    questions = [str(request.query) for request in server.requests]
    assert len(questions) == len(set(questions))


def test_redirects_and_hidden_categories_are_left_out(crawl):
    assert crawl(roots=["蕎麦", "祭"])["蕎麦"] == {"ざる", "捕手"}


def test_the_walk_stops_at_the_depth(crawl):
    assert crawl(depth=0) == {"食": {"寿司", "茶"}, "競技": {"相撲"}}


def test_full_classes_end_the_walk_and_hold_the_nearest_pages(crawl, server):
    found = crawl(pages_per_class=2)
    assert found["食"] == {"寿司", "茶"}
    assert found["競技"] in ({"相撲", "捕手"}, {"相撲", "投手"})
    assert "分類:蕎麦" not in [request.query.get("gcmtitle") for request in server.requests]


def test_a_class_may_have_a_name_and_several_roots(crawl):
    found = crawl(roots={"noodles": ["分類:麺", "Category:蕎麦"], "ball": "野球"}, depth=0)
    assert found == {"noodles": {"うどん", "相撲", "寿司", "ざる"}, "ball": {"茶", "投手"}}


def test_every_request_pauses_and_carries_the_contact_and_maxlag(crawl, server, waits):
    crawl(pause=0.25)
    assert waits == [0.25] * len(server.requests)
    for request in server.requests:
        assert "(me@example.org)" in request.headers["User-Agent"]
        assert request.query["maxlag"] == "5"


@pytest.mark.parametrize(
    ("fault", "wait"),
    [
        (reply({"error": {"code": "maxlag", "info": "7 s lagged"}}, {"Retry-After": "5"}), 5),
        ((429, {"Retry-After": "42"}, b"<!DOCTYPE html>Too many requests"), 42),
        ((503, {}, b"<html>"), 1),
        ((200, {"Content-Length": 999}, b'{"query": {"categorym'), 1),
    ],
)
def test_a_passing_fault_is_waited_out(crawl, server, waits, fault, wait):
    server.faults += [None, None, None, fault]
    assert crawl() == NEAREST
    assert waits == [wait]


def test_an_interrupted_crawl_resumes_where_it_stopped(crawl, server):
    server.faults += [None] * 5 + [(503, {}, b"")] * ATTEMPTS
    with pytest.raises(CeclcnnError, match="run again to resume"):
        crawl()
    answered = [request.query for request in server.requests[:5]]
    server.requests.clear()
    assert crawl() == NEAREST
    assert not any(request.query in answered for request in server.requests)


def test_damaged_and_old_answers_are_asked_for_again(crawl, server):
    crawl()
    whole_crawl = len(server.requests)
    next(cache_folder().rglob("*.json")).write_text('{"que')
    assert crawl() == NEAREST
    assert len(server.requests) == whole_crawl + 1
    crawl(cache_days=0)
    assert len(server.requests) == 2 * whole_crawl + 1


@pytest.mark.parametrize(
    ("faults", "message"),
    [
        ([reply({"error": {"code": "readapidenied", "info": "Log in"}})], "readapidenied: Log in"),
        ([(200, {}, b"<html>Main page")], "does not answer as MediaWiki"),
        ([reply({"hello": 1})], "does not answer as MediaWiki"),
        ([(403, {}, b"")], "refused the request: HTTP 403 Forbidden$"),
        ([(403, {}, b"<style>p {}</style><p>No\n robots&#33;\x1b</p>")], "Forbidden: No robots!$"),
        ([reply({"continue": {"gcmcontinue": "1"}})] * 2, "in a circle"),
    ],
)
def test_a_lasting_fault_is_named_at_once(crawl, server, waits, faults, message):
    server.faults += faults
    with pytest.raises(CeclcnnError, match=message):
        crawl()
    assert waits == []


def test_roots_that_yield_nothing_are_named(crawl):
    with pytest.raises(CeclcnnError, match="'競枝' is empty or does not exist"):
        crawl(roots=["食", "競枝"])
    with pytest.raises(CeclcnnError, match="nearest to a, b"):
        crawl(roots={"a": "食", "b": "食"})


@pytest.mark.parametrize(
    "settings",
    [
        {"language": "ja"},
        {"language": "ja", "contact": "nobody"},
        {"language": "ja", "contact": "you@example.org"},
        {"language": "ja", "contact": "me@lab.test\r\nX: y"},
        {"language": "ja.test/", "contact": "me@lab.test"},
        {"contact": "me@lab.test"},
    ],
)
def test_a_real_contact_and_one_address_are_required(settings):
    with pytest.raises(ValidationError, match=r"contact|language"):
        WikipediaCategories(roots=["食", "競技"], **settings)
