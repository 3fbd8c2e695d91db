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


def require_finite(
    argument: str, values: Any, names: Sequence[Any] | None, allow_gaps: bool = False
) -> float:
    """Returns the largest magnitude."""
    entries = values.data if issparse(values) else values
    most, least = (np.fmax, np.fmin) if allow_gaps else (np.maximum, np.minimum)
    largest = float(
        np.maximum(most.reduce(entries, None, initial=0), -least.reduce(entries, None, initial=0))
    )
    if np.isnan(largest):
        raise ValueError(
            f"{argument} has missing (NaN) values in {_places(values, np.isnan, names)}. Drop "
            "those rows or columns, or fill them in (sklearn.impute.SimpleImputer, for example)."
        )
    if np.isinf(largest):
        raise ValueError(
            f"{argument} has infinite values in {_places(values, np.isinf, names)}. Replace them "
            "with a number, or with NaN if they stand for gaps."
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
