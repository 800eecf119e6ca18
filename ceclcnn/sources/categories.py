"""Wikipedia titles labelled by their nearest root category, as Liu et al. 2017 made theirs."""

import hashlib
import re
from collections import defaultdict
from typing import Annotated, Literal, Self

import pandas as pd
from pydantic import Field, HttpUrl, NonNegativeInt, PositiveInt, field_validator, model_validator

from ceclcnn.errors import CeclcnnError
from ceclcnn.limits import MAX_CLASSES
from ceclcnn.progress import log, tracked
from ceclcnn.sources import web
from ceclcnn.sources.corpus import Source
from ceclcnn.sources.mediawiki import ARTICLE_NAMESPACE, CATEGORY_NAMESPACE, MediaWiki

# The API would read a | as the start of a second name.
Category = Annotated[str, Field(pattern=r"^[^|]+$")]
Claims = dict[str, set[str]]
"""For each title, the classes that reach it at one depth."""

_CONTACT = re.compile(r"[^\s@]+@[^\s@]+\.\w+|https?://\S+")
_PLACEHOLDER = re.compile(r"[@/.]example\.(com|net|org)\b")


class WikipediaCategories(Source):
    source: Literal["wikipedia-categories"] = "wikipedia-categories"
    contact: str
    roots: dict[str, list[Category]] = Field(min_length=2, max_length=MAX_CLASSES)
    language: str | None = Field(None, pattern=r"^[a-z]+(-[a-z]+)*$")
    api: HttpUrl | None = None
    depth: NonNegativeInt = 2
    pages_per_class: PositiveInt = 5_000
    pause: float = Field(0.5, ge=0, le=3600)
    cache_days: float = Field(7, ge=0)

    @field_validator("roots", mode="before")
    @classmethod
    def _expand_shorthands(cls, roots: object) -> object:
        if isinstance(roots, list):
            return {str(name): [name] for name in roots}
        if isinstance(roots, dict):
            return {
                key: [names] if isinstance(names, str) else names for key, names in roots.items()
            }
        return roots

    @model_validator(mode="after")
    def _check_address_and_contact(self) -> Self:
        if (self.language is None) == (self.api is None):
            raise ValueError("give either `language`, such as ja, or `api`, the address of api.php")
        fits_header = self.contact.isascii() and self.contact.isprintable()
        is_placeholder = self.language and _PLACEHOLDER.search(self.contact)
        if is_placeholder or not (fits_header and _CONTACT.search(self.contact)):
            raise ValueError(
                f"`contact` is {self.contact!r}; the wiki's operators ask for your own e-mail "
                "address or web page, in ASCII"
            )
        return self

    def rows(self) -> pd.DataFrame:
        api = str(self.api or f"https://{self.language}.wikipedia.org/w/api.php")
        with web.client(contact=self.contact) as client:
            titles = self._walk(MediaWiki(api, client, self.pause, self.cache_days * 24 * 3600))
        if empty := [label for label in self.roots if not titles[label]]:
            raise CeclcnnError(
                f"no article within depth {self.depth} is nearest to {', '.join(empty)}; "
                "raise `depth` or choose other `roots`"
            )
        rows = [(title, title, label) for label in self.roots for title in sorted(titles[label])]
        return pd.DataFrame(rows, columns=["id", "text", "label"])

    def _walk(self, wiki: MediaWiki) -> dict[str, list[str]]:
        """Breadth first from all roots at once, so that a title is first met at its least depth.

        A full class walks on while others fill: the pages nearest to it must not fall to them.
        """
        categories: Claims = defaultdict(set)
        for label, names in self.roots.items():
            for name in names:
                categories[wiki.category_title(name)].add(label)
        titles: dict[str, list[str]] = {label: [] for label in self.roots}
        met = set(categories)
        for depth in range(self.depth + 1):
            articles, categories = _members(wiki, categories, met, f"Depth {depth}")
            met.update(articles, categories)
            ties = 0
            # In the API's order a class that fills up would get titles that all begin alike.
            for title in sorted(articles, key=self._lot):
                label, *rivals = articles[title]
                ties += bool(rivals)
                if not rivals and len(titles[label]) < self.pages_per_class:
                    titles[label].append(title)
            log.info("depth %d: %d new articles, %d dropped as ties", depth, len(articles), ties)
            if not categories or min(map(len, titles.values())) == self.pages_per_class:
                break
        return titles

    def _lot(self, title: str) -> bytes:
        return hashlib.sha256(f"{self.split_seed} {title}".encode()).digest()


def _members(
    wiki: MediaWiki, categories: Claims, met: set[str], description: str
) -> tuple[Claims, Claims]:
    """The articles and the subcategories, one step below `categories`, that were not met before."""
    articles: Claims = defaultdict(set)
    subcategories: Claims = defaultdict(set)
    for category in tracked(sorted(categories), description):
        for page in wiki.category_members(category):
            if page.ns in (ARTICLE_NAMESPACE, CATEGORY_NAMESPACE) and page.title not in met:
                claims = articles if page.ns == ARTICLE_NAMESPACE else subcategories
                claims[page.title] |= categories[category]
    return articles, subcategories
