"""A client for MediaWiki's query API that keeps the API's rules, and every answer it has had.

Requests go one at a time with a pause, carry the user's contact, and yield to a lagging database
(maxlag) and to Retry-After. Answers are cached, which is all that resuming a crawl needs.
"""

import hashlib
import json
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import httpx
from pydantic import BaseModel, Field, ValidationError

from ceclcnn.errors import CeclcnnError
from ceclcnn.outputs import write_bytes
from ceclcnn.sources import web
from ceclcnn.sources.download import cache_folder

ARTICLE_NAMESPACE = 0
CATEGORY_NAMESPACE = 14
ATTEMPTS = 10
MAXLAG_SECONDS = 5
_PASSING_ERRORS = ("maxlag", "ratelimited", "readonly", "internal_api_error_DB")


class Page(BaseModel):
    title: str
    ns: int | None = None
    redirect: bool = False
    categoryinfo: dict[str, Any] = {}


class _Query(BaseModel):
    pages: list[Page] = []


class _Error(BaseModel):
    code: str
    info: str = ""


class _Answer(BaseModel):
    query: _Query | None = None
    error: _Error | None = None
    continuation: dict[str, Any] = Field(default={}, alias="continue")
    batchcomplete: Any = None


@dataclass(frozen=True)
class MediaWiki:
    api: str
    client: httpx.Client
    pause: float
    max_age: float
    """Seconds for which a cached answer stands."""

    def category_title(self, name: str) -> str:
        """The wiki's own spelling of a category's name, given with or without its prefix."""
        for title in (name, f"Category:{name}") if ":" in name else (f"Category:{name}",):
            for batch in self._query(titles=title, prop="categoryinfo", converttitles=1):
                for page in batch.pages:
                    if page.ns == CATEGORY_NAMESPACE and page.categoryinfo.get("size"):
                        return page.title
        raise CeclcnnError(f"the category {name!r} is empty or does not exist at {self.api}")

    def category_members(self, title: str) -> Iterator[Page]:
        """Articles and subcategories, but no redirects and no hidden categories.

        A redirect is an article's alias, and could land in another split than the article. Hidden
        categories gather pages for upkeep, not by subject.
        """
        for batch in self._query(
            generator="categorymembers",
            gcmtitle=title,
            gcmtype="page|subcat",
            gcmnamespace=f"{ARTICLE_NAMESPACE}|{CATEGORY_NAMESPACE}",
            gcmlimit="max",
            prop="info|categoryinfo",
        ):
            for page in batch.pages:
                if not (page.redirect or page.categoryinfo.get("hidden")):
                    yield page

    def _query(self, **question: str | int) -> Iterator[_Query]:
        """Only a missing `continue` ends a list: Wikipedia filters batches, and some come empty."""
        question |= {"action": "query", "format": "json", "formatversion": 2}
        continuation: dict[str, Any] = {}
        followed = set()
        while True:
            answer = self._answer(question | continuation)
            if answer.query:
                yield answer.query
            continuation = answer.continuation
            if not continuation:
                return
            if str(continuation) in followed:
                raise CeclcnnError(f"{self.api} continues a list in a circle, at {continuation}")
            followed.add(str(continuation))

    def _answer(self, parameters: dict[str, Any]) -> _Answer:
        key = hashlib.sha256(json.dumps([self.api, parameters]).encode()).hexdigest()
        cached = cache_folder() / "crawls" / f"{key[:32]}.json"
        if cached.is_file() and time.time() - cached.stat().st_mtime < self.max_age:
            with suppress(ValidationError):  # a damaged file is asked for again
                return _Answer.model_validate_json(cached.read_bytes())
        time.sleep(self.pause)
        try:
            answer = web.retrying(attempts=ATTEMPTS)(self._request, parameters)
        except httpx.HTTPStatusError as error:
            raise CeclcnnError(f"{self.api} refused the request: {error}") from error
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise CeclcnnError(
                f"no answer from {self.api} ({error}). What was read so far is kept: "
                "run again to resume"
            ) from error
        write_bytes(cached, answer.model_dump_json(by_alias=True, exclude_defaults=True).encode())
        return answer

    def _request(self, parameters: dict[str, Any]) -> _Answer:
        response = self.client.get(self.api, params=parameters | {"maxlag": MAXLAG_SECONDS})
        web.check_status(response)
        answer = _Answer()
        with suppress(ValidationError):
            answer = _Answer.model_validate_json(response.content)
        if not answer.model_fields_set:
            raise CeclcnnError(
                f"{self.api} does not answer as MediaWiki's API does; the address usually ends "
                f"in /w/api.php. The answer begins {response.text[:60]!r}"
            )
        if error := answer.error:  # errors arrive as HTTP 200
            if error.code.startswith(_PASSING_ERRORS):
                raise web.ServerBusy(f"{error.code}: {error.info}", response)
            raise CeclcnnError(f"{self.api} refused the request: {error.code}: {error.info}")
        return answer
