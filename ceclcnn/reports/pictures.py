"""Glyphs and charts as data URIs, so that the report is one file."""

import base64
import io

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from PIL import Image


def glyph_picture(image: np.ndarray) -> str:
    content = io.BytesIO()
    Image.fromarray(255 - image).save(content, "png")
    return _data_uri(content)


def curves_picture(curves: pd.DataFrame) -> str:
    figure = Figure(figsize=(9, 2.9), layout="constrained")
    for axes, measure in zip(figure.subplots(1, 2), ("loss", "accuracy"), strict=True):
        for split, name, colour in (
            ("train", "training", "#9a9a94"),
            ("val", "validation", "#2457a7"),
        ):
            if (column := f"{split}_{measure}") in curves:
                axes.plot(curves["epoch"], curves[column], ".-", c=colour, label=name)
        axes.set(xlabel="epoch", title=measure)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(axis="y", color="#eee")
    axes.legend(frameon=False)
    content = io.BytesIO()
    figure.savefig(content, format="png", dpi=200)
    return _data_uri(content)


def _data_uri(content: io.BytesIO) -> str:
    return f"data:image/png;base64,{base64.b64encode(content.getvalue()).decode()}"
