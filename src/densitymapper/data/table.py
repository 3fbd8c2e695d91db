"""The columns and row labels of pandas, Polars and Arrow tables."""

import re
from collections.abc import Collection, Sequence
from typing import Any, Literal

import narwhals as nw
import numpy as np

from ..arrays import Floats
from .column import as_numbers
from .messages import listed

_ID_WORDS = {"id", "ids", "idx", "uid", "uuid", "guid", "pk"}
_ID_NAMES = re.compile(r"index|level_0|unnamed: \d+|", re.IGNORECASE)
# These words also name measurements, so they mark an id only where no value repeats.
_SERIAL_WORDS = {"no", "nr", "num", "number", "code", "key", "row", "serial"}
_ROWS_TO_RECOGNISE_A_COUNTER = 20


def is_table(data: Any) -> bool:
    return nw.dependencies.is_into_dataframe(data)


def row_labels(data: Any) -> Any:
    """The index of a pandas table or series; None where rows go by position."""
    is_pandas = nw.dependencies.is_pandas_like_dataframe(data)
    return data.index if is_pandas or nw.dependencies.is_pandas_like_series(data) else None


def column_labels(table: Any) -> list[Any]:
    return list((nw.from_native(table) if row_labels(table) is None else table).columns)


def columns_of(table: Any) -> dict[Any, Any]:
    """By label. A label that repeats, as pandas allows, gains a number: "a", "a (2)"."""
    if row_labels(table) is None:
        frame = nw.from_native(table, eager_only=True)
        return {column.name: column.to_native() for column in frame.iter_columns()}
    columns: dict[Any, Any] = {}
    for label, column in table.items():
        name, count = label, 1
        while name in columns:
            count += 1
            name = f"{label} ({count})"
        columns[name] = column
    return columns


def require_columns(argument: str, names: Sequence[Any], present: Collection[Any]) -> None:
    if absent := [name for name in names if name not in present]:
        raise ValueError(
            f"{argument} needs the column {listed(absent)}, which X does not have. "
            f"Its columns are {listed(list(present))}."
        )


def take_columns(table: Any, names: Sequence[Any]) -> Any:
    """A copy with just these columns, in this order."""
    if row_labels(table) is None:
        return nw.from_native(table, eager_only=True).select(names).to_native()
    position = {name: at for at, name in enumerate(columns_of(table))}
    return table.take([position[name] for name in names], axis=1).copy()


def _storage(column: Any) -> Literal["integer", "category", "other"]:
    # Asking narwhals about each of 20,000 plain columns would take seconds.
    if isinstance(dtype := getattr(column, "dtype", None), np.dtype):
        return "integer" if dtype.kind in "iu" else "other"
    dtype = nw.from_native(column, series_only=True).dtype
    if dtype in (nw.Categorical, nw.Enum):
        return "category"
    return "integer" if dtype.is_integer() else "other"


def measurements(column: Any) -> Floats | None:
    """A column as floats; None for text, dates and categories, even numbered ones."""
    if _storage(column) == "category":
        return None
    try:
        values, kind = as_numbers(column)
    except TypeError:
        return None
    return values if kind == "number" else None


def identifier_columns(table: Any) -> list[Any]:
    """The numeric columns that label rows rather than measure them."""
    return [name for name, column in columns_of(table).items() if is_identifier(name, column)]


def is_identifier(name: Any, column: Any) -> bool:
    words = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", str(name)) or [""]
    first, last = words[0].lower(), words[-1].lower()
    is_named = bool({first, last} & _ID_WORDS or _ID_NAMES.fullmatch(str(name).strip()))
    if not (is_named or last in _SERIAL_WORDS or _storage(column) == "integer"):
        return False
    if (values := measurements(column)) is None:
        return False
    values = values[np.isfinite(values)]
    if not len(values) or (values != np.round(values)).any():
        return False
    return is_named or bool(
        len(values) >= _ROWS_TO_RECOGNISE_A_COUNTER
        and (np.ptp(values) == len(values) - 1 or last in _SERIAL_WORDS)
        and len(np.unique(values)) == len(values)
    )


def same_columns(part: Any, table: Any) -> list[Any]:
    """The columns of `table` that `part`, a series or a table, was taken from."""
    if not is_table(table):
        return []
    names = column_labels(part) if is_table(part) else [getattr(part, "name", None)]
    return [name for name in column_labels(table) if name in names]
