"""Distances between chosen pairs of rows, dense or sparse, for metrics that sum over columns."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numba import njit
from scipy.sparse import issparse

from ..arrays import Floats, Ints

_EUCLIDEAN, _MANHATTAN, _HAMMING, _CANBERRA, _BRAY_CURTIS, _JACCARD = range(6)
# Jaccard and Dice are given rows of 0 and 1, on which Dice is Bray-Curtis.
SUMMED_METRICS = {
    "euclidean": _EUCLIDEAN,
    "manhattan": _MANHATTAN,
    "cityblock": _MANHATTAN,
    "l1": _MANHATTAN,
    "hamming": _HAMMING,
    "canberra": _CANBERRA,
    "braycurtis": _BRAY_CURTIS,
    "dice": _BRAY_CURTIS,
    "jaccard": _JACCARD,
}


def squares_of_pairs(queries: Any, values: Any, candidates: Ints, metric: str) -> Floats:
    """The squared distance from each query to its row of `candidates`, which are rows of `values`.

    A negative candidate is infinitely far. Hamming distances are counts, not shares.
    """
    squares = np.full(candidates.shape, np.inf)
    dense, sparse = _kernels(SUMMED_METRICS[metric])
    if issparse(values):
        ours, theirs = ((part.indptr, part.indices, part.data) for part in (queries, values))
        sparse(*ours, *theirs, np.zeros(values.shape[1]), candidates, squares)
    else:
        dense(queries, values, candidates, squares)
    return squares


@njit(cache=True, nogil=True, inline="always")
def _terms(kind: int, a: float, b: float) -> tuple[float, float]:
    """What one column adds to the distance's numerator, and to its denominator if it has one."""
    gap = abs(a - b)
    if kind == _EUCLIDEAN:
        return gap * gap, 0.0
    if kind == _HAMMING:
        return 1.0 if a != b else 0.0, 0.0
    if kind == _CANBERRA:
        return gap / max(abs(a) + abs(b), 1e-300), 0.0
    return gap, max(a, b) if kind == _JACCARD else abs(a + b)


@njit(cache=True, nogil=True, inline="always")
def _square(kind: int, above: float, below: float) -> float:
    above = max(above, 0.0)
    if kind in (_BRAY_CURTIS, _JACCARD):
        above /= max(below, 1e-100)
    return above if kind == _EUCLIDEAN else above * above


@cache
def _kernels(kind: int) -> tuple[Callable[..., None], Callable[..., None]]:
    """Compiled for one metric, so that the inner loops have no branches."""

    def compiled(function: Callable[..., None]) -> Callable[..., None]:
        function.__qualname__ += str(kind)  # Numba's cache tells compiled code apart by its name
        return njit(cache=True, nogil=True, fastmath=True, error_model="numpy")(function)

    @compiled
    def dense(queries: Floats, values: Floats, candidates: Ints, squares: Floats) -> None:
        for i in range(len(candidates)):
            for slot in range(candidates.shape[1]):
                row = candidates[i, slot]
                if row >= 0:
                    above = below = 0.0
                    for column in range(values.shape[1]):
                        a, b = np.float64(queries[i, column]), np.float64(values[row, column])
                        up, down = _terms(kind, a, b)
                        above, below = above + up, below + down
                    squares[i, slot] = _square(kind, above, below)

    @compiled
    def sparse(
        query_starts: Ints,
        query_columns: Ints,
        query_data: Floats,
        starts: Ints,
        columns: Ints,
        data: Floats,
        query: Floats,
        candidates: Ints,
        squares: Floats,
    ) -> None:
        """Starts from the distance to a row of zeros, and corrects it for each stored value."""
        for i in range(len(candidates)):
            above_zeros = below_zeros = 0.0
            for at in range(query_starts[i], query_starts[i + 1]):
                query[query_columns[at]] = query_data[at]
                up, down = _terms(kind, np.float64(query_data[at]), 0.0)
                above_zeros, below_zeros = above_zeros + up, below_zeros + down
            for slot in range(candidates.shape[1]):
                row = candidates[i, slot]
                if row >= 0:
                    above, below = above_zeros, below_zeros
                    # Unsigned indices spare Numba its check for negative ones.
                    for entry in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
                        a = query[np.uint32(columns[entry])]
                        b = np.float64(data[entry])
                        if kind == _EUCLIDEAN:
                            above += b * (b - 2 * a)
                            continue
                        up, down = _terms(kind, a, b)
                        was_up, was_down = _terms(kind, a, 0.0)
                        above, below = above + (up - was_up), below + (down - was_down)
                    squares[i, slot] = _square(kind, above, below)
            for at in range(query_starts[i], query_starts[i + 1]):
                query[query_columns[at]] = 0.0

    return dense, sparse
