"""Euclidean neighbours by matrix products, for data with too many dimensions for a tree.

Points are grouped into lists by k-means, and a query is compared with its nearest lists. That is
every list up to `CANDIDATES` points, where the search is exact, and approximate beyond.
"""

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Floats, Ints, offsets
from ..progress import spans, track
from .ranking import nobody, offer_block, rerank, unpack

CANDIDATES = 12_000
_LIST_SIZE = 400
_SPARE_CANDIDATES = 4  # single precision may swap the last few places


class ListIndex:
    def __init__(self, points: Floats) -> None:
        self._centres = _k_means(points, 1 + len(points) // _LIST_SIZE)
        lists = _nearest_centres(points, self._centres, 1)[:, 0]
        self._starts = offsets(np.bincount(lists, minlength=len(self._centres)))
        self.order = np.argsort(lists, kind="stable")
        self.points = points[self.order]

    def nearest(self, queries: Floats, count: int) -> tuple[Ints, Floats]:
        n_lists = len(self._centres)
        n_probes = min(n_lists, max(1 + CANDIDATES // _LIST_SIZE, count))
        probes = _nearest_centres(queries, self._centres, n_probes)
        asks = csr_array(
            (np.ones(probes.size, bool), probes.ravel(), np.arange(len(queries) + 1) * n_probes),
            (len(queries), n_lists),
        ).tocsc()
        rough = nobody(len(queries), count + _SPARE_CANDIDATES)
        for number in track("Finding neighbours", range(n_lists), n_lists):
            asking = asks.indices[asks.indptr[number] : asks.indptr[number + 1]].astype(np.int64)
            start, stop = self._starts[number : number + 2]
            # Measuring from the list's centre keeps single precision enough.
            members = _extended(self.points[start:stop], self._centres[number])
            members[:, :-2] *= -2
            members[:, -2:] = members[:, :-3:-1].copy()
            for first, last in spans(len(asking)):
                chunk = asking[first:last]
                squares = _extended(queries[chunk], self._centres[number]) @ members.T
                offer_block(rough, chunk, squares, start)
        best = nobody(len(queries), count)
        rerank(rough, queries, self.points, best)
        return unpack(best)


def _extended(points: Floats, origin: Floats) -> Floats:
    """Rows of (x, |x|², 1), so that one product gives whole squared distances."""
    extended = np.ones((len(points), points.shape[1] + 2), np.float32)
    body = np.subtract(points, origin, out=extended[:, :-2], casting="same_kind")
    extended[:, -2] = np.einsum("ij,ij->i", body, body)
    return extended


def _nearest_centres(points: Floats, centres: Floats, count: int) -> Ints:
    halves = np.square(centres).sum(axis=1) / 2
    found = []
    for start, stop in spans(len(points)):
        costs = halves - points[start:stop] @ centres.T
        found.append(np.argpartition(costs, count - 1, axis=1)[:, :count].copy())
    return np.concatenate(found)


def _k_means(points: Floats, count: int) -> Floats:
    """A few rounds on a seeded sample: the lists need only be compact."""
    chosen = np.random.default_rng(0).permutation(len(points))[: 50 * count]
    sample = points[chosen]
    centres = sample[:count]
    for _ in range(5):
        lists = np.unique(_nearest_centres(sample, centres, 1)[:, 0], return_inverse=True)[1]
        members = csr_array((np.ones(len(sample)), (lists, np.arange(len(sample)))))
        centres = (members @ sample) / np.bincount(lists)[:, None]
    return centres
