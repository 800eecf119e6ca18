"""A new corpus of Aozora Bunko works by the authors that the user names."""

import hashlib
from collections.abc import Iterator
from itertools import islice
from typing import Annotated, Any, Literal, get_args

import pandas as pd
from pydantic import Field, NonNegativeInt, PositiveInt, StrictInt

from ceclcnn.errors import CeclcnnError
from ceclcnn.progress import log, tracked
from ceclcnn.sources.aozora.catalogue import Author, find_author, fold, read_catalogue, usable_works
from ceclcnn.sources.aozora.editions import link_works
from ceclcnn.sources.aozora.manifest import MANIFEST_COLUMNS
from ceclcnn.sources.aozora.works import PAUSE_SECONDS, Pause, read_work, row_id
from ceclcnn.sources.corpus import SPLITS, Source, build_corpus
from ceclcnn.text import normalise

Orthography = Literal["新字新仮名", "新字旧仮名", "旧字新仮名", "旧字旧仮名", "その他"]


class AozoraAuthors(Source):
    source: Literal["aozora-authors"] = "aozora-authors"
    authors: list[StrictInt | str] = Field(min_length=2)
    works_per_author: PositiveInt | None = None
    orthography: (
        Literal["modern", "any"] | Orthography | Annotated[list[Orthography], Field(min_length=1)]
    ) = "modern"
    min_length: NonNegativeInt = 1_000
    skip_works: list[PositiveInt] = Field(default_factory=list)
    pause: Pause = PAUSE_SECONDS

    def rows(self) -> pd.DataFrame:
        catalogue = read_catalogue()
        # Names are checked before the long, slow download.
        candidates = {
            author: self._candidates(catalogue, author) for author in self._named(catalogue)
        }
        works = pd.concat(
            [self._chosen(author, listed) for author, listed in candidates.items()],
            ignore_index=True,
        )
        return works.assign(split=self._splits(works), author=works["label"])

    def corpus(self) -> pd.DataFrame:
        """With the columns of a manifest as well, from which it can be built again."""
        works = self.rows()
        rows = works[["text", "label", "split"]].assign(id=works["path"])
        corpus = build_corpus(rows, seed=self.split_seed)
        kept = works.set_index("path", drop=False).loc[corpus["id"]].reset_index(drop=True)
        listed = [name for name in MANIFEST_COLUMNS if name not in corpus]
        return corpus.assign(**{name: kept[name] for name in ["id", *listed]})

    def _named(self, catalogue: pd.DataFrame) -> list[Author]:
        named: dict[str, Author] = {}
        for wanted in self.authors:
            author = find_author(catalogue, wanted)
            if author.identity in named:
                raise CeclcnnError(
                    f"{wanted!r} and {named[author.identity].name} are one person; name them once"
                )
            named[author.identity] = author
        return list(named.values())

    def _orthographies(self) -> list[str]:
        if isinstance(self.orthography, list):
            return list(self.orthography)
        shorthands = {"modern": ["新字新仮名"], "any": list(get_args(Orthography))}
        return shorthands.get(self.orthography, [self.orthography])

    def _candidates(self, catalogue: pd.DataFrame, author: Author) -> pd.DataFrame:
        works = usable_works(catalogue, author, self._orthographies())
        works = works[~works["work"].astype(int).isin(self.skip_works)]
        if works.empty:
            raise CeclcnnError(
                f"{author.name} wrote no work in Aozora Bunko that is out of copyright and in "
                f"{' or '.join(self._orthographies())}; see `orthography`, or leave the author out"
            )
        # Each work draws its own lot, so a catalogue that grows leaves the order of the rest alone.
        return works.sort_values("work", key=lambda numbers: numbers.map(self._lot))

    def _lot(self, work: str) -> str:
        return hashlib.sha256(f"{self.split_seed} {work}".encode()).hexdigest()

    def _chosen(self, author: Author, candidates: pd.DataFrame) -> pd.DataFrame:
        wanted = min(self.works_per_author or len(candidates), len(candidates))
        found = islice(self._long_enough(author, candidates), wanted)
        works = pd.DataFrame(list(tracked(found, author.name, wanted)))
        if works.empty:
            raise CeclcnnError(
                f"{author.name} has no work of {self.min_length:,} characters; lower `min_length`"
            )
        if len(works) < (self.works_per_author or 0):
            log.warning("%s has only %d suitable works", author.name, len(works))
        return works.sort_values("work")

    def _long_enough(self, author: Author, candidates: pd.DataFrame) -> Iterator[dict[str, Any]]:
        for listed in candidates.itertuples():
            try:
                work = read_work(listed.path, pause=self.pause)
            except CeclcnnError as error:
                raise CeclcnnError(
                    f"{error}. Works fetched so far are cached; to go on without {listed.title}, "
                    f"add {int(listed.work)} to `skip_works`"
                ) from error
            if len(work.body) >= max(self.min_length, 1):
                yield {
                    "id": row_id(listed.title, listed.path),
                    "text": work.body,
                    "label": author.name,
                    "work": listed.work,
                    "title": listed.title,
                    "title_reading": listed.title_reading,
                    "path": listed.path,
                    "sha256": work.sha256,
                }

    def _splits(self, works: pd.DataFrame) -> list[str]:
        titles = [
            [(work.label, key) for key in (fold(work.title), work.title_reading) if key]
            for work in works.itertuples()
        ]
        groups = link_works([normalise(text) for text in works["text"]], titles)
        rows = works[["text", "label"]].assign(id=works["path"], group=list(map(str, groups)))
        corpus = build_corpus(rows, seed=self.split_seed)
        for label, splits in corpus.groupby("label")["split"]:
            if missing := [split for split in SPLITS if split not in set(splits)]:
                log.warning("%s has too few separate works for %s", label, " and ".join(missing))
        return works["path"].map(corpus.set_index("id")["split"]).tolist()
