"""Euclidean neighbours by matrix products, for data with too many dimensions for a tree.

This is an inverted file: k-means groups the points into short lists, and a query is compared with
the lists whose centres are nearest. Up to `EXACT_POINTS` that is all of them, so the search is
exact. Beyond, a trial on a few points shows how many lists hold enough of their neighbours.
"""

from functools import cached_property

import numpy as np
from numba import njit

from ..arrays import Floats, Ints, offsets
from ..progress import on_threads, spans
from .ranking import NOBODY, bound, nobody, offer, rerank, unpack

EXACT_POINTS = 10_000
_FEWEST_PROBES, _MOST_PROBES = 8, 64  # lists that a query reads
_TRIAL_QUERIES = 200
_LIST_SIZE = 128
_NEARBY_LISTS = (
    256  # a point considers only these lists around its own, which keeps the work linear
)
_ROUNDS = 3  # of k-means
_BATCH = 2048  # queries whose candidates stay in the cache together
_TILE = 128  # queries in one matrix product
_MARGIN = 1 + 1e-6
_SAME = 1e-11  # projections that differ by rounding alone
_SPARE = 2  # single precision may swap the last few places


class ListIndex:
    def __init__(self, points: Floats, order: Ints, recall: float) -> None:
        """The lists start from `order`, in which near points should lie together.

        `recall` is the share of the true neighbours to aim for.
        """
        self._recall = recall
        self._probes_for: dict[int, int] = {}
        order = order.astype(np.int64)  # like the other indices, so that each loop compiles once
        n_lists = 1 + len(points) // _LIST_SIZE
        starts: Ints = np.arange(n_lists + 1) * len(points) // n_lists
        for _ in range(_ROUNDS):
            self._arrange(points, order, starts, _NEARBY_LISTS // 4)
            lists = self._nearest_lists(points, order, self._home, 1)[:, 0]
            sizes = np.bincount(lists)
            order, starts = order[np.argsort(lists, kind="stable")], offsets(sizes[sizes > 0])
        self._arrange(points, order, starts, _NEARBY_LISTS)
        self.order, self.points = order, points.take(order, axis=0)
        self._members = np.empty((len(points), points.shape[1] + 1), np.float32)
        _as_targets(self.points, np.arange(len(points)), self._centres, self._home, self._members)

    def _arrange(self, points: Floats, order: Ints, starts: Ints, n_nearby: int) -> None:
        self._starts = starts
        self._home = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
        self._centres = np.zeros((len(starts) - 1, points.shape[1]))
        _means(points, order, starts, self._centres)
        self._nearby = _nearest_centres(self._centres, self._centres, n_nearby)

    def _nearest_lists(self, queries: Floats, rows: Ints, home: Ints, count: int) -> Ints:
        """For these rows, sorted by their home list: the nearest of the lists around that."""
        found = nobody(len(rows), count)

        def search(span: tuple[int, int]) -> None:
            part = slice(*span)
            _rank_lists(queries, rows[part], home[part], self._centres, self._nearby, found[part])

        on_threads("Grouping rows", search, spans(len(rows)))
        return found.astype(np.int32)

    def nearest(self, queries: Floats, count: int) -> tuple[Ints, Floats]:
        if queries is self.points:
            rows, home = np.arange(len(queries)), self._home
        else:
            home = _nearest_centres(queries, self._centres, 1)[:, 0].astype(np.int64)
            rows = np.argsort(home, kind="stable")
            home = home[rows]
        if count not in self._probes_for:
            self._probes_for[count] = self._n_probes(count)
        probes = self._nearest_lists(queries, rows, home, self._probes_for[count])
        if queries is not self.points:
            # The centres moved after the lists were made, so a point may lie far from its own.
            own = self._lists_holding(queries)[rows]
            is_missed = (own >= 0) & (probes != own[:, None]).all(axis=1)
            probes[is_missed, -1] = own[is_missed]
        return self._search(queries, rows, probes, count)

    def _lists_holding(self, queries: Floats) -> Ints:
        """The list of each query that is one of the points, and -1 for the others."""
        keys, lists = self._by_projection
        sought = _projection(queries)
        at = np.searchsorted(keys, sought - _SAME).clip(max=len(keys) - 1)
        return np.where(abs(keys[at] - sought) <= _SAME, lists[at], -1)

    @cached_property
    def _by_projection(self) -> tuple[Floats, Ints]:
        order = np.argsort(keys := _projection(self.points))
        return keys[order], self._home[order]

    def _n_probes(self, count: int) -> int:
        most = len(self._nearby[0])
        if len(self.points) <= EXACT_POINTS:
            return most
        rows = np.linspace(0, len(self.points) - 1, _TRIAL_QUERIES, dtype=np.int64)
        trial, everyone = self.points[rows], np.arange(_TRIAL_QUERIES)
        probes = self._nearest_lists(trial, everyone, self._home[rows], min(most, 2 * _MOST_PROBES))
        found = self._home[self._search(trial, everyone, probes, count)[0]]
        ranks = (found[:, :, None] == probes[:, None]).argmax(axis=2)
        needed = 1 + np.quantile(ranks, self._recall, method="higher")
        return int(np.clip(needed, _FEWEST_PROBES, min(most, _MOST_PROBES)))

    def _search(self, queries: Floats, rows: Ints, probes: Ints, count: int) -> tuple[Ints, Floats]:
        """`probes` has the lists to read for each of `rows`, which are all the queries."""
        positions = np.empty((len(queries), count), np.int32)
        distances = np.empty((len(queries), count), np.float32)

        def search(start: int) -> None:
            batch = rows[start : start + _BATCH]
            asking, rough = queries.take(batch, axis=0), nobody(len(batch), count + _SPARE)
            # The nearest lists go first, so that most later candidates fail one comparison.
            for lists in np.split(probes[start : start + _BATCH], [2], axis=1):
                self._scan(asking, lists, rough)
            # Where the nearest lists are too short to fill a query's places, it reads them all.
            for i in np.flatnonzero(rough[:, count - 1] == NOBODY):
                rough[i] = NOBODY
                self._scan(asking[[i]], np.arange(len(self._centres))[None], rough[i : i + 1])
            best = nobody(len(batch), count)
            rerank(rough, asking, self.points, best)
            positions[batch], distances[batch] = unpack(best)

        on_threads("Finding neighbours", search, range(0, len(queries), _BATCH))
        return positions, distances

    def _scan(self, queries: Floats, lists: Ints, best: Ints) -> None:
        asked = lists.astype(np.min_scalar_type(len(self._centres))).ravel()
        askers = np.argsort(asked, kind="stable") // max(lists.shape[1], 1)
        first = offsets(np.bincount(asked, minlength=len(self._centres)))
        _scan(queries, askers, first, self._members, self._starts, self._centres, best)


def _projection(points: Floats) -> Floats:
    direction = np.random.default_rng(0).normal(size=points.shape[1])
    return np.asarray(np.einsum("ij,j->i", points, direction))


def _nearest_centres(points: Floats, centres: Floats, count: int) -> Ints:
    """In no particular order."""
    halves, count = np.vecdot(centres, centres) / 2, min(count, len(centres))

    def search(span: tuple[int, int]) -> Ints:
        costs = halves - points[slice(*span)] @ centres.T
        return np.sort(np.argpartition(costs, count - 1, axis=1)[:, :count], axis=1)

    blocks = spans(len(points), len(points) * len(centres) // 256)
    return np.concatenate(on_threads("Grouping rows", search, blocks))


@njit(cache=True, nogil=True, error_model="numpy")
def _means(points: Floats, order: Ints, starts: Ints, means: Floats) -> None:
    for number in range(len(means)):
        mean = means[number]
        for at in range(starts[number], starts[number + 1]):
            point = points[order[at]]
            for column in range(len(mean)):
                mean[column] += point[column]
        for column in range(len(mean)):
            mean[column] /= starts[number + 1] - starts[number]


# |q - t|² is |q|² + (q, 1)·(-2t, |t|²), so one product of the two forms below gives many distances.
# Both are measured from a centre near them, which makes single precision enough. Where it is
# not, as beside a far outlier, the margin makes the error an overestimate, which displaces nobody.


@njit(cache=True, nogil=True, fastmath=True)
def _as_targets(points: Floats, rows: Ints, centres: Floats, home: Ints, out: Floats) -> None:
    width = points.shape[1]
    for i in range(len(rows)):
        point, centre, square = points[rows[i]], centres[home[i]], 0.0
        for column in range(width):
            gap = point[column] - centre[column]
            out[i, column] = -2 * gap
            square += gap * gap
        out[i, width] = square * _MARGIN


@njit(cache=True, nogil=True, fastmath=True)
def _as_queries(points: Floats, rows: Ints, centre: Floats, out: Floats, squares: Floats) -> None:
    width = points.shape[1]
    for i in range(len(rows)):
        point, square = points[rows[i]], 0.0
        for column in range(width):
            gap = point[column] - centre[column]
            out[i, column] = gap
            square += gap * gap
        out[i, width], squares[i] = 1, square * _MARGIN


@njit(cache=True, nogil=True, fastmath=True)
def _offer_products(
    queries: Floats, rows: Ints, centre: Floats, targets: Floats, names: Ints, best: Ints, at: Ints
) -> None:
    """Offer the targets, under their `names`, to these rows, whose candidates are `best[at]`."""
    tile, squares = np.empty((_TILE, targets.shape[1]), np.float32), np.empty(_TILE)
    hits = np.empty(len(targets), np.uint32)
    for start in range(0, len(rows), _TILE):
        part = rows[start : start + _TILE]
        _as_queries(queries, part, centre, tile, squares)
        products = np.dot(tile[: len(part)], targets.T)
        for i in range(len(part)):
            mine, row = best[at[start + i]], products[i]
            limit = np.float32(min(bound(mine) - squares[i], 1e38))
            # Counting is vectorised, and most rows end with it.
            n_hits = np.int32(0)
            for j in range(len(row)):
                n_hits = np.int32(n_hits + (row[j] <= limit))
            if not n_hits:
                continue
            found = np.uint32(0)
            for j in range(len(row)):
                hits[found] = j
                found = np.uint32(found + (row[j] <= limit))
            nearest = bound(mine)
            for hit in range(found):
                square = max(row[hits[hit]] + squares[i], 0.0)
                if square <= nearest:
                    nearest = offer(mine, square, names[hits[hit]])


@njit(cache=True, nogil=True)
def _rank_lists(
    queries: Floats, rows: Ints, home: Ints, centres: Floats, nearby: Ints, best: Ints
) -> None:
    targets = np.empty((nearby.shape[1], centres.shape[1] + 1), np.float32)
    start = 0
    while start < len(rows):
        own, stop = home[start], start
        while stop < len(rows) and home[stop] == own:
            stop += 1
        _as_targets(centres, nearby[own], centres, np.full(len(targets), own), targets)
        at = np.arange(start, stop)
        _offer_products(queries, rows[start:stop], centres[own], targets, nearby[own], best, at)
        start = stop


@njit(cache=True, nogil=True)
def _scan(
    queries: Floats,
    askers: Ints,
    first_asker: Ints,
    members: Floats,
    starts: Ints,
    centres: Floats,
    best: Ints,
) -> None:
    for number in range(len(centres)):
        rows = askers[first_asker[number] : first_asker[number + 1]]
        if len(rows):
            start, stop = starts[number], starts[number + 1]
            names = np.arange(start, stop)
            _offer_products(queries, rows, centres[number], members[start:stop], names, best, rows)
