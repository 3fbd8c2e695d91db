"""Choose the index that suits a space."""

from typing import Protocol

import numpy as np
from scipy.sparse import issparse

from ..arrays import Floats, Ints
from ..progress import on_threads
from .coordinate_index import CoordinateIndex
from .graph_index import GraphIndex
from .guided_index import GuidedIndex
from .list_index import EXACT_POINTS
from .metrics import squared_distances
from .ranking import nobody, offer_block, unpack
from .space import Space

SCANNED_POINTS = 3_000  # up to these, comparing every pair is about as quick as a guided search
_BLOCK_ENTRIES = 1_000_000


class Index(Protocol):
    """Finds the `count` nearest points, nearest first, as positions in `order` and distances."""

    order: Ints

    def nearest(self, queries: Space | None, count: int) -> tuple[Ints, Floats]:
        """Without queries, answers for its own points, in `order`."""


def build_index(space: Space, count: int) -> Index:
    """`count` is the length of the lists that it will mostly be asked for."""
    if space.has_coordinates:
        index = CoordinateIndex(space, count)
        return _InGivenOrder(index) if len(space.rows) <= EXACT_POINTS else index
    if space.metric == "precomputed" and issparse(space.features):
        return GraphIndex(space)
    if space.guide is not None and len(space.rows) > SCANNED_POINTS:
        return GuidedIndex(space, count)
    return ScanIndex(space)


class _InGivenOrder:
    """Numbers the points as a scan does, so that features and their distances give one graph.

    Only many points gain from the index's own order, in which near ones lie together in memory.
    """

    def __init__(self, index: Index) -> None:
        self._index = index
        self.order: Ints = np.arange(len(index.order))

    def nearest(self, queries: Space | None, count: int) -> tuple[Ints, Floats]:
        positions, distances = self._index.nearest(queries, count)
        positions = self._index.order.astype(np.int32)[positions]
        if queries is None:
            back = np.argsort(self._index.order)
            return positions[back], distances[back]
        return positions, distances


class ScanIndex:
    """Compares every pair, a block at a time: for few rows, and for metrics that have no guide."""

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
