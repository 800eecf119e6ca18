import json
import re
from pathlib import Path

import numpy as np
from scipy.stats import rankdata

from ceclcnn.analysis.explanation import Explanation
from ceclcnn.errors import CeclcnnError
from ceclcnn.outputs import write_json, write_text
from ceclcnn.reports.page import render_explanation
from stages.provenance import current_commit
from stages.runner import run


def figure_3(highlights: Path, word: str, figures: Path, page: Path) -> None:
    """Draw the first explanation of HIGHLIGHTS, and measure how far WORD stands out in it."""
    first = json.loads(highlights.read_bytes())[0]
    explanation, row = Explanation(**first["explanation"]), first["row"]
    spans = [match.span() for match in re.finditer(re.escape(word), explanation.text)]
    if not spans:
        raise CeclcnnError(f"the beginning of {row['id']} does not have the word {word!r}")
    # Each occurrence is ranked among all the runs of as many characters.
    runs = np.convolve(explanation.weights, np.ones(len(word)), mode="valid")
    ranks = rankdata(-runs, method="max")
    found = {
        "split": row["split"],
        "label": row["label"],
        "predicted": explanation.label,
        "confidence": round(explanation.confidence, 4),
        "runs": len(runs),
        "ranks": [int(ranks[start]) for start, _ in spans],
        "commit": current_commit(),
    }
    write_json(figures, found)
    write_text(page, render_explanation(explanation))


if __name__ == "__main__":
    run(figure_3)
