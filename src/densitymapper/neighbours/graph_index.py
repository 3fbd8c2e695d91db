"""Neighbours from a precomputed sparse graph. Distances that it lacks are shortest paths."""

from heapq import heappop, heappush
from typing import Any

import numpy as np
from numba import njit
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra

from ..arrays import Floats, Ints
from ..progress import on_threads, spans
from .ranking import NOBODY, bound, nobody, offer, unpack
from .space import Space

_LANDMARKS = 4
_REACH = 8  # points visited for each neighbour wanted, at most, when a lens draws the search on


def symmetric_graph(distances: Any) -> csr_array:
    """Each stored distance in both directions, and a 0 from each row to itself."""
    stored, own = distances.tocoo(), np.arange(distances.shape[0])
    rows, columns = np.r_[stored.row, stored.col, own], np.r_[stored.col, stored.row, own]
    lengths = np.r_[stored.data, stored.data, np.zeros(len(own))].clip(min=0)
    # A pair stored both ways gets their mean. Stored zeros stay: they join equal rows.
    graph, counts = (
        csr_array((data, (rows, columns)), distances.shape)
        for data in (lengths, np.ones(len(lengths)))
    )
    graph.data /= counts.data
    return graph


def landmark_distances(graph: csr_array, rows: Ints) -> Floats:
    """Coordinates for a graph: each row's distance to a few far-flung rows of its own component.

    Ties go by the order of `rows`. No distance between components is known, so each is centred
    like the whole, and the coordinates' principal component runs along every one.
    """
    component = connected_components(graph, directed=False)[1]
    sizes, columns = np.bincount(component), []
    furthest = np.zeros(graph.shape[0])
    for number in range(_LANDMARKS + 1):  # the first only leads to the edge
        ranked = rows[np.argsort(-(furthest[rows] / (furthest.max() or 1)).round(9), kind="stable")]
        landmarks = ranked[np.unique(component[ranked], return_index=True)[1]]
        distances = dijkstra(graph, indices=landmarks, min_only=True)
        furthest = distances if number < 2 else np.minimum(furthest, distances)
        means = np.bincount(component, distances) / sizes
        columns.append(distances - means[component] + distances.mean())
    return np.column_stack(columns[1:])


def landmark_distances_of_new_rows(fitted: Floats, distances: Any) -> Floats:
    """By way of the fitted rows to which the new ones have a stored distance."""
    stored = csr_array(distances).tocoo()
    found = np.full((distances.shape[0], fitted.shape[1]), fitted.max())
    np.minimum.at(found, stored.row, fitted[stored.col] + stored.data[:, None])
    return found


class GraphIndex:
    """A list that its point's component cannot fill is padded with its first entry."""

    def __init__(self, space: Space) -> None:
        self._space = space
        self.order: Ints = np.arange(len(space.rows))
        self._point_at_row = np.full(space.features.shape[0], -1, np.int32)
        self._point_at_row[space.rows] = self.order

    def nearest(self, queries: Space | None, count: int) -> tuple[Ints, Floats]:
        space, queries = self._space, queries or self._space
        graph = (space.features.indptr, space.features.indices, space.features.data)
        best = nobody(len(queries.rows), count)

        def search(span: tuple[int, int]) -> None:
            part = queries.take(np.arange(*span))
            first = part.features[part.rows]
            steps = (first.indptr, first.indices, first.data.astype(np.float64))
            lenses = (part.lens, space.lens)
            _walk(*steps, *graph, self._point_at_row, *lenses, space.spread, best[slice(*span)])

        on_threads("Finding neighbours", search, spans(len(best)))
        is_missing = best == NOBODY
        positions, distances = unpack(best)
        # A new row with no stored distance stays far from everything.
        is_missing &= ~is_missing[:, :1]
        reached = np.where(is_missing, 0, distances).max(axis=1, keepdims=True)
        return (
            np.where(is_missing, positions[:, :1], positions),
            np.where(is_missing, reached, distances),
        )


@njit(cache=True, nogil=True)
def _walk(
    first_starts: Ints,
    first_rows: Ints,
    first_lengths: Floats,
    starts: Ints,
    rows: Ints,
    lengths: Floats,
    point_at_row: Ints,
    query_lens: Floats,
    lens: Floats,
    spread: float,
    best: Ints,
) -> None:
    """Dijkstra's algorithm from each query's first steps, until no row can be near enough."""
    seen_by, shortest = np.zeros(len(point_at_row), np.int32), np.empty(len(point_at_row))
    for i in range(len(best)):
        mine = best[i]
        limit, n_visited = bound(mine), 0
        waiting: Any = [(0.0, 0)][:0]  # empty, of a type that Numba can infer
        for at in range(first_starts[i], first_starts[i + 1]):
            seen_by[first_rows[at]], shortest[first_rows[at]] = i + 1, first_lengths[at]
            heappush(waiting, (first_lengths[at], np.int64(first_rows[at])))
        while waiting and n_visited < _REACH * len(mine):
            length, row = heappop(waiting)
            square = (length / spread) ** 2
            if square > limit:
                break
            if length > shortest[row]:
                continue
            point = point_at_row[row]
            if point >= 0:
                for column in range(lens.shape[1]):
                    square += (query_lens[i, column] - lens[point, column]) ** 2
                limit = offer(mine, square, point)
                n_visited += 1
            furthest = np.sqrt(limit) * spread
            for at in range(starts[row], starts[row + 1]):
                other, through = rows[at], length + lengths[at]
                if through <= furthest and (seen_by[other] != i + 1 or through < shortest[other]):
                    seen_by[other], shortest[other] = i + 1, through
                    heappush(waiting, (through, np.int64(other)))
