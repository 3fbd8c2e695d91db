"""Euclidean neighbours of dense coordinates: from a tree where it prunes well, else from lists."""

from ..arrays import Floats, Ints
from .list_index import ListIndex
from .space import Space
from .tree import SKETCH_COLUMNS
from .tree_index import TreeIndex

# A pair of points costs a tree about this many times what it costs in a matrix product.
_TREE_PENALTY = 3
_CANDIDATES = 2_400  # that the lists compare with each query, typically


class CoordinateIndex:
    def __init__(self, space: Space, count: int, recall: float = 0.95) -> None:
        points = space.coordinates()
        tree = TreeIndex(points)
        is_narrow = points.shape[1] <= SKETCH_COLUMNS
        prunes = is_narrow or _TREE_PENALTY * tree.cost(count) < min(len(points), _CANDIDATES)
        self._index = tree if prunes else ListIndex(points, tree.order, recall)
        self.order: Ints = self._index.order

    def nearest(self, queries: Space | None, count: int) -> tuple[Ints, Floats]:
        points = self._index.points if queries is None else queries.coordinates()
        return self._index.nearest(points, count)
