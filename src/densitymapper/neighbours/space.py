"""The space in which neighbours are sought: the features, under a metric, joined with the lens."""

from dataclasses import dataclass, replace
from typing import Any, Protocol

import numpy as np
from scipy.sparse import issparse

from ..arrays import Bools, Floats, Ints
from ..progress import on_threads
from .list_index import CANDIDATES, ListIndex
from .metrics import Metric, mean_squares, squared_distances
from .ranking import nobody, offer_block, unpack
from .tree import SKETCH_COLUMNS
from .tree_index import TreeIndex

_BLOCK_ENTRIES = 1_000_000
# A pair of points costs a tree about this many times what it costs in a matrix product.
_TREE_PENALTY = 6
_FAR = 10  # times the mean squared distance that nine rows in ten stay under


@dataclass(frozen=True)
class Space:
    """Some rows of a feature matrix. Distances are in units of the features' spread."""

    features: Any
    metric: Metric
    rows: Ints
    lens: Floats  # one row for each of `rows`, already scaled
    origin: Floats | float = 0.0
    spread: float = 1.0

    @property
    def has_coordinates(self) -> bool:
        return self.metric == "euclidean" and not issparse(self.features)

    def take(self, points: Ints) -> "Space":
        return replace(self, rows=self.rows[points], lens=self.lens.take(points, axis=0))

    def standardised(self) -> "Space":
        """With the spread measured as the root total variance, far outliers aside."""
        near: Bools = np.ones(len(self.rows), bool)
        squares = mean_squares(self.features, self.rows, near, self.metric)
        near = squares <= _FAR * np.quantile(squares, 0.9, method="lower")
        if not near.all():
            squares = mean_squares(self.features, self.rows, near, self.metric)
        central = self.rows[squares.argmin()]
        origin = self.features[central].astype(np.float64) if self.has_coordinates else 0.0
        return replace(self, origin=origin, spread=float(np.sqrt(squares[near].mean() / 2)) or 1.0)

    def coordinates(self) -> Floats:
        width = self.features.shape[1]
        joined = np.empty((len(self.rows), width + self.lens.shape[1]))
        np.subtract(self.features.take(self.rows, axis=0), self.origin, out=joined[:, :width])
        joined[:, :width] /= self.spread
        joined[:, width:] = self.lens
        return joined


class Index(Protocol):
    """Finds the `count` nearest points, nearest first, as positions in `order` and distances."""

    order: Ints

    def nearest(self, queries: Space | None, count: int) -> tuple[Ints, Floats]:
        """Without queries, answers for its own points, in `order`."""


def build_index(space: Space, count: int) -> Index:
    return _CoordinateIndex(space, count) if space.has_coordinates else _ScanIndex(space)


class _CoordinateIndex:
    def __init__(self, space: Space, count: int) -> None:
        points = space.coordinates()
        self._index = _tree_that_prunes(points, count) or ListIndex(points)
        self.order: Ints = self._index.order

    def nearest(self, queries: Space | None, count: int) -> tuple[Ints, Floats]:
        points = self._index.points if queries is None else queries.coordinates()
        return self._index.nearest(points, count)


def _tree_that_prunes(points: Floats, count: int) -> TreeIndex | None:
    tree = TreeIndex(points)
    is_narrow = points.shape[1] <= SKETCH_COLUMNS
    prunes = is_narrow or _TREE_PENALTY * tree.cost(count) < min(len(points), CANDIDATES) + 500
    return tree if prunes else None


class _ScanIndex:
    """Compares every pair, a block at a time: for sparse rows and other metrics."""

    def __init__(self, space: Space) -> None:
        self._space = space
        self.order: Ints = np.arange(len(space.rows))

    def nearest(self, queries: Space | None, count: int) -> tuple[Ints, Floats]:
        space = self._space
        queries = queries or space
        measure = squared_distances(space.features, space.rows, space.metric)
        best = nobody(len(queries.rows), count)
        step = 1 + _BLOCK_ENTRIES // len(space.rows)

        def scan(start: int) -> None:
            chunk = np.arange(start, min(start + step, len(best)))
            squares = measure(queries.features[queries.rows[chunk]])
            squares /= space.spread**2
            for theirs, ours in zip(queries.lens[chunk].T, space.lens.T, strict=True):
                squares += np.square(theirs[:, None] - ours)
            offer_block(best, chunk, squares, 0)

        on_threads("Finding neighbours", scan, range(0, len(best), step))
        return unpack(best)
