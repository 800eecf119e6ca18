"""From an Aozora Bunko file to the work's body: no header, legend, colophon or notation.

A file is: title and author lines; a blank line; a legend between two rules; the body; a colophon.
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

_RULE = re.compile(r"-{10,}+\s*+$")
_LEGEND = re.compile(r"\s*+(?:.?(?:テキスト中に現れる記号|表記)について.?\s*+$|(?:《》|［＃］)：)")
_COLOPHON = re.compile(r"(?:底本(?:・初出)?|定本|翻訳の底本)[：:]")
_WITHIN_COLOPHON = re.compile(r"\s\s|\s*+$|※|底本|初出|入力|校正")
_END_OF_BODY = re.compile(r"\s*+(?:［＃本文終わり］|●入力者注\s*+$)")


def clean_work(text: str, name: str = "the text") -> str:
    """The body of a work, with its own line breaks and indents. Messages call the work `name`."""
    if len(text) > MAX_TEXT_CHARACTERS:
        raise CeclcnnError(
            f"{name} has {len(text):,} characters and the limit is {MAX_TEXT_CHARACTERS:,}"
        )
    lines = _trimmed(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"))
    lines = lines[_body_start(lines) :]
    lines = _trimmed(lines[: _body_stop(lines)])
    if lines and _RULE.match(lines[-1]):
        lines.pop()
    try:
        plain = strip_markup("\n".join(lines))
    except CeclcnnError as error:
        raise CeclcnnError(f"{name}: {error}") from error
    return "\n".join(_trimmed(plain.split("\n")))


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
    blank = next((number for number, line in enumerate(top) if not line.strip()), 0)
    # A header ends in a name. Lines that end in a sentence are a body that came without one.
    ends_in_name = blank >= 2 and not top[blank - 1].rstrip().endswith(tuple("。、」！？"))
    return blank if ends_in_name and blank <= _LONGEST_HEADER else 0


def _body_stop(lines: list[str]) -> int:
    """Where the last colophon begins. It may name several books; a body may quote one."""
    stop, is_unbroken = len(lines), False
    for number, line in enumerate(lines):
        if _END_OF_BODY.match(line):
            return stop if is_unbroken else number
        if _COLOPHON.match(line):
            stop, is_unbroken = stop if is_unbroken else number, True
        elif is_unbroken and not _WITHIN_COLOPHON.match(line):
            is_unbroken = False
    return stop
