"""Read pandas, Polars and other tables through narwhals."""

import re
from collections.abc import Sequence
from typing import Any

import narwhals as nw
import numpy as np

from ..arrays import Floats

_ID_WORDS = {"id", "ids", "idx", "uid", "uuid", "guid", "pk"}
_ID_NAMES = re.compile(r"index|level_0|key|row|unnamed: \d+|", re.IGNORECASE)
# These words also name counts, so they mark an id only where no value repeats.
_SERIAL_WORDS = {"no", "nr", "num", "number", "code", "key", "serial"}
_ROWS_TO_RECOGNISE_A_COUNTER = 20


def is_table(data: Any) -> bool:
    return nw.dependencies.is_into_dataframe(data)


def columns_of(table: Any) -> dict[Any, nw.Series[Any]]:
    return {column.name: column for column in nw.from_native(table, eager_only=True).iter_columns()}


def row_labels(data: Any) -> Any:
    """The index of a pandas table or series; None where rows go by position."""
    is_pandas = nw.dependencies.is_pandas_like_dataframe(data)
    return data.index if is_pandas or nw.dependencies.is_pandas_like_series(data) else None


def is_numeric(column: nw.Series[Any]) -> bool:
    return column.dtype.is_numeric() or column.dtype == nw.Boolean


def to_floats(column: nw.Series[Any]) -> Floats:
    """A numeric column as float64, with NaN for what is missing."""
    return np.asarray(column.cast(nw.Float64).to_numpy(), np.float64)


def identifier_columns(table: Any) -> list[Any]:
    """The numeric columns that label rows rather than measure them."""
    return [
        name
        for name, column in columns_of(table).items()
        if column.dtype.is_numeric() and _is_identifier(name, column)
    ]


def _is_identifier(name: Any, column: nw.Series[Any]) -> bool:
    words: Sequence[str] = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", str(name)) or [""]
    first, last = words[0].lower(), words[-1].lower()
    named = bool({first, last} & _ID_WORDS or _ID_NAMES.fullmatch(str(name).strip()))
    if not (named or last in _SERIAL_WORDS or column.dtype.is_integer()):
        return False
    values = to_floats(column)
    values = values[np.isfinite(values)]
    if not len(values) or (values != np.round(values)).any():
        return False
    if named:
        return True
    counts_up = np.ptp(values) == len(values) - 1
    return bool(
        len(values) >= _ROWS_TO_RECOGNISE_A_COUNTER
        and (counts_up or last in _SERIAL_WORDS)
        and len(np.unique(values)) == len(values)
    )


def same_columns(part: Any, table: Any) -> list[Any]:
    """The columns of `table` that `part`, a series or a table, was taken from."""
    if not is_table(table):
        return []
    names = list(columns_of(part)) if is_table(part) else [getattr(part, "name", None)]
    return [name for name in columns_of(table) if name in names]
