"""A lens as checked columns of floats."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import narwhals as nw
import numpy as np
from scipy.sparse import issparse

from ..arrays import Floats, read_only
from .column import Kind, as_numbers
from .frames import is_table, require_index, row_labels
from .messages import require_finite
from .table import Table


@dataclass(frozen=True, eq=False)
class Lens:
    """Dates are seconds since 1970 (UTC), and durations are seconds."""

    values: Floats  # rows × columns
    names: tuple[str, ...]
    kinds: tuple[Kind, ...]


def to_lens(values: Any, X: Any, label: str = "lens", allow_gaps: bool = False) -> Lens:
    """A checked copy of values that give one lens entry for each row of X."""
    if not (is_table(values) or nw.dependencies.is_into_series(values)):
        values = _to_array(values)
    n_rows = X.shape[0] if hasattr(X, "shape") else len(X)
    if len(values) != n_rows:
        raise ValueError(
            f"lens has {len(values):,} rows but X has {n_rows:,}. Pass one lens value, or one row "
            "of them, for each row of X (numpy.column_stack joins several lenses)."
        )
    require_index("lens", values, X.index if isinstance(X, Table) else row_labels(X))
    return lens_of_columns(_split(values, label), allow_gaps)


def lens_of_columns(columns: Mapping[str, Any], allow_gaps: bool) -> Lens:
    if not columns:
        raise ValueError("lens has no columns. Pass at least one.")
    converted = [_read_column(name, column) for name, column in columns.items()]
    matrix = np.column_stack([numbers for numbers, _ in converted])
    require_finite("lens", matrix, list(columns), allow_gaps)
    return Lens(read_only(matrix), tuple(columns), tuple(kind for _, kind in converted))


def side_by_side(lenses: Sequence[Lens]) -> Lens:
    return Lens(
        read_only(np.hstack([lens.values for lens in lenses])),
        tuple(name for lens in lenses for name in lens.names),
        tuple(kind for lens in lenses for kind in lens.kinds),
    )


def _to_array(values: Any) -> Any:
    if issparse(values):
        return values.toarray()
    try:
        array = values if isinstance(values, np.ma.MaskedArray) else np.asarray(values)
    except ValueError:
        raise ValueError("lens has rows of different lengths. Give each the same.") from None
    if array.ndim not in (1, 2):
        raise ValueError(
            "lens must be an array with one value or row for each row of X (such as X[:, 0]), the "
            "name of a column or of a built-in lens, a function of X or a transformer; "
            f"got {type(values).__name__} of shape {array.shape}."
        )
    return array


def _split(values: Any, label: str) -> dict[str, Any]:
    if is_table(values):
        table = Table(values)
        return {name: table.native(name) for name in table.columns}
    if not isinstance(values, np.ndarray):
        return {str(getattr(values, "name", None) or label): values}
    if values.ndim == 1 or values.shape[1] == 1:
        return {label: values.ravel()}
    return {f"{label} {number + 1}": column for number, column in enumerate(values.T)}


def _read_column(name: Any, column: Any) -> tuple[Floats, Kind]:
    try:
        return as_numbers(column)
    except TypeError:
        raise ValueError(
            f"lens must hold numbers, dates or durations, but {name!r} holds something else, such "
            "as text. Convert it first (pandas.to_datetime, pandas.to_numeric, or .cat.codes for "
            "ordered categories)."
        ) from None
