"""Senseval's XML: lexical samples of any language, and the Japanese task's training articles.

Real files have no root element, bare `&` and HTML's entity names. They are mended and then parsed
strictly, because a recovering parser would drop text and accept a file that was cut short.
"""

import html
import io
import re
from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from ceclcnn.errors import CeclcnnError
from ceclcnn.wsd.instances import Instance, cut_instance
from ceclcnn.wsd.scoring import Key

_DECLARATION = re.compile(rb"(?:\xef\xbb\xbf)?(\s*)(<\?xml[^>]*>)?")
_DOCTYPE = re.compile(rb"<!DOCTYPE[^>\[]*(?:\[[^\]]*\]\s*)?>")
_BARE_LESS_THAN = re.compile(rb"<(?![A-Za-z/!?])")
_CDATA = re.compile(rb"<!\[CDATA\[([^\]]*(?:\](?!\]>)[^\]]*)*)(?:\]\]>|\Z)")


def read_senseval(path: Path, words: Key | None = None) -> list[Instance]:
    """Read a lexical sample, or the Japanese training articles.

    The articles tag every content word and name none. `words`, the task's key, says which
    dictionary entries belong to which of the task's words; nothing else is read from it.
    """
    if path.name.endswith(".xml.in"):
        raise CeclcnnError(
            f"{path} is a template with no text; rebuild the XML from the licensed discs first, "
            "as the task's Readme says"
        )
    word_of_entry = {
        _entry(sense): word for (word, _), senses in (words or {}).items() for sense in senses
    }
    instances: list[Instance] = []
    for element in _elements(path):
        if element.tag == "instance":
            instances.append(_sample_instance(element, path))
        elif words is None:
            raise CeclcnnError(
                f"{path} holds whole articles, which do not name the task's words; "
                "to train on it, give the task's key file as --words"
            )
        else:
            instances.extend(_article_instances(element, word_of_entry, path))
        element.clear()  # the Japanese test file is 115 MB
    return instances


def _elements(path: Path) -> Iterator[etree._Element]:
    content = path.read_bytes()
    start = _DECLARATION.match(content)
    assert start is not None
    # Line numbers must stay the file's own, so whatever is removed leaves its line ends behind.
    body = _DOCTYPE.sub(lambda found: b"\n" * found[0].count(b"\n"), content[start.end() :], 1)
    body = _CDATA.sub(lambda found: found[1].replace(b"&", b"&amp;").replace(b"<", b"&lt;"), body)
    body = _BARE_LESS_THAN.sub(b"&lt;", body).replace(b"&", b"&amp;")
    mended = io.BytesIO(b"".join([start[2] or b"", b"<file>", start[1], body, b"</file>"]))
    try:
        for _, element in etree.iterparse(
            mended, tag=("instance", "article"), resolve_entities=False, remove_comments=True
        ):
            yield element
    except etree.XMLSyntaxError as error:
        raise CeclcnnError(
            f"{path} is not Senseval XML, was cut short, or is neither UTF-8 nor in the encoding "
            f"that it declares: {error.msg}"
        ) from error


def _sample_instance(element: etree._Element, path: Path) -> Instance:
    lexelt, context = element.getparent(), element.find("context")
    place = f"{path}, line {element.sourceline}"
    if lexelt.get("item") is None:
        raise CeclcnnError(f'{place}: the instance is not inside a <lexelt item="...">')
    # Some contexts mark the word several times; the sense belongs to the first.
    head = None if context is None else context.find(".//head")
    if head is None:
        raise CeclcnnError(f"{place}: the instance has no <head> in a <context>")
    parts: list[list[str]] = [[], [], []]
    part = 0
    # Line ends between morphemes are the file's layout, not the text's.
    has_morphemes = context.find(".//mor") is not None
    for event, node in etree.iterwalk(context, events=("start", "end")):
        part += node is head
        text = (node.text if event == "start" else node is not context and node.tail) or ""
        parts[part].append(text.strip(" \t\n") if has_morphemes else text)
    left, target, right = (html.unescape("".join(texts)) for texts in parts)
    # Several right senses come as several answers (English) or as one with spaces (Japanese).
    senses = " ".join(answer.get("senseid", "") for answer in element.iter("answer"))
    return cut_instance(
        left + target + right,
        len(left),
        len(left + target),
        id=html.unescape(element.get("id", "")),
        word=html.unescape(lexelt.get("item")),
        senses=html.unescape(senses).split(),
        document=element.get("artid", ""),
    )


def _article_instances(
    article: etree._Element, word_of_entry: dict[str, str], path: Path
) -> Iterator[Instance]:
    morphemes = article.findall("mor")
    if not morphemes:
        raise CeclcnnError(f"{path}, line {article.sourceline}: the article has no <mor>")
    surfaces = [html.unescape(morpheme.text or "") for morpheme in morphemes]
    text, stop, document = "".join(surfaces), 0, article.get("id", "")
    for number, (morpheme, surface) in enumerate(zip(morphemes, surfaces, strict=True)):
        start, stop = stop, stop + len(surface)
        # Each tag ends in * (certain) or ? (uncertain), and !! parts several.
        senses = [tag.rstrip("*?") for tag in morpheme.get("sense", "").split("!!")]
        if senses[0] != "UNASSIGNABLE" and (word := word_of_entry.get(_entry(senses[0]))):
            name = f"{document}.{number}"
            yield cut_instance(
                text, start, stop, id=name, word=word, senses=senses, document=document
            )


def _entry(sense: str) -> str:
    """The dictionary entry of an Iwanami sense: 105 for 105-0-0-1-0."""
    return sense.partition("-")[0]
