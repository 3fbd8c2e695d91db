"""One column of anything, as numbers or as categories."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import cached_property
from numbers import Real
from typing import Any

import narwhals as nw
import numpy as np
from numpy.dtypes import StringDType
from numpy.typing import NDArray

from ...arrays import Bools, Floats, Ints
from ...data.column import as_numbers
from ...data.table import row_labels


@dataclass(frozen=True, eq=False)
class Numbers:
    name: str
    values: Floats  # NaN where missing; dates and durations are in seconds
    kind: str = "number"  # or "date" or "duration"

    def matches(self, text: str, exact: bool) -> Bools:
        """The rows equal to `text`. A date matches its whole period, such as 2024-03."""
        try:
            if self.kind != "date":
                return np.asarray(self.values == float(text))
            period = np.datetime64(text)
        except ValueError:
            return np.zeros(len(self.values), bool)
        start, stop = (np.array([period, period + 1]) - np.datetime64(0, "s")) / _SECOND
        return np.asarray((self.values >= start) & (self.values < stop))

    def as_categories(self) -> "Categories":
        distinct, codes = np.unique(self.values, return_inverse=True)
        labels = [format_value(value, self.kind, 15) for value in distinct[~np.isnan(distinct)]]
        codes[np.isnan(self.values)] = -1
        return Categories(self.name, codes, _texts(labels), ordered=True)


@dataclass(frozen=True, eq=False)
class Categories:
    name: str
    codes: Ints  # positions in labels; -1 where missing
    labels: NDArray[Any]
    ordered: bool = False  # whether the labels are in an order of the user's
    kind: str = "category"

    @cached_property
    def _lowered(self) -> NDArray[Any]:
        return np.strings.lower(self.labels)

    def matches(self, text: str, exact: bool) -> Bools:
        """The rows whose label is, or else contains, `text`, in either case."""
        text = text.lower()
        hits = self._lowered == text if exact else np.strings.find(self._lowered, text) >= 0
        return np.asarray(np.append(hits, False)[self.codes])

    def as_categories(self) -> "Categories":
        return self


Column = Numbers | Categories
_SECOND = np.timedelta64(1, "s")


def read_column(values: Any, name: str) -> Column:
    """Read a list, array or series of any type. Text stays text, even if it looks like numbers.

    Times are those of their own zone's clock, so that they read and match as the table shows them.
    """
    series = nw.from_native(values, series_only=True, pass_through=True)
    if isinstance(series, nw.Series):
        if getattr(series.dtype, "time_zone", None):
            values = series.dt.replace_time_zone(None).to_native()
        if series.dtype.is_numeric() or series.dtype in (nw.Date, nw.Datetime, nw.Duration):
            return Numbers(name, *as_numbers(values))
        items = np.fromiter(series.to_list(), object, len(series))
        items[series.is_null().to_numpy()] = None
        if isinstance(series.dtype, nw.Enum):
            return _categories(items.tolist(), name, series.dtype.categories)
        if series.dtype == nw.Categorical:
            return _categories(items.tolist(), name)
    else:
        # Lists go through objects, or NumPy would turn ["a", nan] into two strings.
        items = np.asarray(values, object if isinstance(values, list | tuple) else None)
        if items.ndim == 2 and items.shape[1] == 1:
            items = items[:, 0]
        if items.ndim != 1:
            raise ValueError(
                f"{name} must have one value for each row; it has shape {items.shape}."
            )
        if items.dtype.kind in "iufmM":
            return Numbers(name, *as_numbers(items))
    return _read_objects(items.tolist(), name)


def require_index(argument: str, values: Any, index: Any) -> None:
    """Values go to rows by position, so a pandas series must have the table's own index."""
    labels = row_labels(values)
    if labels is not None and index is not None and not labels.equals(index):
        raise ValueError(
            f"{argument} has another index than the data, so it is unclear which value belongs to "
            "which row. Use its .loc[data.index] to go by label, or .to_numpy() by position."
        )


def _read_objects(items: list[Any], name: str) -> Column:
    types = set(map(type, items)) - {type(None)}
    if not types & {bool, np.bool_}:
        if all(issubclass(each, Real | Decimal) for each in types):
            return Numbers(name, np.array(items, float))
        if all(_is_date(each) for each in types) or all(issubclass(t, timedelta) for t in types):
            clocks = [x.replace(tzinfo=None) if isinstance(x, datetime) else x for x in items]
            return Numbers(name, *as_numbers(clocks))
    return _categories(items, name)


def _is_date(kind: type) -> bool:
    return issubclass(kind, date) or hasattr(kind, "start_time")  # a pandas Period


def _categories(items: list[Any], name: str, order: Sequence[Any] = ()) -> Categories:
    is_text = set(map(type, items)) <= {str, type(None)}
    texts: list[Any] = items if is_text else list(map(_label, items))
    labels: dict[Any, None] = dict.fromkeys([*map(_label, order), *texts])
    labels.pop(None, None)
    code_of = dict(zip(labels, range(len(labels)), strict=True)) | {None: -1}
    codes = np.fromiter(map(code_of.__getitem__, texts), np.int64, len(texts))
    return Categories(name, codes, _texts(list(labels)), ordered=bool(order))


def _label(item: Any) -> str | None:
    if isinstance(item, float):
        # pandas turns whole numbers into floats when there are gaps among them.
        return None if np.isnan(item) else str(item).removesuffix(".0")
    return None if item is None else str(item)


def _texts(labels: list[str]) -> NDArray[Any]:
    return np.array(labels, StringDType())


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
