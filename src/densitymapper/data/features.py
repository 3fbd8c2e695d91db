"""Turn X into a checked matrix of our own, which later changes to the user's data cannot reach."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array, csr_matrix, issparse
from sklearn.utils import check_array

from ..arrays import Floats
from .column import plain
from .messages import listed, require_finite
from .table import columns_of, is_identifier, is_table, measurements, require_columns, row_labels

# Squared distances between rows nearer than this round to zero.
_SMALLEST = 1e-140


@dataclass(frozen=True)
class Features:
    values: Any  # rows × columns of floats, dense or CSR
    names: tuple[Any, ...] | None = None
    index: Any = None
    rescale: Callable[[Any], Any] | None = None  # what made `values` from the user's own units

    @property
    def n_rows(self) -> int:
        return int(self.values.shape[0])


def read_features(X: Any, lens_columns: Collection[Any] = (), has_ids: bool = True) -> Features:
    """`lens_columns` may be dates or ids; those serve as the lens alone.

    A table of distances has no ids, whatever its columns look like.
    """
    if isinstance(X, Features):
        return X
    if not is_table(X):
        return Features(_read_matrix(X))
    usable, faults = {}, defaultdict(list)
    for name, column in columns_of(X).items():
        values = measurements(column)
        if values is None:
            fault = "not numeric"
        elif len(values) and np.isnan(values).all():
            fault = "empty"
        elif has_ids and is_identifier(name, column):
            fault = "row ids"
        else:
            usable[name] = values
            continue
        if name not in lens_columns:
            faults[fault].append(name)
    if faults:
        found = "; ".join(f"{fault}: {listed(names)}" for fault, names in faults.items())
        raise ValueError(
            f"X has columns that cannot be features ({found}). Drop them, or convert them and pass "
            "an array if they really are measurements. A column of dates may stay if lens names "
            "it. MapperWidget leaves such columns out by itself."
        )
    return _from_columns(usable, X)


def select_features(table: Any, names: Sequence[Any]) -> Features:
    """These columns of a table, in this order."""
    columns = columns_of(table)
    require_columns("The fitted mapper", names, columns)
    usable = {name: read for name in names if (read := measurements(columns[name])) is not None}
    if at_fault := [name for name in names if name not in usable]:
        raise ValueError(f"X must have numbers in column {listed(at_fault)}, as the fit had.")
    return _from_columns(usable, table)


def _from_columns(columns: Mapping[Any, Floats], table: Any) -> Features:
    if not columns:
        raise ValueError("X has no numeric columns to use as features. Add at least one.")
    names = tuple(columns)
    values = _read_matrix(np.array(list(columns.values())).T, names)
    return Features(values, names, row_labels(table))


def _read_matrix(X: Any, names: Sequence[Any] | None = None) -> Any:
    if isinstance(X, np.ma.MaskedArray):
        X = np.ma.filled(X.astype(float), np.nan)
    if isinstance(X, np.ndarray):
        X = np.asarray(np.frompyfunc(plain, 1, 1)(X) if X.dtype == object else X)
    try:
        values = check_array(
            X,
            accept_sparse="csr",
            dtype=[np.float64, np.float32],
            order="C",
            copy=True,
            ensure_all_finite=False,
        )
    except (TypeError, ValueError) as error:
        # The rest of scikit-learn's message prints the data.
        cause = str(error).splitlines()[0].rstrip(":.")
        raise type(error)(
            "X must be a table or a matrix of numbers, with a row for each sample and at least one "
            f"column (reshape(-1, 1) makes one of a vector); got {type(X).__name__}. {cause}."
        ) from None
    if issparse(values):
        # csr_matrix narrows the indices to 32 bits, which scikit-learn's clusterers insist on.
        values = csr_array(csr_matrix((values.data, values.indices, values.indptr), values.shape))
        values.sum_duplicates()
    if 0 < require_finite("X", values, names) < _SMALLEST:
        raise ValueError(f"X is too small to measure: no value reaches {_SMALLEST:g}. Scale it up.")
    return values
