"""Aozora Bunko's notation: ruby and notes go, and spelled-out characters come back.

No pattern can run past the next opening bracket of its kind, so time is linear in the text. A
bracket that is never closed on its line stays as it is: no text is lost to a typing mistake.
"""

import re

from ceclcnn.errors import CeclcnnError
from ceclcnn.limits import MAX_NOTE_DEPTH
from ceclcnn.sources.aozora.characters import accented, gaiji

_NOTE_TOKEN = re.compile("［＃?|］|\n")
_RUBY = re.compile("《[^《》\n]*+》")
_RUBY_START = re.compile("｜(?=\n?[^｜《\n]*+《)")
# Early files mark the typist's notes without ＃: ［※１］, and ［「u」はウムラウト付き］.
_EARLY_NOTE = re.compile(r"［(?:※\d{1,3}|「[A-Za-z]」は[^［］\n]{1,30}付き)］")
_ACCENT_SPAN = re.compile("〔([^〔〕\n]*+)〕")
# A gaiji's note follows its ※, or that ※'s ruby. In early files it may follow the whole word.
_MARK = re.compile(r"※(?:《[^《》\n]*+》)?\Z")
_MARK_IN_WORD = re.compile(r"※[^※。、\n]*+\Z")
_LONGEST_WORD = 30

# A gaiji may itself be a character of the notation, such as 《. It travels as a lone surrogate,
# which no text contains, until the notation has been read.
_HIDE = {ord(mark): 0xD800 + number for number, mark in enumerate("《》｜〔〕／＼")}
_REVEAL = {chr(hidden): chr(mark) for mark, hidden in _HIDE.items()}
_SURROGATE = re.compile("[\ud800-\udfff]")


def strip_markup(text: str) -> str:
    """Plain text from notation whose lines end in line feeds."""
    text = _without_notes(_SURROGATE.sub("\ufffd", text))
    text = _RUBY.sub("", _RUBY_START.sub("", _EARLY_NOTE.sub("", text)))
    text = _ACCENT_SPAN.sub(_accents, text)
    text = text.replace("／″＼", "〴〵").replace("／＼", "〳〵")
    return _SURROGATE.sub(lambda match: _REVEAL[match[0]], text)


def _accents(span: re.Match[str]) -> str:
    composed = accented(span[1])
    return span[0] if composed == span[1] else composed


def _without_notes(text: str) -> str:
    parts, position = [], 0
    for start, stop in _outermost_notes(text):
        before, note = text[position:start], text[start + 2 : stop - 1]
        parts.append(_with_gaiji(before, note))
        position = stop
    return "".join([*parts, text[position:]])


def _with_gaiji(before: str, note: str) -> str:
    """The text before a note, with the character that the note spells out in place of its ※."""
    explains_mark = note.startswith("「※」は「")
    pattern = _MARK_IN_WORD if explains_mark else _MARK
    if mark := pattern.search(before, max(0, len(before) - _LONGEST_WORD)):
        return before[: mark.start()] + gaiji(note).translate(_HIDE) + before[mark.start() + 1 :]
    return before + gaiji(note).translate(_HIDE) if explains_mark else before  # its ※ was forgotten


def _outermost_notes(text: str) -> list[tuple[int, int]]:
    notes: list[tuple[int, int]] = []
    opened: list[int] = []
    for token in _NOTE_TOKEN.finditer(text):
        mark = token[0]
        if mark == "\n":
            opened.clear()
        elif mark == "］":
            if opened and text.startswith("［＃", start := opened.pop()):
                while notes and notes[-1][0] > start:
                    notes.pop()
                notes.append((start, token.end()))
        elif opened or mark == "［＃":
            opened.append(token.start())
            if len(opened) > MAX_NOTE_DEPTH:
                raise CeclcnnError(
                    f"notes are nested deeper than the limit of {MAX_NOTE_DEPTH}, "
                    f"at {text[opened[0] : opened[0] + 20]!r}"
                )
    return notes
