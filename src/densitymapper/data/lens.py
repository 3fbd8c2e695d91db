"""Turn every accepted kind of lens into columns of floats."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from typing import Any

import narwhals as nw
import numpy as np
from scipy.sparse import issparse

from ..arrays import Floats, read_only
from .column import Kind, as_numbers
from .features import Features, read_features
from .lens_names import named_columns, select_named
from .messages import require_finite
from .principal import first_component
from .seeding import seeded_copy
from .table import column_labels, columns_of, is_table, row_labels, take_columns


@dataclass(frozen=True, eq=False)
class Lens:
    """Dates are seconds since 1970 (UTC), and durations are seconds."""

    values: Floats  # rows × columns
    names: tuple[str, ...]
    kinds: tuple[Kind, ...]


# Gives the lens of new rows from the user's data and its features; None if that is unknown.
LensRule = Callable[[Any, Features], Any] | None


def read_lens(lens: Any, X: Any) -> Lens:
    is_computed = lens is None or hasattr(lens, "fit_transform")
    return fit_lens(lens, X, read_features(X) if is_computed else None)[0]


def fit_lens(
    lens: Any, X: Any, features: Features | None, precomputed: bool = False
) -> tuple[Lens, LensRule]:
    """The lens of X, and the rule that gives it for new rows."""
    if isinstance(lens, Lens):
        return lens, None
    rule: LensRule = None
    values, label = lens, "lens"
    if isinstance(lens, type):
        raise ValueError(f"lens is a class. Pass an instance of it, as in {lens.__name__}().")
    if lens is None:
        assert features is not None
        rule = partial(_of_features, first_component(features.values, precomputed))
        values, label = rule(X, features), "first principal component"
    elif hasattr(lens, "fit_transform"):
        assert features is not None
        transformer, columns = seeded_copy(lens), features.names if is_table(X) else None
        values = transformer.fit_transform(_transformer_input(columns, X, features))
        rule, label = partial(_of_transformer, transformer, columns), type(lens).__name__
    elif hasattr(lens, "fit"):
        raise ValueError(
            f"lens is a model ({type(lens).__name__}) and not a transformer. Pass its output, "
            "such as model.fit(X).decision_function(X)."
        )
    elif isinstance(lens, list | tuple) and lens and hasattr(lens[0], "fit"):
        raise ValueError(
            "lens is a list of estimators. Chain them with sklearn.pipeline.make_pipeline, or "
            "set them side by side with make_union."
        )
    elif callable(lens):
        rule = partial(_of_function, lens)
        values = _of_function(lens, X, features)
    elif names := named_columns(lens, X):
        rule = partial(_of_columns, names)
        values = select_named(names, X)
    return to_lens(values, X, label), rule


def _of_features(project: Callable[[Any], Floats], X: Any, features: Features) -> Any:
    return project(features.values)


def _of_columns(names: list[Any], X: Any, features: Features) -> Any:
    return select_named(names, X)


def _of_transformer(transformer: Any, names: Any, X: Any, features: Features) -> Any:
    if not hasattr(transformer, "transform"):
        raise ValueError(f"{type(transformer).__name__} cannot transform new rows. Pass lens=.")
    return transformer.transform(_transformer_input(names, X, features))


def _transformer_input(names: Any, X: Any, features: Features) -> Any:
    """A copy of the fitted columns; a table stays one, so that they can be picked by name."""
    return take_columns(X, names) if names and is_table(X) else features.values.copy()


def _of_function(function: Callable[[Any], Any], X: Any, features: Features | None) -> Any:
    return function(np.array(X) if isinstance(X, list | tuple) else deepcopy(X))


def to_lens(values: Any, X: Any, label: str = "lens") -> Lens:
    """Check values that give one lens entry for each row of X."""
    if not (is_table(values) or nw.dependencies.is_into_series(values)):
        values = _to_array(values)
    n_rows = X.shape[0] if hasattr(X, "shape") else len(X)
    if len(values) != n_rows:
        raise ValueError(
            f"lens has {len(values):,} rows but X has {n_rows:,}. Pass one lens value, or one row "
            "of them, for each row of X (numpy.column_stack joins several lenses)."
        )
    _require_same_order(values, row_labels(X))
    columns = _split(values, label)
    if not columns:
        raise ValueError("lens has no columns. Pass at least one.")
    converted = [_read_column(name, column) for name, column in columns.items()]
    matrix = np.column_stack([numbers for numbers, _ in converted])
    require_finite("lens", matrix, list(columns))
    return Lens(read_only(matrix), tuple(map(str, columns)), tuple(kind for _, kind in converted))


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
            "name of a table's column, a function of X or a transformer; "
            f"got {type(values).__name__} of shape {array.shape}."
        )
    return array


def _require_same_order(values: Any, index: Any) -> None:
    labels = row_labels(values)
    if labels is None or index is None or labels.equals(index):
        return
    # Labels that pandas made up for a bare array say nothing about which row is which.
    names = column_labels(values) if is_table(values) else [values.name or 0]
    is_bare = names == list(range(len(names))) and np.array_equal(labels, np.arange(len(labels)))
    if not is_bare and labels.isin(index).all():
        raise ValueError(
            "lens has X's row labels in another order, so it is unclear which value belongs to "
            "which row. Pass lens.loc[X.index] to go by label, or lens.to_numpy() by position."
        )


def _split(values: Any, label: str) -> dict[Any, Any]:
    if is_table(values):
        return columns_of(values)
    if not isinstance(values, np.ndarray):
        return {getattr(values, "name", None) or label: values}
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
