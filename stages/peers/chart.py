"""Mean accuracy against training time and against prediction speed, at both sizes."""

import io
from itertools import cycle

import pandas as pd
from matplotlib.figure import Figure

from stages.peers.params import Study
from stages.peers.report import by_method, headings

_OURS, _PEER = "#2457a7", "#75756f"
_MARKERS = "osX^vDP*"
_COSTS = {"training_seconds": "training, CPU seconds", "speed": "texts a CPU second"}


def accuracy_and_cost(study: Study, cells: dict[str, pd.DataFrame]) -> bytes:
    """A method is drawn once it has been run on every data set."""
    figure = Figure(figsize=(10.5, 6.4), layout="constrained")
    rows = figure.subplots(2, len(_COSTS), sharey="row")
    for row, (size, heading) in zip(rows, headings(study).items(), strict=True):
        accuracy = 100 * by_method(study, cells[size], "accuracy").mean(axis=1, skipna=False)
        for axes, (measure, label) in zip(row, _COSTS.items(), strict=True):
            costs = by_method(study, cells[size], measure).mean(axis=1)
            for (name, method), marker in zip(study.methods.items(), cycle(_MARKERS)):
                point, colour = (costs[name], accuracy[name]), _OURS if method.ours else _PEER
                axes.plot(*point, marker, color=colour, markersize=8, label=method.title)
            if accuracy.isna().all():
                axes.text(0.5, 0.5, "not run yet", ha="center", transform=axes.transAxes)
            axes.set(title=heading, xlabel=label, xscale="log", xmargin=0.25, ymargin=0.15)
            axes.spines[["top", "right"]].set_visible(False)
        row[0].set_ylabel("mean test accuracy, %")
    figure.legend(handles=axes.lines, loc="outside right upper", frameon=False)
    content = io.BytesIO()
    figure.savefig(content, format="png", dpi=130, metadata={"Software": None})
    return content.getvalue()
