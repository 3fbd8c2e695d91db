"""Neighbours under a metric that no index serves, found with the help of one that does.

Euclidean coordinates, the guide, propose candidates, and the metric ranks them. Then each query
tries its neighbours' neighbours, as in nearest-neighbour descent.
"""

from collections.abc import Callable

import numpy as np
from numba import njit

from ..arrays import Floats, Ints
from ..progress import on_threads
from .coordinate_index import CoordinateIndex
from .pairs import squares_of_pairs
from .ranking import bound, nobody, offer, unpack
from .space import Space

_SPARE = 16  # candidates from the guide, beyond those wanted
_FOLLOWED = 16  # neighbours of each point that descent follows
_TRIED = 48  # new candidates for a query in one round
_ROUNDS = 2
_BATCH = 2048


class GuidedIndex:
    def __init__(self, space: Space, count: int) -> None:
        self._guide = CoordinateIndex(space.guiding(), count)
        self.order = self._guide.order
        self._space = space.take(self.order)
        # In this order, the rows that a query reads lie together in memory.
        self._features = space.features[self._space.rows]
        self._own = self._search(None, max(count, _FOLLOWED))

    def nearest(self, queries: Space | None, count: int) -> tuple[Ints, Floats]:
        if queries is None and count <= self._own.shape[1]:
            return unpack(self._own[:, :count])
        return unpack(self._search(queries or self._space, count))

    def _search(self, queries: Space | None, count: int) -> Ints:
        n_proposed = min(count + _SPARE, len(self.order))
        tried = self._guide.nearest(queries.guiding() if queries else None, n_proposed)[0]
        best = nobody(len(tried), count)
        self._offer(queries, best, tried)
        for _ in range(_ROUNDS):
            graph = (self._own if queries else best)[:, 1:_FOLLOWED].astype(np.int32)
            fresh = _untried(best, tried, graph)
            self._offer(queries, best, fresh)
            tried = np.hstack([tried, fresh])
        return best

    def _offer(self, queries: Space | None, best: Ints, candidates: Ints) -> None:
        space, lens = self._space, (queries or self._space).lens

        def measure(part: slice) -> None:
            rows = queries.features[queries.rows[part]] if queries else self._features[part]
            squares = squares_of_pairs(rows, self._features, candidates[part], str(space.metric))
            squares /= space.spread**2
            _offer_joined(best[part], candidates[part], squares, lens[part], space.lens)

        _in_batches(measure, best)


def _in_batches(work: Callable[[slice], None], queries: Ints) -> None:
    batches = [slice(start, start + _BATCH) for start in range(0, len(queries), _BATCH)]
    on_threads("Finding neighbours", work, batches)


def _untried(best: Ints, tried: Ints, graph: Ints) -> Ints:
    """Neighbours of each query's neighbours, the nearest steps first; -1 where they run out."""
    fresh = np.full((len(best), _TRIED), -1, np.int32)
    _in_batches(lambda part: _follow(best[part], tried[part], graph, fresh[part]), best)
    return fresh


@njit(cache=True, nogil=True)
def _follow(best: Ints, tried: Ints, graph: Ints, fresh: Ints) -> None:
    seen_by = np.zeros(len(graph), np.int16)  # holds a query's number in its batch, from 1
    n_near, width = min(best.shape[1], _FOLLOWED), graph.shape[1]
    for i in range(len(best)):
        for slot in range(tried.shape[1]):
            if tried[i, slot] >= 0:
                seen_by[tried[i, slot]] = i + 1
        count = 0
        for ranks in range(n_near + width - 1):
            for first in range(max(0, ranks - width + 1), min(ranks + 1, n_near)):
                other = graph[np.int32(best[i, first]), ranks - first]
                if count < fresh.shape[1] and seen_by[other] != i + 1:
                    seen_by[other], fresh[i, count] = i + 1, other
                    count += 1
            if count == fresh.shape[1]:
                break


@njit(cache=True, nogil=True)
def _offer_joined(
    best: Ints, candidates: Ints, squares: Floats, ours: Floats, lens: Floats
) -> None:
    for i in range(len(best)):
        mine = best[i]
        limit = bound(mine)
        for slot in range(candidates.shape[1]):
            other, square = candidates[i, slot], squares[i, slot]
            if other >= 0:
                for column in range(lens.shape[1]):
                    square += (ours[i, column] - lens[other, column]) ** 2
                if square <= limit:
                    limit = offer(mine, square, other)
