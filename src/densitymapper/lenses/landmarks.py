"""Lenses that sum up a row's distances to a fixed sample of rows, which keeps them linear."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import issparse

from ..arrays import Floats, Ints
from ..data.sampling import spread_sample
from ..neighbours.geometry import WIDE, Geometry
from ..neighbours.metrics import Metric, embedding, squared_distances
from ..neighbours.space import Space
from ..progress import track

_LANDMARKS = 1000
_EXACT_ROWS = 10_000
_BLOCK_ROWS = 2000
_DENSITY_SHARE = 0.05


@dataclass(frozen=True)
class Ruler:
    """Measures any rows against some fitted ones, as the neighbour search would."""

    rows: Ints
    targets: Any
    metric: Metric
    embed: Callable[[Any], Any]

    @classmethod
    def to(cls, rows: Ints, values: Any, metric: Metric) -> "Ruler":
        if metric == "precomputed" and issparse(values):
            raise ValueError(
                "This lens needs the distances between far rows, which a sparse matrix of "
                'distances leaves out. Use lens="spectral", or pass the values of a lens.'
            )
        embed, metric = embedding(values, metric)
        return cls(rows, None if metric == "precomputed" else embed(values[rows]), metric, embed)

    def __call__(self, values: Any) -> Floats:
        values, targets = self.embed(values), self.targets
        if self.metric == "euclidean" and not issparse(values):
            from sklearn.metrics import euclidean_distances

            # Distances come from dot products, which a large offset would drown.
            return np.asarray(euclidean_distances(values - targets[0], targets - targets[0]))
        rows = self.rows if targets is None else np.arange(len(self.rows))
        return np.asarray(np.sqrt(squared_distances(targets, rows, self.metric)(values).clip(0)))


@dataclass(frozen=True)
class Summary:
    ruler: Ruler
    summarise: Callable[[Floats], Floats]

    @classmethod
    def of(cls, summarise: Callable[[Floats], Floats], geometry: Geometry) -> "Summary":
        values = geometry.values
        rows = spread_sample(values, _LANDMARKS)
        is_large = values.shape[0] > _EXACT_ROWS and values.shape[1] > WIDE
        if is_large and (space := geometry.space(rows, np.empty((len(rows), 0)))).has_coordinates:
            # Many wide rows are measured in their principal components, as they are searched.
            reduce = partial(_coordinates, geometry, space)
            return cls(Ruler(rows, space.features[rows], "euclidean", reduce), summarise)
        return cls(Ruler.to(rows, values, geometry.metric), summarise)

    def __call__(self, values: Any) -> Floats:
        starts = range(0, values.shape[0], _BLOCK_ROWS)
        blocks = (self.summarise(self.ruler(values[at : at + _BLOCK_ROWS])) for at in starts)
        scores = np.concatenate(list(track("Computing the lens", blocks, len(starts))))
        # A matrix product rounds each row in its own way, but repeated rows must stay equal.
        mantissas, exponents = np.frexp(scores)
        return np.asarray(np.ldexp(mantissas.astype(np.float32).astype(np.float64), exponents))


def _coordinates(geometry: Geometry, space: Space, values: Any) -> Any:
    return geometry.new_rows(space, values, np.empty((values.shape[0], 0))).features


def eccentricity(distances: Floats) -> Floats:
    """The mean distance to the other rows."""
    return np.asarray(distances.mean(axis=1, dtype=np.float64))


def density(distances: Floats) -> Floats:
    """Minus the logarithm of the distance to measure: the RMS distance to the nearest rows."""
    count = min(distances.shape[1], max(5, round(_DENSITY_SHARE * distances.shape[1])) + 1)
    # The very nearest is left out, since for a landmark it is the row itself.
    nearest = np.sort(np.partition(distances, count - 1)[:, :count])[:, min(1, count - 1) :]
    radii = np.sqrt(np.square(nearest, dtype=np.float64).mean(axis=1))
    # Where a row is repeated many times, its radius is 0.
    floor = 1e-3 * distances.mean(axis=1)
    return np.asarray(-np.log(np.maximum(radii, np.where(floor, floor, 1))))
