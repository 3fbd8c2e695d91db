"""One column of anything, in whatever container it comes, as numbers or as categories."""

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from numbers import Integral, Real
from typing import Any, Literal

import narwhals as nw
import numpy as np
from numpy.dtypes import StringDType
from numpy.typing import NDArray

from ..arrays import Floats, Ints

Kind = Literal["number", "date", "duration"]

_FEW = 20
# NumPy's durations count as real numbers, so they are tried first.
_DTYPE_OF_OBJECTS = {
    (dt.date, np.datetime64): "datetime64[us]",
    (dt.timedelta, np.timedelta64): "timedelta64[us]",
    (Real, Decimal, np.bool_): "float64",
}


@dataclass(frozen=True, eq=False)
class Numbers:
    """Dates and durations are in seconds, and a zoned time is that of its own zone's clock."""

    name: str
    values: Floats  # NaN where missing
    kind: str = "number"  # or "date" or "duration"
    # Integers and float32 as the table has them, which `values` would round or lengthen.
    stored: NDArray[Any] | None = None

    @cached_property
    def is_whole(self) -> bool:
        # The first few values settle it for most measurements.
        parts = self.values[:100], self.values
        return self.kind == "number" and not any((np.floor(part) < part).any() for part in parts)

    def has_at_most(self, count: int) -> bool:
        """Whether there are at most `count` distinct values."""
        parts = self.values[: 4 * count], self.values
        return all(len(np.unique(part[~np.isnan(part)])) <= count for part in parts)

    @property
    def is_few_whole_numbers(self) -> bool:
        """Whether these may well be the codes of categories, such as digits or years."""
        return self.is_whole and self.has_at_most(_FEW)

    def as_categories(self) -> "Categories":
        is_known = ~np.isnan(self.values)
        exact = self.values if self.stored is None else self.stored
        codes = np.full(len(exact), -1)
        distinct, codes[is_known] = np.unique(exact[is_known], return_inverse=True)
        labels = [
            format_value(value, self.kind, 15) if self.stored is None else _label(value)
            for value in distinct
        ]
        return Categories(self.name, codes, _texts(labels), ordered=True)


@dataclass(frozen=True, eq=False)
class Categories:
    name: str
    codes: Ints  # positions in labels; -1 where missing
    labels: NDArray[Any]
    ordered: bool = False  # whether the labels are in an order of the user's
    kind: str = "category"
    colours: Mapping[str, Any] = field(default_factory=dict)  # that the data gives its labels

    @property
    def is_boolean(self) -> bool:
        return set(self.labels[:3]) <= {"True", "False"}

    def as_categories(self) -> "Categories":
        return self


Column = Numbers | Categories


def read_column(values: Any, name: str) -> Column:
    """A copy of a list, array or series of any type. Text stays text, even if it is all digits."""
    # Asking narwhals about each of 20,000 plain columns would take seconds.
    dtype = getattr(values, "dtype", None)
    is_plain = isinstance(dtype, np.dtype) and dtype.kind in "iufb"
    if not is_plain and nw.dependencies.is_into_series(values):
        return _read_series(nw.from_native(values, series_only=True), name)
    if np.ma.isMaskedArray(values):
        values = values.tolist()
    # Lists go through objects, or NumPy would turn ["a", nan] into two strings.
    items = np.asarray(values, object if isinstance(values, list | tuple) else None)
    if items.ndim == 2 and items.shape[1] == 1:
        items = items[:, 0]
    if items.ndim != 1:
        raise ValueError(f"{name} must have one value for each row; it has shape {items.shape}.")
    if items.dtype.kind == "b":
        return Categories(name, items.astype(np.int64), _texts(["False", "True"]))
    if items.dtype.kind in "iufmM":
        is_stored = items.dtype.kind in "iu" or items.dtype == np.float32
        return Numbers(name, *as_numbers(items), items.copy() if is_stored else None)
    return _read_objects(items.tolist(), name)


