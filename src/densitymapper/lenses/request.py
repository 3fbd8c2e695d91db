"""Take the `lens` argument apart: what comes with the data, and what is computed."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from difflib import get_close_matches
from functools import partial
from typing import Any

import numpy as np

from ..arrays import Floats, Ints
from ..data.features import read_features
from ..data.lens import Lens, lens_of_columns, side_by_side, to_lens
from ..data.messages import listed, require_finite
from ..data.misread import refuse_misread_file, refuse_numbers_as_text
from ..data.seeding import seeded_copy
from ..data.table import Table, as_table
from ..neighbours.geometry import Geometry
from .along_graph import Pseudotime, pseudotime
from .named import NAMES, Rule, fit_named, is_lens_name

_SCORES = ("decision_function", "score_samples")


@dataclass(frozen=True)
class Given:
    """Lens columns that do not depend on the features. They have every row, and may have gaps."""

    lens: Lens
    reread: Callable[[Table], Lens] | None  # for new rows; None if they came as values


@dataclass(frozen=True)
class Computed:
    """A lens's name, a `Pseudotime`, a transformer or an outlier detector."""

    recipe: Any

    def fit(self, data: Geometry, rows: Ints, wrap: Callable[[Any], Any]) -> tuple[Lens, Rule]:
        """`rows` are the positions of `data`'s rows. `wrap` makes a table of features."""
        recipe = self.recipe
        rule: Rule
        if isinstance(recipe, str):
            title, scores, rule = fit_named(recipe, data)
        elif isinstance(recipe, Pseudotime):
            if not len(roots := np.flatnonzero(np.isin(rows, recipe.rows))):
                raise ValueError(
                    "Pseudotime starts from rows that are not fitted: they have no features, or "
                    "are outside the focus. Start from other rows."
                )
            rule = pseudotime(data, roots)
            title, scores = "pseudotime", rule.fitted
        else:
            model = seeded_copy(recipe)
            title, rule = type(model).__name__, partial(_of_model, model, wrap)
            if hasattr(model, "fit_transform"):
                scores = model.fit_transform(wrap(data.values.copy()))
            else:
                model.fit(wrap(data.values.copy()))
                # LocalOutlierFactor scores only the rows that it was fitted on.
                own = getattr(model, "negative_outlier_factor_", None)
                scores = rule(data.values) if own is None else own
            scores = scores.reset_index(drop=True) if hasattr(scores, "reset_index") else scores
        return to_lens(scores, data.values, title), rule


Part = Given | Computed


def lens_parts(lens: Any, table: Table) -> list[Part]:
    """The lens's columns in their order. Whatever is given is read, checked and copied."""
    if isinstance(lens, type):
        raise ValueError(f"lens is a class. Pass an instance of it, as in {lens.__name__}().")
    if lens is None:
        return [Computed("pca")]
    if isinstance(lens, Pseudotime):
        return [Computed(Pseudotime(lens.positions(len(table), table.index)))]
    if hasattr(lens, "fit") or hasattr(lens, "fit_transform"):
        if not (hasattr(lens, "fit_transform") or _is_outlier_detector(lens)):
            raise ValueError(
                f"lens is a model ({type(lens).__name__}), and neither a transformer nor an "
                "outlier detector. Pass its output, such as model.fit(X, y).decision_function(X)."
            )
        return [Computed(seeded_copy(lens))]
    if callable(lens):
        return [_given(partial(_of_function, lens), table)]
    if labels := table.labels_in(lens):
        return [_part_named(label, table) for label in dict.fromkeys(labels)]
    if isinstance(lens, list | tuple) and any(_is_recipe(each) for each in lens[:10]):
        if all(hasattr(each, "fit_transform") for each in lens):
            raise ValueError(
                "lens is a list of transformers. Chain them with sklearn.pipeline.make_pipeline, "
                "or set them side by side with make_union."
            )
        return [part for each in lens for part in lens_parts(each, table)]
    return [Given(to_lens(lens, table, allow_gaps=True), None)]


def given_values(parts: list[Part], n_rows: int) -> Floats:
    """Rows × the lens columns that are given; there may be none."""
    given = [part.lens.values for part in parts if isinstance(part, Given)]
    return np.hstack([np.empty((n_rows, 0)), *given])


def read_lens(lens: Any, X: Any) -> Lens:
    """The lens of every row of X, for a graph that was built elsewhere."""
    table, lenses = as_table(X), []
    for part in lens_parts(lens, table):
        if isinstance(part, Given):
            require_finite("lens", part.lens.values, part.lens.names)
            lenses.append(part.lens)
        else:
            data = Geometry(read_features(table).values, "euclidean")
            lenses.append(part.fit(data, np.arange(len(table)), lambda values: values)[0])
    return side_by_side(lenses)


def _is_recipe(lens: Any) -> bool:
    return hasattr(lens, "fit") or isinstance(lens, Pseudotime) or is_lens_name(lens)


def _is_outlier_detector(model: Any) -> bool:
    from sklearn.base import is_classifier, is_outlier_detector

    if any(hasattr(model, method) for method in _SCORES):
        return not (hasattr(model, "__sklearn_tags__") and is_classifier(model))
    return hasattr(model, "__sklearn_tags__") and bool(is_outlier_detector(model))


def _part_named(label: Any, table: Table) -> Part:
    if label in table or label in table.matrices:
        return _given(partial(_of_column, label), table)
    if is_lens_name(label):
        return Computed(label)
    if label == "pseudotime":
        raise ValueError(
            "Pseudotime needs rows to start from: lens=densitymapper.Pseudotime(rows)."
        )
    if close := get_close_matches(label, NAMES, 1, cutoff=0.8):
        raise ValueError(f"There is no column or lens called {label!r}. Did you mean {close[0]!r}?")
    if not table.has_names:
        raise ValueError(
            f"lens names {label!r}, but X is not a table with such a column. Pass a DataFrame, "
            f"the lens's values, or one of {listed(NAMES)}."
        )
    return _given(partial(_of_column, label), table)  # which says that there is no such column


def _given(read: Callable[[Table], Lens], table: Table) -> Given:
    return Given(read(table), read)


def _of_column(label: Any, table: Table) -> Lens:
    if label not in table and label in table.matrices:
        return to_lens(table.matrices[label], table, label, allow_gaps=True)
    if label not in table and table.has_names:
        refuse_misread_file(table)
    name = table.name(label)
    if table.has_names and table.labels.count(label) > 1:
        raise ValueError(
            f"lens names {name!r}, but X has several columns of that name. "
            "Rename them, or pass the lens's values."
        )
    try:
        return lens_of_columns({name: table.native(name)}, allow_gaps=True)
    except ValueError:
        refuse_numbers_as_text(table, [name])
        raise


def _of_function(function: Callable[[Any], Any], table: Table) -> Lens:
    # An AnnData that is backed by a file cannot be copied without loading it.
    data = table.data if getattr(table.data, "isbacked", False) is True else deepcopy(table.data)
    return to_lens(function(data), table, allow_gaps=True)


def _of_model(model: Any, wrap: Callable[[Any], Any], values: Any) -> Any:
    for method in ("transform",) if hasattr(model, "fit_transform") else _SCORES:
        if hasattr(model, method):
            return getattr(model, method)(wrap(values.copy()))
    raise ValueError(f"{type(model).__name__} cannot transform new rows. Pass lens=.")
