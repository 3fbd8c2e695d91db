"""Pieces of the error messages that name rows and columns."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy.sparse import issparse

from ..arrays import Ints

_SHOWN = 5
_LARGEST = np.float64(1e140)  # sums of squares stay finite


def listed(items: Sequence[Any] | Ints) -> str:
    shown = ", ".join(repr(str(x)) if isinstance(x, str) else str(x) for x in items[:_SHOWN])
    return shown if len(items) <= _SHOWN else f"{shown} and {len(items) - _SHOWN:,} more"


def require_finite(argument: str, values: Any, names: Sequence[Any] | None) -> float:
    """Returns the largest magnitude."""
    entries = values.data if issparse(values) else values
    largest = max(float(entries.max(initial=0)), -float(entries.min(initial=0)))
    if not np.isfinite(largest):
        raise ValueError(
            f"{argument} has missing (NaN) or infinite values in "
            f"{_places(values, lambda each: ~np.isfinite(each), names)}. Drop those rows or "
            "columns, or fill them in (sklearn.impute.SimpleImputer, for example)."
        )
    if largest > _LARGEST:
        raise ValueError(
            f"{argument} has values beyond ±{_LARGEST:g}, too large to measure, in "
            f"{_places(values, lambda each: np.abs(each) > _LARGEST, names)}. If they stand for "
            "missing or infinite values, drop or replace them; otherwise scale them down."
        )
    return largest


def _places(values: Any, is_bad: Callable[[Any], Any], names: Sequence[Any] | None) -> str:
    if issparse(values):
        entries = values.tocoo()
        bad = is_bad(entries.data)
        rows, columns = entries.row[bad], entries.col[bad]
    else:
        rows, columns = np.nonzero(is_bad(values))
    rows = np.unique(rows)
    at_fault = [column if names is None else names[column] for column in np.unique(columns)]
    return (
        f"{len(rows):,} of {values.shape[0]:,} rows: row {listed(rows)} (by position), "
        f"column {listed(at_fault)}"
    )
