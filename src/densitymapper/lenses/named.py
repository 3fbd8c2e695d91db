"""The lenses that have names, KeplerMapper's projections among them."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import issparse

from ..arrays import Floats
from ..neighbours.geometry import Geometry
from ..neighbours.nearest import Neighbours, find_neighbours
from . import along_graph
from .landmarks import Summary, density, eccentricity

# What a menu offers, and the `lens` that each entry stands for.
MENU: dict[str, Any] = {
    "automatic": None,
    "first principal component": "pca",
    "first two principal components": ["pc1", "pc2"],
    **{name: name for name in ("eccentricity", "density", "norm", "spectral")},
}
_REDUCTIONS = ("sum", "mean", "median", "max", "min", "std")
NAMES = ("pca", "eccentricity", "density", "norm", "spectral", "l2norm", "dist_mean", *_REDUCTIONS)
_NUMBERED = re.compile(r"(pc|knn_distance_)([1-9]\d{0,2})")
_ORDINALS = {1: "first", 2: "second", 3: "third"}
_BLOCK_ENTRIES = 2_000_000

Rule = Callable[[Any], Floats]  # from rows of features to their lens


def is_lens_name(name: Any) -> bool:
    return isinstance(name, str) and (name in NAMES or bool(_NUMBERED.fullmatch(name)))


def fit_named(name: str, geometry: Geometry) -> tuple[str, Floats, Rule]:
    """The lens's title, its value for each row, and the rule for new rows."""
    values = geometry.values
    numbered = _NUMBERED.fullmatch("pc1" if name == "pca" else name)
    rule: Rule
    if numbered and numbered[1] == "pc":
        number = int(numbered[2])
        title = f"{_ORDINALS.get(number, f'{number}th')} principal component"
        return title, *geometry.principal_component(number)
    if name == "spectral":
        rule = along_graph.spectral(geometry)
        return name, rule.fitted, rule
    if numbered:
        k = int(numbered[2])
        rule = partial(_neighbour_distances, find_neighbours(geometry, None, k), k)
    elif name in ("eccentricity", "density"):
        rule = Summary.of(density if name == "density" else eccentricity, geometry)
    else:
        origin = np.ravel(values.mean(axis=0, dtype=np.float64)) if name == "dist_mean" else None
        rule = partial(_reduce, name, origin)
    return name, rule(values), rule


def _neighbour_distances(neighbours: Neighbours, k: int, values: Any) -> Floats:
    """As in KeplerMapper, a fitted row is the first of its own k neighbours, and repeats count."""
    copies = np.bincount(neighbours.point_of_row)
    positions, distances = neighbours.of_new_rows(values, count=min(k, len(copies)))
    taken = np.diff(copies[positions].cumsum(axis=1).clip(max=k), prepend=0)
    return np.asarray((distances * taken).sum(axis=1) * neighbours.space.spread)


def _reduce(name: str, origin: Floats | None, values: Any) -> Floats:
    if issparse(values) and name in ("norm", "l2norm"):
        return np.asarray(np.sqrt(values.multiply(values).sum(axis=1, dtype=np.float64)))
    if issparse(values) and name in ("sum", "mean"):
        return np.asarray(getattr(values, name)(axis=1, dtype=np.float64))
    scores, step = [], 1 + _BLOCK_ENTRIES // values.shape[1]
    for start in range(0, values.shape[0], step):
        block = values[start : start + step].astype(np.float64)
        block = block.toarray() if issparse(block) else block
        if origin is not None:
            scores.append(np.abs(block - origin).sum(axis=1))
        else:
            scores.append(
                (getattr(np, name) if name in _REDUCTIONS else np.linalg.norm)(block, axis=1)
            )
    return np.concatenate(scores)
