"""Rendering templates, and the page that explains one text."""

from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from ceclcnn.analysis.explanation import Explanation
from ceclcnn.text import clusters

_SHADES = 8


def render(template: str, **values: Any) -> str:
    environment = Environment(
        loader=PackageLoader("ceclcnn.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"percent": "{:.1%}".format, "count": "{:,}".format, "shaded": shaded}
    return environment.get_template(template).render(**values)


def render_explanation(explanation: Explanation) -> str:
    return render("explanation.html", explanation=explanation)


def shaded(explanation: Explanation) -> list[tuple[str, float]]:
    """The text in pieces, each with a strength from -1 to 1, and fit to be shown."""
    pieces = clusters(explanation.text)
    if not pieces:
        return []
    sizes = np.array([len(piece) for piece in pieces])
    weights = np.add.reduceat(explanation.weights, np.cumsum(sizes) - sizes)
    # In a long text, one extreme character should not leave all the others pale.
    full = np.quantile(np.abs(weights), 0.99, method="higher") or 1
    strengths = np.round((weights / full).clip(-1, 1) * _SHADES) / _SHADES
    return [(printable(piece), float(x)) for piece, x in zip(pieces, strengths, strict=True)]


def printable(text: str) -> str:
    """Control characters become their pictures (␛), so that a text cannot steer a terminal."""
    return text.replace("\r\n", "\n").translate(_PICTURES)


_PICTURES = {code: 0x2400 + code for code in range(0x20) if chr(code) not in "\n\t"}
_PICTURES |= dict.fromkeys([*range(0x7F, 0xA0), *range(0xD800, 0xE000)], 0xFFFD)