def _read_series(series: nw.Series[Any], name: str) -> Column:
    dtype, native = series.dtype, series.to_native()
    if zone := getattr(dtype, "time_zone", None):
        if nw.dependencies.is_pandas_series(native):
            # pandas 2 gives UTC, not the local clock, when an Arrow-backed time loses its zone.
            zoned = native.astype(f"datetime64[{native.dt.unit}, {zone}]")
            series = nw.from_native(zoned, series_only=True)
        return Numbers(name, *as_numbers(series.dt.replace_time_zone(None).to_native()))
    if dtype.is_integer() or dtype == nw.Float32:
        return Numbers(name, *as_numbers(native), np.array(series.fill_null(0).to_numpy()))
    if dtype.is_numeric() or dtype in (nw.Date, nw.Datetime, nw.Duration):
        return Numbers(name, *as_numbers(native))
    items = np.fromiter(series.to_list(), object, len(series))
    items[series.is_null().to_numpy()] = None
    if isinstance(dtype, nw.Enum):
        return _categories(items.tolist(), name, dtype.categories)
    if dtype == nw.Categorical:
        return _categories(items.tolist(), name)
    return _read_objects(items.tolist(), name)


def _read_objects(items: list[Any], name: str) -> Column:
    if not set(map(type, items)) <= {str, type(None)}:
        items = [None if _is_missing(item) else item for item in items]
    types = set(map(type, items)) - {type(None)}
    if types & {bool, np.bool_}:
        return _categories(items, name)
    if np.timedelta64 not in types and all(issubclass(each, Real | Decimal) for each in types):
        values = np.array(items, float)
        is_whole = all(issubclass(each, Integral) for each in types)
        return Numbers(name, values, stored=np.array([x or 0 for x in items]) if is_whole else None)
    is_duration = all(issubclass(each, dt.timedelta | np.timedelta64) for each in types)
    if is_duration or all(map(_is_date, types)):
        clocks = [x.replace(tzinfo=None) if isinstance(x, dt.datetime) else x for x in items]
        return Numbers(name, *as_numbers(clocks))
    return _categories(items, name)


def _is_date(kind: type) -> bool:
    return issubclass(kind, dt.date | np.datetime64) or hasattr(
        kind, "start_time"
    )  # a pandas Period


def _categories(items: list[Any], name: str, order: Sequence[Any] = ()) -> Categories:
    is_text = set(map(type, items)) <= {str, type(None)}
    texts: list[Any] = items if is_text else list(map(_label, items))
    labels: dict[Any, None] = dict.fromkeys([*map(_label, order), *texts])
    labels.pop(None, None)
    code_of = dict(zip(labels, range(len(labels)), strict=True)) | {None: -1}
    codes = np.fromiter(map(code_of.__getitem__, texts), np.int64, len(texts))
    return Categories(name, codes, _texts(list(labels)), ordered=bool(order))


def _label(item: Any) -> str | None:
    if isinstance(item, float | np.floating):
        # pandas turns whole numbers into floats when there are gaps among them.
        return None if np.isnan(item) else str(item).removesuffix(".0")
    return None if item is None else str(item)


def _texts(labels: list[Any]) -> NDArray[Any]:
    return np.array(labels, StringDType())


def as_numbers(column: Any) -> tuple[Floats, Kind]:
    """The floats, with NaN for what is missing, and what they stand for. Dates are in UTC.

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
        if series.dtype.is_integer():  # Arrow refuses to round long ones to floats
            return np.where(series.is_null().to_numpy(), np.nan, series.fill_null(0).to_numpy())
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


def _is_missing(item: Any) -> bool:
    return type(item).__name__ in ("NAType", "NaTType") or (
        isinstance(item, float) and item != item
    )


def plain(item: Any) -> Any:
    """A cell in a form that NumPy converts; None if it is missing."""
    if _is_missing(item):
        return None
    if isinstance(item, dt.datetime) and item.tzinfo:
        return item.astimezone(dt.UTC).replace(tzinfo=None)
    return getattr(item, "start_time", item)  # a pandas Period


def format_value(value: float, kind: str = "number", digits: int = 4) -> str:
    """A number, or a date or duration given in seconds, as short text."""
    if not np.isfinite(value):
        return "" if np.isnan(value) else str(value)
    if kind == "date":
        return str(np.datetime64(round(value), "s")).removesuffix("T00:00:00").replace("T", " ")
    if kind == "duration":
        seconds, unit = duration_unit(value)
        return f"{value / seconds:.{digits}g} {unit}"
    return f"{value:.0f}" if 10 ** (digits - 1) <= abs(value) < 1e15 else f"{value:.{digits}g}"


def duration_unit(longest: float) -> tuple[float, str]:
    """The unit that suits durations of up to `longest` seconds: its length and its name."""
    units = [(365.25 * 86400, "years"), (86400.0, "days"), (3600.0, "h"), (60.0, "min")]
    return next((unit for unit in units if abs(longest) >= 2 * unit[0]), (1.0, "s"))
