"""Tell a lens that names columns from one that lists values."""

from typing import Any

import narwhals as nw
import numpy as np

from .messages import listed
from .table import column_labels, is_table, require_columns, take_columns

_MOST_NAMES = 64


def named_columns(lens: Any, X: Any) -> list[Any]:
    """The columns that a lens names; none if it is of another kind."""
    labels = set(column_labels(X)) if is_table(X) else set()
    if isinstance(lens, str) or _is_among(lens, labels):
        return [lens]
    is_array = isinstance(lens, np.ndarray) or nw.dependencies.is_pandas_like_index(lens)
    is_list = isinstance(lens, list | tuple) or (is_array and lens.ndim == 1)
    if not is_list or len(lens) > _MOST_NAMES:
        return []
    names = list(lens)
    if all(isinstance(name, str) for name in names):
        return names
    # Labels such as 0 and 1 could be values too, if there is one for each row.
    return names if all(_is_among(name, labels) for name in names) and len(names) != len(X) else []


def _is_among(name: Any, labels: set[Any]) -> bool:
    try:
        return name in labels
    except TypeError:  # unhashable, so no label
        return False


def select_named(names: list[Any], X: Any) -> Any:
    if not is_table(X):
        raise ValueError(
            f"lens names the column {listed(names)}, but X is of type {type(X).__name__}, not a "
            "table in memory. Pass a DataFrame, or the lens's values."
        )
    labels = column_labels(X)
    require_columns("lens", names, labels)
    if repeated := [name for name in names if labels.count(name) > 1]:
        raise ValueError(
            f"lens names {listed(repeated)}, but X has several columns of that name. "
            "Rename them, or pass the lens's values."
        )
    return take_columns(X, list(dict.fromkeys(names)))
