"""Exact Euclidean neighbours from the k-d tree."""

import numpy as np
from numba import njit

from ..arrays import Floats, Ints
from ..progress import on_threads, spans
from .ranking import bound, nobody, offer, squared_distance, unpack
from .tree import MAX_DEPTH, SKETCH_COLUMNS, box_distance, build_tree, sketch_axes

_LEAF_SIZE = 24
_TRIAL_QUERIES = 32


class TreeIndex:
    def __init__(self, points: Floats) -> None:
        self._axes = sketch_axes(points)[0] if points.shape[1] > SKETCH_COLUMNS else None
        self._tree = build_tree(self._sketch(points).copy(), _LEAF_SIZE)
        self.order = self._tree.order
        self.points = self._tree.sketch if self._axes is None else points[self.order]

    def _sketch(self, points: Floats) -> Floats:
        return points if self._axes is None else points @ self._axes

    def cost(self, count: int) -> float:
        """How many points a query examines, on average."""
        trial = self.points[:: 1 + len(self.points) // _TRIAL_QUERIES].copy()
        return self._search(trial, self._sketch(trial), nobody(len(trial), count)) / len(trial)

    def nearest(self, queries: Floats, count: int) -> tuple[Ints, Floats]:
        positions = np.empty((len(queries), count), np.int32)
        distances = np.empty((len(queries), count), np.float32)
        sketch = self._sketch(queries)

        def search(span: tuple[int, int]) -> None:
            chunk = slice(*span)
            best = nobody(span[1] - span[0], count)
            self._search(queries[chunk], sketch[chunk], best)
            positions[chunk], distances[chunk] = unpack(best)

        on_threads("Finding neighbours", search, spans(len(queries)))
        return positions, distances

    def _search(self, queries: Floats, sketch: Floats, best: Ints) -> int:
        tree = self._tree
        return _search(
            self.points, tree.sketch, tree.nodes, tree.low, tree.high, queries, sketch, best
        )


@njit(cache=True, nogil=True, fastmath=True)
def _search(
    points: Floats,
    sketch: Floats,
    nodes: Ints,
    low: Floats,
    high: Floats,
    queries: Floats,
    query_sketch: Floats,
    best: Ints,
) -> int:
    is_wide = points.shape[1] > sketch.shape[1]
    pending, pending_distance = np.empty(MAX_DEPTH, np.int64), np.empty(MAX_DEPTH)
    examined = 0
    for query in range(len(queries)):
        mine = best[query]
        limit = bound(mine)
        pending[0], pending_distance[0], waiting = 0, 0.0, 1
        while waiting:
            waiting -= 1
            node = pending[waiting]
            if pending_distance[waiting] > limit:
                continue
            child = nodes[node, 2]
            if child:
                first = box_distance(low, high, child, query_sketch, query)
                second = box_distance(low, high, child + 1, query_sketch, query)
                nearer = np.int64(second < first)
                pending[waiting], pending_distance[waiting] = child + 1 - nearer, max(first, second)
                pending[waiting + 1] = child + nearer
                pending_distance[waiting + 1] = min(first, second)
                waiting += 2
                continue
            examined += nodes[node, 1] - nodes[node, 0]
            for point in range(nodes[node, 0], nodes[node, 1]):
                square = squared_distance(query_sketch, query, sketch, point)
                if is_wide and square <= limit:
                    square = squared_distance(queries, query, points, point)
                if square <= limit:
                    limit = offer(mine, square, point)
    return examined
