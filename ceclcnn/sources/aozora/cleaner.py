"""From an Aozora Bunko file to the work's body: no header, legend, colophon or notation.

A file is: title and author lines; a legend between two rules; the body; a colophon.
Any part but the body may be missing, and rules also occur in bodies, so each part is cut only where
it is recognised by its own words or shape.
"""

import re

from ceclcnn.errors import CeclcnnError
from ceclcnn.limits import MAX_TEXT_CHARACTERS
from ceclcnn.sources.aozora.markup import strip_markup

# Title, subtitle, both again in the original language, author, translator, and two to spare.
_LONGEST_HEADER = 8
_LONGEST_LEGEND = 100
_LONGEST_NAME = 80

_WEB_PAGE = re.compile(r"\s*+<(?:\?xml|!doctype|html)", re.IGNORECASE)
_RULE = re.compile(r"-{5,}+\s*+$")
_LEGEND = re.compile(r"\s*+(?:.?(?:テキスト中に現れる記号|表記)について.?\s*+$|(?:《》|［＃］)：)")
_INDENTED_OR_QUOTED = re.compile(r"[\s「『（［]")
# A name has one run of hiragana at most, as in 岡本かの子. Prose has one after almost every word.
_PROSE = re.compile("[。「」！？…―を]|、$|[ぁ-ん][^ぁ-ん・、]++[ぁ-ん]")
_COLOPHON = re.compile(r"(?:底本(?:・初出)?|定本|翻訳の底本)[：:]|底本[「『]")
_CREDIT = re.compile(r"(?:テキスト)?(?:入力|校正)者?[：:]|青空文庫作成ファイル")
_WITHIN_COLOPHON = re.compile(r"\s\s|\s*+$|※|底本|初出|入力|校正")
_END_OF_BODY = re.compile(r"\s*+(?:［＃本文終わり］|●?入力者注\s*+$)")


def clean_work(text: str, name: str = "the text") -> str:
    """The body of a work, with its own line breaks and indents. Messages call the work `name`."""
    if len(text) > MAX_TEXT_CHARACTERS:
        raise CeclcnnError(
            f"{name} has {len(text):,} characters and the limit is {MAX_TEXT_CHARACTERS:,}"
        )
    if _WEB_PAGE.match(text):
        raise CeclcnnError(
            f"{name} is a web page; take the work's text file (テキストファイル), not its XHTML"
        )
    try:
        return _body(text)
    except CeclcnnError as error:
        raise CeclcnnError(f"{name}: {error}") from error


def _body(text: str) -> str:
    lines = _trimmed(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"))
    lines = lines[_body_start(lines) :]
    lines = _trimmed(lines[: _body_stop(lines)])
    if lines and _RULE.match(lines[-1]):
        lines.pop()
    return "\n".join(_trimmed(strip_markup("\n".join(lines)).split("\n")))


def _trimmed(lines: list[str]) -> list[str]:
    written = [number for number, line in enumerate(lines) if line and not line.isspace()]
    return lines[written[0] : written[-1] + 1] if written else []


def _body_start(lines: list[str]) -> int:
    top = lines[: 2 * _LONGEST_HEADER]
    legend = next((number for number, line in enumerate(top) if _LEGEND.match(line)), None)
    if legend is not None:
        for number, line in enumerate(lines[legend : legend + _LONGEST_LEGEND], start=legend):
            if _RULE.match(line):
                return number + 1
    return _header_stop(lines[: _LONGEST_HEADER + 1])


def _header_stop(top: list[str]) -> int:
    """A header is a title and then lines up to a name. A blank line or the body's prose ends it."""
    stop = 0
    for number, line in enumerate(top[1:], start=1):
        if not line.strip():
            if stop or number > 1:  # early files part the title from the author too
                return stop
        elif "。" in line or (stop and _INDENTED_OR_QUOTED.match(line)):
            return stop
        elif _is_name(line):
            stop = number + 1
    return 0


def _is_name(line: str) -> bool:
    if len(line) > _LONGEST_NAME or _INDENTED_OR_QUOTED.match(line):
        return False
    name = strip_markup(line).strip()
    return len(name) > 1 and not _PROSE.search(name)


def _body_stop(lines: list[str]) -> int:
    """Where the last colophon begins. It may name several books; a body may quote one."""
    stop, is_unbroken, is_credited = len(lines), False, False
    for number, line in enumerate(lines):
        if _END_OF_BODY.match(line):
            return stop if is_unbroken else number
        if _CREDIT.match(line):
            is_credited = True
        elif _COLOPHON.match(line):
            if not is_unbroken:
                stop, is_unbroken, is_credited = number, True, False
        elif not _WITHIN_COLOPHON.match(line):
            is_unbroken = False
    # Without the volunteers' names after it, only a bare list of books at the very end is one.
    is_bare_list = is_unbroken and not lines[stop].rstrip().endswith("。")
    return stop if is_credited or is_bare_list else len(lines)
