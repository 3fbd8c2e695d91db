"""Pieces of the error messages that name rows and columns."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.sparse import issparse

from ..arrays import Ints

_SHOWN = 5


def listed(items: Sequence[Any] | Ints) -> str:
    shown = ", ".join(repr(x) if isinstance(x, str) else str(x) for x in items[:_SHOWN])
    return shown if len(items) <= _SHOWN else f"{shown} and {len(items) - _SHOWN:,} more"


def require_finite(argument: str, values: Any, names: Sequence[Any] | None) -> None:
    if np.isfinite(values.data if issparse(values) else values).all():
        return
    if issparse(values):
        entries = values.tocoo()
        bad = ~np.isfinite(entries.data)
        rows, columns = entries.row[bad], entries.col[bad]
    else:
        rows, columns = np.nonzero(~np.isfinite(values))
    rows = np.unique(rows)
    at_fault = [column if names is None else names[column] for column in np.unique(columns)]
    raise ValueError(
        f"{argument} has missing (NaN) or infinite values in {len(rows):,} of "
        f"{values.shape[0]:,} rows: row {listed(rows)} (by position), column {listed(at_fault)}. "
        "Drop those rows or columns, or fill them in (sklearn.impute.SimpleImputer, for example)."
    )
