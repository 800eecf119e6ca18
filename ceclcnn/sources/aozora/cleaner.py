"""From an Aozora Bunko file to the work's body: no header, legend, colophon or notation."""

import re

from ceclcnn.errors import CeclcnnError
from ceclcnn.sources.aozora.markup import strip_markup

_RULE = re.compile(r"-{20,}\s*")
_COLOPHON = re.compile(r"底本(?:・初出)?[：:]|［＃本文終わり］")


def clean_file(content: bytes, name: str) -> str:
    try:
        return clean_work(content.decode("cp932", errors="replace"))
    except CeclcnnError as error:
        raise CeclcnnError(f"{name}: {error}") from error


def clean_work(text: str) -> str:
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    start = next((n for n, line in enumerate(lines) if not line.strip()), 0)
    rules = [n for n, line in enumerate(lines) if _RULE.fullmatch(line)]
    if len(rules) > 1 and not "".join(lines[start : rules[0]]).strip():
        start = rules[1] + 1
    stop = next((n for n in range(start, len(lines)) if _COLOPHON.match(lines[n])), len(lines))
    return strip_markup("\n".join(lines[start:stop])).strip("\n")
