"""The parameters of a fit, checked and frozen."""

from collections.abc import Callable, Mapping
from copy import deepcopy
from difflib import get_close_matches
from functools import wraps
from numbers import Integral, Real
from typing import Any, ParamSpec

import numpy as np

from .cover.kernels import BUILT_IN

Arguments = ParamSpec("Arguments")
Rule = tuple[Callable[[Any], bool], str]


def _number(least: float, below: float = np.inf, kind: type = Real) -> Callable[[Any], bool]:
    def accepts(value: Any) -> bool:
        is_number = isinstance(value, kind) and not isinstance(value, bool)
        return is_number and bool(np.greater_equal(value, least) and np.less(value, below))

    return accepts


def _each(accepts: Callable[[Any], bool]) -> Callable[[Any], bool]:
    return lambda value: all(map(accepts, value)) if np.ndim(value) == 1 else accepts(value)


def _one_of(*choices: str) -> Rule:
    expected = " or ".join(map(repr, choices))
    return lambda value: isinstance(value, str) and value in choices, expected


def _is_metric(value: Any) -> bool:
    if callable(value) or value in ("euclidean", "cosine", "precomputed"):
        return True
    from sklearn.metrics import pairwise_distances

    pairwise_distances(np.eye(3, 2, dtype=bool), metric=value)  # raises if it is unknown
    return True


def _is_clusterer(value: Any) -> bool:
    return value is None or (hasattr(value, "fit_predict") and not isinstance(value, type))


_is_count = _number(1, kind=Integral)

_RULES: dict[str, Rule] = {
    "n_cubes": (
        lambda value: value == "auto" if isinstance(value, str) else _each(_is_count)(value),
        "a whole number from 1 up, one such for each lens column, or 'auto'",
    ),
    "perc_overlap": (
        _each(_number(0, 1)),
        "a share from 0 to under 1 (0.3 for 30%), or one such for each lens column",
    ),
    "features": (lambda value: True, ""),  # checked against the data
    "standardise": (
        lambda value: value is None or isinstance(value, bool | np.bool_),
        "True, False, or None to decide from the columns",
    ),
    "limits": (
        lambda value: value is None or (np.ndim(value) in (1, 2) and np.shape(value)[-1] == 2),
        "None, or a (least, most) pair for each lens column",
    ),
    "spacing": _one_of("uniform", "quantile"),
    "widening": _one_of("local", "sigmoid", "none"),
    "c_max": (_number(1), "a number from 1 up"),
    "kernel": (
        lambda value: callable(value) or _one_of(*BUILT_IN)[0](value),
        "'gaussian', 'square' or a function of u",
    ),
    "n_neighbors": (_number(2, 1001, Integral), "a whole number from 2 to 1000"),
    "metric": (_is_metric, "one of scikit-learn's metrics, 'precomputed' or a function"),
    "clusterer": (_is_clusterer, "None or an object with fit_predict, such as DBSCAN(0.5)"),
    "separation": (_number(0), "a number from 0 up"),
    "n_branches": (
        lambda value: value is None or _is_count(value),
        "None or a whole number from 1 up",
    ),
    "weighted": (lambda value: isinstance(value, bool | np.bool_), "True or False"),
    "nerve": _one_of("auto", "adjacent", "multi", "full"),
    "min_intersection": (_is_count, "a whole number from 1 up"),
    "n_jobs": (
        lambda value: value is None or (isinstance(value, Integral) and bool(value)),
        "None, a number of workers, or -1 for every core",
    ),
}


def _no_such(name: str) -> str:
    close = get_close_matches(name, _RULES, 1, cutoff=0.75)
    hint = f"Did you mean {close[0]!r}?" if close else f"Choose from {', '.join(_RULES)}."
    return f"There is no parameter {name!r}. {hint}"


def suggesting_names(init: Callable[Arguments, None]) -> Callable[Arguments, None]:
    """Answer `standardize=` with the right name. scikit-learn forbids `**kwargs` for that."""

    @wraps(init)
    def checked(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> None:
        if unknown := [name for name in keywords if name not in _RULES]:
            raise TypeError(_no_such(unknown[0]))
        init(*arguments, **keywords)

    return checked


def read_settings(parameters: Mapping[str, Any]) -> dict[str, Any]:
    """A copy that later changes to the user's lists and clusterer cannot reach."""
    for name, value in parameters.items():
        if name not in _RULES:
            raise ValueError(_no_such(name))
        accepts, expected = _RULES[name]
        try:
            is_accepted = accepts(value)
        except (TypeError, ValueError):
            is_accepted = False
        if not is_accepted:
            raise ValueError(f"{name} must be {expected}; got {value!r}.")
    # The features may be a large matrix, and belong to the data.
    return {
        name: value if callable(value) else deepcopy(value)
        for name, value in parameters.items()
        if name != "features"
    }
