"""Turn X into a checked matrix of our own, which later changes to the user's data cannot reach."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse
from sklearn.utils import check_array

from .messages import listed, require_finite
from .table import columns_of, identifier_columns, is_numeric, is_table, row_labels, to_floats


@dataclass(frozen=True)
class Features:
    values: Any  # rows × columns of floats, dense or CSR
    names: tuple[Any, ...] | None = None
    index: Any = None

    @property
    def n_rows(self) -> int:
        return int(self.values.shape[0])


def read_features(X: Any, lens_columns: Collection[Any] = ()) -> Features:
    """`lens_columns` may be dates or ids; those serve as the lens alone."""
    if not is_table(X):
        return Features(_read_matrix(X))
    columns = columns_of(X)
    faults = _unusable(X)
    names = tuple(name for name in columns if not any(name in at for at in faults.values()))
    complaints = [
        f"{fault}: {listed(at_fault)}"
        for fault, at in faults.items()
        if (at_fault := [name for name in at if name not in lens_columns])
    ]
    if complaints:
        raise ValueError(
            f"X has columns that cannot be features ({'; '.join(complaints)}). Drop them, or pass "
            "an array if they really are measurements. MapperWidget leaves them out by itself."
        )
    return select_features(X, names)


def select_features(table: Any, names: Sequence[Any]) -> Features:
    """These columns of a table, in this order."""
    columns = columns_of(table)
    if absent := [name for name in names if name not in columns]:
        raise ValueError(f"X lacks the fitted columns {listed(absent)}. Pass the same columns.")
    if not names:
        raise ValueError("X has no numeric columns to use as features. Add at least one.")
    values = np.column_stack([to_floats(columns[name]) for name in names])
    return Features(_read_matrix(values, names), tuple(names), row_labels(table))


def _unusable(table: Any) -> dict[str, list[Any]]:
    columns = columns_of(table)
    empty = [name for name, c in columns.items() if len(c) and c.null_count() == len(c)]
    return {
        "not numeric": [n for n, c in columns.items() if not is_numeric(c) and n not in empty],
        "empty": empty,
        "row ids": identifier_columns(table),
    }


def _read_matrix(X: Any, names: Sequence[Any] | None = None) -> Any:
    if np.ma.isMaskedArray(X):
        X = X.astype(float).filled(np.nan)
    try:
        values = check_array(
            X,
            accept_sparse="csr",
            dtype=[np.float64, np.float32],
            order="C",
            copy=True,
            ensure_all_finite=False,
        )
    except ValueError as error:
        raise ValueError(
            f"X must be a non-empty matrix of numbers, one row for each sample. {error}"
        ) from None
    if issparse(values):
        values = csr_array(values)
        values.sum_duplicates()
    require_finite("X", values, names)
    return values


def require_distances(values: Any, n_fitted: int) -> None:
    """Check what metric="precomputed" is given."""
    if issparse(values):
        raise ValueError(
            'With metric="precomputed", X must be a dense matrix of distances: a sparse one '
            "leaves most of them unknown. Pass the features and their metric instead."
        )
    if values.shape[1] != n_fitted:
        raise ValueError(
            f'With metric="precomputed", X needs the distance to each of the {n_fitted:,} fitted '
            f"rows (a square matrix, when fitting), but its shape is {values.shape}."
        )
    if values.min() < -1e-6 * values.max():
        rows = np.flatnonzero(values.min(axis=1) < 0)
        raise ValueError(
            f"Negative values in data: X holds distances, but row {listed(rows)} goes below 0. "
            "Convert similarities to distances first."
        )
    if values.shape[0] == n_fitted and values.diagonal().min() > values.mean():
        raise ValueError(
            'With metric="precomputed", X must hold distances, but each row is far from itself. '
            "Convert similarities to distances first."
        )
