"""Turn every accepted kind of lens into columns of floats."""

import datetime as dt
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import narwhals as nw
import numpy as np
from scipy.sparse import issparse
from sklearn.base import clone

from ..arrays import Floats, read_only
from .features import Features, read_features
from .messages import listed, require_finite
from .principal import first_component
from .table import columns_of, is_numeric, is_table, row_labels, to_floats

Kind = Literal["number", "date", "duration"]


@dataclass(frozen=True, eq=False)
class Lens:
    """Dates are seconds since 1970 (UTC), and durations are seconds."""

    values: Floats  # rows × columns
    names: tuple[str, ...]
    kinds: tuple[Kind, ...]


# Gives the lens of new rows from the user's data and its features; None if that is unknown.
LensRule = Callable[[Any, Features], Any] | None


def named_columns(lens: Any, X: Any) -> list[Any]:
    """The columns of X that a lens names."""
    names = list(lens) if isinstance(lens, list | tuple) else [lens]
    if not (names and all(isinstance(name, str) for name in names)):
        return []
    if not is_table(X):
        raise ValueError(
            f"lens names the column {listed(names)}, but X is not a table. Pass the lens's values."
        )
    columns = list(columns_of(X))
    if absent := [name for name in names if name not in columns]:
        raise ValueError(
            f"lens names {listed(absent)}, which X does not have. Choose from {listed(columns)}."
        )
    return names


def read_lens(lens: Any, X: Any) -> Lens:
    is_computed = lens is None or hasattr(lens, "fit_transform")
    return fit_lens(lens, X, read_features(X) if is_computed else None)[0]


def fit_lens(
    lens: Any, X: Any, features: Features | None, precomputed: bool = False
) -> tuple[Lens, LensRule]:
    """The lens of X, and the rule that gives it for new rows."""
    rule: LensRule = None
    label = "lens"
    if lens is None:
        assert features is not None
        rule = partial(_of_features, first_component(features.values, precomputed))
        values, label = rule(X, features), "first principal component"
    elif names := named_columns(lens, X):
        rule = partial(_of_columns, names)
        values = _of_columns(names, X, features)
    elif hasattr(lens, "fit_transform"):
        assert features is not None
        transformer = clone(lens, safe=False)
        values = transformer.fit_transform(X if is_table(X) else features.values.copy())
        rule, label = partial(_of_transformer, transformer), type(lens).__name__
    elif callable(lens):
        rule = partial(_of_function, lens)
        values = _of_function(lens, X, features)
    else:
        values = lens
    return to_lens(values, X, label), rule


def _of_features(project: Callable[[Any], Floats], X: Any, features: Features) -> Any:
    return project(features.values)


def _of_columns(names: list[Any], X: Any, features: Features | None) -> Any:
    named_columns(names, X)
    return nw.from_native(X, eager_only=True).select(names).to_native()


def _of_transformer(transformer: Any, X: Any, features: Features) -> Any:
    if not hasattr(transformer, "transform"):
        raise ValueError(f"{type(transformer).__name__} cannot transform new rows. Pass lens=.")
    return transformer.transform(X if is_table(X) else features.values)


def _of_function(function: Callable[[Any], Any], X: Any, features: Features | None) -> Any:
    return function(np.array(X) if isinstance(X, list | tuple) else X)


def to_lens(values: Any, X: Any, label: str = "lens") -> Lens:
    """Check values that give one lens entry for each row of X."""
    columns = _split(values, label)
    converted = []
    for name, column in columns.items():
        try:
            converted.append(as_numbers(column))
        except (TypeError, ValueError):
            raise ValueError(
                f"lens must hold numbers, dates or durations, but {name!r} holds something else, "
                "such as text. Convert it first (pandas.to_datetime or pandas.to_numeric)."
            ) from None
    matrix = np.column_stack([numbers for numbers, _ in converted])
    n_rows = X.shape[0] if hasattr(X, "shape") else len(np.asarray(X))
    if len(matrix) != n_rows:
        raise ValueError(
            f"lens has {len(matrix):,} rows but X has {n_rows:,}. "
            "Pass one lens value, or one row of them, for each row of X."
        )
    _require_same_order(row_labels(values), row_labels(X))
    require_finite("lens", matrix, list(columns))
    return Lens(read_only(matrix), tuple(map(str, columns)), tuple(kind for _, kind in converted))


def _require_same_order(labels: Any, index: Any) -> None:
    if labels is None or index is None or labels.equals(index):
        return
    # A fresh 0, 1, 2, ... index says nothing about which row is which.
    if not np.array_equal(labels, np.arange(len(labels))) and labels.isin(index).all():
        raise ValueError(
            "lens has X's row labels in another order, so it is unclear which value belongs to "
            "which row. Pass lens.loc[X.index] to go by label, or lens.to_numpy() by position."
        )


def _split(values: Any, label: str) -> dict[Any, Any]:
    if is_table(values):
        return {name: column.to_native() for name, column in columns_of(values).items()}
    if nw.dependencies.is_into_series(values):
        return {getattr(values, "name", None) or label: values}
    array = values.toarray() if issparse(values) else np.asanyarray(values)
    if array.ndim not in (1, 2) or array.shape[1:] == (0,):
        raise ValueError(
            "lens must be an array with one value or row for each row of X, a column name, "
            f"a function or a transformer, but its shape is {array.shape}."
        )
    if array.ndim == 1 or array.shape[1] == 1:
        return {label: array.ravel()}
    return {f"{label} {number + 1}": column for number, column in enumerate(array.T)}


def as_numbers(column: Any) -> tuple[Floats, Kind]:
    """One column as floats, with NaN for what is missing, and what the floats stand for."""
    if nw.dependencies.is_into_series(column):
        series = nw.from_native(column, series_only=True)
        if is_numeric(series):
            return to_floats(series), "number"
        if getattr(series.dtype, "time_zone", None):
            column = series.dt.convert_time_zone("UTC").dt.replace_time_zone(None).to_numpy()
    array = np.asarray(column)
    if array.dtype == object:
        array = _from_objects(array)
    if array.dtype.kind == "M":
        return (array - np.datetime64(0, "s")) / np.timedelta64(1, "s"), "date"
    if array.dtype.kind == "m":
        return array / np.timedelta64(1, "s"), "duration"
    if array.dtype.kind not in "biuf":
        raise TypeError(f"A column of {array.dtype} holds no numbers, dates or durations.")
    return np.where(np.ma.getmask(column), np.nan, array.astype(np.float64)), "number"


def _from_objects(array: Any) -> Any:
    items = [_plain(item) for item in array]
    example = next((item for item in items if item is not None), None)
    if isinstance(example, dt.date | np.datetime64):
        return np.array(items, "datetime64[us]")
    if isinstance(example, dt.timedelta | np.timedelta64):
        return np.array(items, "timedelta64[us]")
    return np.array(items, str if isinstance(example, str) else np.float64)


def _plain(item: Any) -> Any:
    if item is None or str(item) in ("nan", "NaT", "<NA>"):
        return None
    if isinstance(item, dt.datetime) and item.tzinfo:
        return item.astimezone(dt.UTC).replace(tzinfo=None)
    return getattr(item, "start_time", item)  # a pandas Period
