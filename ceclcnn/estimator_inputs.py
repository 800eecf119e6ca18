"""Lists, arrays and columns, as scikit-learn's users pass them, into texts and corpus rows."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils.multiclass import type_of_target

from ceclcnn.errors import CeclcnnError
from ceclcnn.schema import Label


def labelled_rows(X: Any, y: Any, weights: Any, groups: Any) -> tuple[pd.DataFrame, list[Label]]:
    """The rows that count, with their labels as strings; and the classes, as they were given."""
    matrix = _label_matrix(y)
    labels = _column(y, "y") if matrix is None else pd.Series(range(len(matrix)))
    columns = {"text": pd.Series(texts_of(X), dtype=object), "label": labels}
    if groups is not None:
        columns["group"] = pd.Series(texts_of(_column(groups, "groups").astype("string")))
    if weights is not None:
        columns["weight"] = _weights(weights, len(columns["text"]))
    if len(set(map(len, columns.values()))) > 1:
        counts = ", ".join(f"{len(values):,} {name}s" for name, values in columns.items())
        raise CeclcnnError(f"the inputs differ in length: {counts}")
    rows = pd.DataFrame(columns).reset_index(names="id")
    if weights is not None:
        rows = rows[rows["weight"] > 0]
    if matrix is not None:
        names = np.array(list(map(str, matrix.columns)), dtype=object)
        lists = [tuple(names[row]) for row in matrix.to_numpy()[rows.pop("label")]]
        return rows.assign(labels=pd.Series(lists, rows.index, object)), matrix.columns.tolist()
    classes, numbers = _classes(rows["label"])
    return rows.assign(label=np.array(list(map(str, classes)), dtype=object)[numbers]), classes


def _label_matrix(y: Any) -> pd.DataFrame | None:
    """`y` as booleans, if it is a (texts, labels) matrix. A DataFrame's columns name the labels."""
    y = y.toarray() if sparse.issparse(y) else y
    is_nested = (
        isinstance(y, list | tuple) and y and isinstance(y[0], list | tuple | set | np.ndarray)
    )
    if not (is_nested or (getattr(y, "ndim", 1) == 2 and y.shape[1] > 1)):
        return None
    is_ragged = is_nested and len(set(map(len, y))) > 1
    matrix = pd.DataFrame([[None]] if is_ragged else y)
    if not matrix.isin([0, 1]).to_numpy().all() or not matrix.columns.astype(str).is_unique:
        raise CeclcnnError(
            "for several labels a text, y must be a matrix of 0 and 1 with one column a label; "
            "scikit-learn's MultiLabelBinarizer makes one from lists"
        )
    return matrix.astype(bool)


def _weights(values: Any, rows: int) -> pd.Series:
    column = _column(
        [values] * rows if isinstance(values, int | float) else values, "sample_weight"
    )
    weights = pd.to_numeric(column, errors="coerce").astype(float)
    if len(wrong := column[~(np.isfinite(weights) & (weights >= 0))]):
        raise CeclcnnError(
            f"sample_weight[{wrong.index[0]}] is {wrong.iloc[0]!r}; give numbers from 0 up"
        )
    if not weights.any():
        raise CeclcnnError("every sample_weight is zero")
    return weights / weights.max()


def _column(values: Any, name: str) -> pd.Series:
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise CeclcnnError(f"{name} must be a list or column, not one {type(values).__name__}")
    if getattr(values, "ndim", 1) == 2:
        if values.shape[1] != 1:  # type: ignore[attr-defined]
            raise CeclcnnError(f"{name} has several columns; pass just one")
        values = np.asarray(values)[:, 0]
    return pd.Series(values.tolist() if hasattr(values, "tolist") else list(values), dtype=object)


def texts_of(values: Any) -> list[str]:
    """A missing value is an empty text, and a number, as pandas makes of "2024", is its digits."""
    if type(values) is list and set(map(type, values)) <= {str}:
        return values
    texts = _column(values, "X").fillna("").tolist()
    if set(map(type, texts)) - {str}:
        for position, text in enumerate(texts):
            if not isinstance(text, str | int | float | np.number):
                raise CeclcnnError(f"X[{position}] is a {type(text).__name__}, not a string")
        return list(map(str, texts))
    return texts


def _classes(labels: pd.Series) -> tuple[list[Label], np.ndarray]:
    if labels.isna().any():
        raise CeclcnnError(f"y[{labels.isna().idxmax()}] is missing; every text needs a label")
    kind = pd.api.types.infer_dtype(labels)
    if kind not in ("string", "integer", "boolean", "floating", "mixed-integer-float", "empty"):
        raise CeclcnnError(f"labels must be all strings, all numbers or all booleans, not {kind}")
    values = np.array(labels.tolist(), object if kind == "string" else None)
    if kind != "empty" and type_of_target(values) == "continuous":
        raise CeclcnnError("y holds fractions, which look like measurements, not classes")
    numbers, classes = pd.factorize(values, sort=True)
    return [str(c) if kind == "string" else c for c in classes.tolist()], numbers
