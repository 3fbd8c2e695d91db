"""Neighbours under a metric that no index serves, found with the help of one that does.

Euclidean coordinates, the guide, propose candidates, and the metric ranks them. Then each query
tries its neighbours' neighbours, as in nearest-neighbour descent.
"""

from functools import partial

import numpy as np
from numba import njit

from ..arrays import Floats, Ints
from ..progress import on_threads
from .coordinate_index import CoordinateIndex
from .metrics import row_range
from .pairs import squares_of_pairs
from .ranking import bound, nobody, offer, square_of, unpack
from .space import Space

_GUIDE_RECALL = 0.5  # descent makes up for the rest
_SPARE = 8  # candidates from the guide, beyond those wanted
_FOLLOWED = 16  # neighbours of each point that descent follows
_TRIED = 32  # new candidates for a query in one round
_ROUNDS = 2  # twice as many where the guide does not share the metric
_BATCH = 2048


class GuidedIndex:
    def __init__(self, space: Space, count: int) -> None:
        self._guide = CoordinateIndex(space.guiding(), count, _GUIDE_RECALL)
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
        proposed = self._guide.nearest(queries.guiding() if queries else None, n_proposed)[0]
        best = nobody(len(proposed), count)
        # For each batch of queries, the candidates that it has tried.
        tried = {start: [proposed[start : start + _BATCH]] for start in range(0, len(best), _BATCH)}

        def improve(graph: Ints | None, start: int) -> None:
            mine = best[start : start + _BATCH]
            if graph is not None:
                fresh = np.full((len(mine), _TRIED), -1, np.int32)
                _follow(mine, np.hstack(tried[start]), graph, fresh)
                tried[start].append(fresh)
            self._offer(queries, start, mine, tried[start][-1])

        on_threads("Finding neighbours", partial(improve, None), list(tried))
        for _ in range(_ROUNDS if self._space.metric == "euclidean" else 2 * _ROUNDS):
            if not queries:
                _offer_back(best.copy(), best)
            # A copy, so that no thread sees what another has found in this round.
            graph = (self._own if queries else best)[:, 1:_FOLLOWED].astype(np.int32)
            on_threads("Finding neighbours", partial(improve, graph), list(tried))
        return best

    def _offer(self, queries: Space | None, start: int, best: Ints, candidates: Ints) -> None:
        space, stop = self._space, start + len(best)
        if queries:
            rows = queries.features[queries.rows[start:stop]]
        else:
            rows = row_range(self._features, start, stop)
        squares = squares_of_pairs(rows, self._features, candidates, str(space.metric))
        squares /= space.spread**2
        _offer_joined(best, candidates, squares, (queries or space).lens[start:stop], space.lens)


@njit(cache=True, nogil=True)
def _offer_back(found: Ints, best: Ints) -> None:
    """Offer each point to its own neighbours, which may have missed it."""
    for point in range(len(found)):
        for key in found[point]:
            theirs = best[np.int32(key)]
            is_wanted = key < theirs[len(theirs) - 1]
            for slot in range(len(theirs) if is_wanted else 0):
                is_wanted &= np.int32(theirs[slot]) != point
            if is_wanted:
                offer(theirs, square_of(key), point)


@njit(cache=True, nogil=True)
def _follow(best: Ints, tried: Ints, graph: Ints, fresh: Ints) -> None:
    """Fill `fresh` with untried neighbours of each query's neighbours, the nearest steps first."""
    seen_by = np.zeros(len(graph), np.int16)  # holds a query's number in its batch, from 1
    n_near, width = min(best.shape[1], _FOLLOWED), graph.shape[1]
    for i in range(len(best)):
        for slot in range(tried.shape[1]):
            if tried[i, slot] >= 0:
                seen_by[tried[i, slot]] = i + 1
        for key in best[i]:
            seen_by[np.int32(key)] = i + 1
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
