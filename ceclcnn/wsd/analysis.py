"""Cuts an instance's text into tokens: Sudachi for Japanese, stemmed words for spaced text."""

import re
import threading
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from importlib import import_module
from importlib.metadata import version
from typing import Any, NamedTuple

from ceclcnn.errors import CeclcnnError
from ceclcnn.text import normalise
from ceclcnn.wsd.instances import CONTEXT_CHARACTERS, Instance


class Token(NamedTuple):
    form: str
    lemma: str
    tag: str
    """The part of speech. English has no tagger: a function word is its own, others their shape."""
    is_content: bool


@dataclass(frozen=True)
class Context:
    """Tokens on each side run outwards from the target."""

    target: list[Token]
    before: list[Token]
    after: list[Token]
    """`before` and `after` end with the sentence."""
    elsewhere: list[Token]
    left: str
    right: str

    @cached_property
    def content_lemmas(self) -> list[str]:
        tokens = self.before + self.after + self.elsewhere
        return list(dict.fromkeys([token.lemma for token in tokens if token.is_content]))


_LONGEST_TARGET = 100
_JAPANESE = re.compile("[ぁ-ヿ㐀-鿿]")
_SENTENCE_BREAK = {
    "ja": re.compile(r"(?<=[。!?\n])"),
    "en": re.compile(r"(?<=[.!?] )"),
}
_SPACED_TOKEN = re.compile(r"n't|'[a-z]{1,2}\b|\w+|\S")
_ENDING = re.compile(r"(?<=...)(ing|ed|ly|ion|ment|ness|ity|ive|al|ous|ble|ic|er|est|ss|s)$")
_FUNCTION_WORDS = frozenset(
    """a about above across after against all along also although am among an and another any are
    around as at away back be because been before behind being below between both but by ca can
    could did do does down during each either every few for from had has have having he her here
    him his how however i if in into is it its itself just less many may me might more most much
    must my n't no nor not now of off on once only onto or other our out over own same shall she
    should since so some such than that the their them themselves then there these they this those
    though through to too towards under until up upon us very was we were what when where whether
    which while who whom whose why will with within without wo would yet you your 's 'd 'll 'm 're
    've""".split()  # noqa: SIM905
)
_CONTENT_TAGS = {"名詞", "動詞", "形容詞", "形状詞", "副詞"}

_PACKAGES = {"ja": ("sudachipy", "sudachidict_core"), "en": ("snowballstemmer",)}


def analyser_releases(language: str) -> dict[str, str]:
    """The installed release of each package that the tokens, and so the features, depend on."""
    for package in _PACKAGES[language]:
        _from_extra(package)
    return {package: version(package) for package in _PACKAGES[language]}


def detect_language(instances: Iterable[Instance]) -> str:
    text = "".join(item.left[-20:] + item.target + item.right[:20] for item in instances)
    return "ja" if len(_JAPANESE.findall(normalise(text))) > len(text) / 5 else "en"


def normal_parts(instance: Instance) -> tuple[str, str, str]:
    """As much of the left, the target and the right as features read, normalised."""
    left = normalise(instance.left[-CONTEXT_CHARACTERS:])
    target = " ".join(normalise(instance.target[:_LONGEST_TARGET]).split())
    return left, target, normalise(instance.right[:CONTEXT_CHARACTERS])


def own_sentence(left: str, right: str, language: str) -> tuple[str, str, list[str]]:
    """What is left and right of the target in its sentence, and then the other sentences."""
    *earlier, left = _SENTENCE_BREAK[language].split(left)
    right, *later = _SENTENCE_BREAK[language].split(right)
    return left, right, earlier + later


def analyse(instance: Instance, language: str) -> Context:
    left, target, right = normal_parts(instance)
    left, right, others = own_sentence(left, right, language)
    if language == "ja":
        before, inside, after = _japanese_parts(left, target, right)
    else:
        # Tables often lose the spaces round the target, so the three parts are cut separately.
        before, inside, after = (list(_spaced(part)) for part in (left, target, right))
    tokenize = _japanese if language == "ja" else _spaced
    elsewhere = [token for sentence in others for token in tokenize(sentence)]
    return Context(inside, before[::-1], after, elsewhere, left.strip(), right.strip())


def _japanese_parts(left: str, target: str, right: str) -> tuple[list[Token], ...]:
    """Analyse the sentence whole, since tags depend on context; overlapping tokens are target."""
    parts: tuple[list[Token], ...] = ([], [], [])
    for token, start, stop in _morphemes(left + target + right):
        parts[0 if stop <= len(left) else 1 if start < len(left + target) else 2].append(token)
    return parts


@lru_cache(maxsize=50_000)
def _japanese(sentence: str) -> tuple[Token, ...]:
    return tuple(token for token, _, _ in _morphemes(sentence))


def _morphemes(sentence: str) -> list[tuple[Token, int, int]]:
    return [
        (_token(each.surface(), each.normalized_form(), tags), each.begin(), each.end())
        for each in _analysers.sudachi.tokenize(sentence)
        if (tags := each.part_of_speech())[0] != "空白"
    ]


@lru_cache(maxsize=200_000)
def _token(form: str, lemma: str, tags: tuple[str, ...]) -> Token:
    tag = "-".join(tag for tag in (tags[0], tags[1], tags[5]) if tag != "*")
    return Token(form, lemma, tag, tags[0] in _CONTENT_TAGS)


def _spaced(text: str) -> Iterable[Token]:
    return map(_spaced_token, _SPACED_TOKEN.findall(text))


@lru_cache(maxsize=200_000)
def _spaced_token(word: str) -> Token:
    form = word.lower()
    if form in _FUNCTION_WORDS or not form[0].isalnum():
        return Token(form, form, form, False)
    ending = _ENDING.search(form)
    shape = "Number" if form[0].isdigit() else "Name" if word[0].isupper() else "Word"
    tag = f"Word-{ending[0]}" if ending and shape == "Word" else shape
    return Token(form, _analysers.stemmer.stemWord(form), tag, True)


class _Analysers(threading.local):
    """Each keeps state while it works, so every thread has its own."""

    @cached_property
    def sudachi(self) -> Any:
        return _dictionary().tokenizer("A")

    @cached_property
    def stemmer(self) -> Any:
        return _from_extra("snowballstemmer").stemmer("english")


_analysers = _Analysers()


@cache
def _dictionary() -> Any:
    _from_extra("sudachidict_core")
    return _from_extra("sudachipy").Dictionary(dict="core")


def _from_extra(module: str) -> Any:
    try:
        return import_module(module)
    except ImportError as error:
        raise CeclcnnError(
            f"word senses need the extra: pip install 'ceclcnn[wsd]' ({error})"
        ) from error
