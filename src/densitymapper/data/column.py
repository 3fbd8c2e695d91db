"""Read one column of numbers, dates or durations, in whatever container it comes."""

import datetime as dt
from decimal import Decimal
from numbers import Real
from typing import Any, Literal

import narwhals as nw
import numpy as np

from ..arrays import Floats

Kind = Literal["number", "date", "duration"]

# NumPy's durations count as real numbers, so they are tried first.
_DTYPE_OF_OBJECTS = {
    (dt.date, np.datetime64): "datetime64[us]",
    (dt.timedelta, np.timedelta64): "timedelta64[us]",
    (Real, Decimal, np.bool_): "float64",
}


def as_numbers(column: Any) -> tuple[Floats, Kind]:
    """The floats, with NaN for what is missing, and what they stand for.

    Raises TypeError if the column holds anything else, such as text.
    """
    array = _to_array(column)
    if array.dtype == object:
        array = _from_objects(array)
    if array.ndim != 1 or array.dtype.kind not in "biufMm":
        raise TypeError(f"A column of {array.dtype} holds no numbers, dates or durations.")
    if array.dtype.kind == "M":
        return (array - np.datetime64(0, "s")) / np.timedelta64(1, "s"), "date"
    if array.dtype.kind == "m":
        return array / np.timedelta64(1, "s"), "duration"
    numbers = array.astype(np.float64)
    if np.ma.isMaskedArray(column):
        numbers[np.ma.getmaskarray(column)] = np.nan
    return numbers, "number"


def _to_array(column: Any) -> Any:
    """Without going through Python objects, where the column's type allows."""
    is_numpy = isinstance(getattr(column, "dtype", None), np.dtype)
    if not is_numpy and nw.dependencies.is_into_series(column):
        series = nw.from_native(column, series_only=True)
        if series.dtype.is_numeric() or series.dtype == nw.Boolean:
            return series.cast(nw.Float64).to_numpy()
        if getattr(series.dtype, "time_zone", None):
            return series.dt.convert_time_zone("UTC").dt.replace_time_zone(None).to_numpy()
    return np.asarray(column)


def _from_objects(array: Any) -> Any:
    items = [plain(item) for item in array]
    types = set(map(type, items)) - {type(None)}
    if not types:
        return np.full(len(items), np.nan)
    for accepted, dtype in _DTYPE_OF_OBJECTS.items():
        if all(issubclass(each, accepted) for each in types):
            return np.array(items, dtype)
    return array


def plain(item: Any) -> Any:
    """A cell in a form that NumPy converts; None if it is missing."""
    if type(item).__name__ in ("NAType", "NaTType") or (isinstance(item, float) and item != item):
        return None
    if isinstance(item, dt.datetime) and item.tzinfo:
        return item.astimezone(dt.UTC).replace(tzinfo=None)
    return getattr(item, "start_time", item)  # a pandas Period
