"""Keep each query's nearest candidates, in an order that rounding cannot change.

A candidate is one integer: its squared distance, rounded to about five digits, above its
position. Distances that are equal on paper then tie in any units, and position breaks the tie.
"""

import numpy as np
from numba import njit

from ..arrays import Floats, Ints

# The rounded distance is the leading 28 bits of a float64: its exponent and 16 more.
_POSITION_BITS = 36
_POSITION_MASK = (1 << _POSITION_BITS) - 1
# Rounds about a point that no short binary fraction comes near.
_ROUNDING = int(0.4142 * _POSITION_MASK)
_FURTHEST = 1e18  # leaves room for sums and products in single precision
NOBODY = int(np.float64(1e300).view(np.int64)) & ~_POSITION_MASK


@njit(cache=True, nogil=True, inline="always")
def offer(best: Ints, square: float, position: int) -> float:
    """Put a candidate in its place in `best`. Returns the bound that the next must be under."""
    key = ((np.float64(square).view(np.int64) + _ROUNDING) & ~_POSITION_MASK) | position
    # Each entry moves up or stays, without a branch to mispredict.
    for slot in range(len(best) - 1, 0, -1):
        best[slot] = max(best[slot - 1], min(best[slot], key))
    best[0] = min(best[0], key)
    return bound(best)


@njit(cache=True, nogil=True, inline="always")
def bound(best: Ints) -> float:
    return np.int64(best[len(best) - 1] | _POSITION_MASK).view(np.float64)


@njit(cache=True, nogil=True, inline="always")
def square_of(key: int) -> float:
    return np.int64(key & ~_POSITION_MASK).view(np.float64)


@njit(cache=True, nogil=True, inline="always")
def squared_distance(a: Floats, i: int, b: Floats, j: int) -> float:
    total = 0.0
    for column in range(a.shape[1]):
        total += (a[i, column] - b[j, column]) ** 2
    return total


@njit(cache=True, nogil=True)
def offer_block(best: Ints, queries: Ints, squares: Floats, first: int) -> None:
    """Offer each of `queries` its row of `squares`, whose columns are positions from `first`."""
    for i in range(len(queries)):
        mine = best[queries[i]]
        limit = bound(mine)
        for j in range(squares.shape[1]):
            if squares[i, j] <= limit:
                limit = offer(mine, max(squares[i, j], 0.0), first + j)


@njit(cache=True, nogil=True, fastmath=True)
def rerank(candidates: Ints, queries: Floats, points: Floats, best: Ints) -> None:
    """Fill `best` from roughly ranked candidates, by their exact distances."""
    for i in range(len(queries)):
        for key in candidates[i]:
            if key != NOBODY:
                j = key & _POSITION_MASK
                offer(best[i], squared_distance(queries, i, points, j), j)


def nobody(n_queries: int, count: int) -> Ints:
    return np.full((n_queries, count), NOBODY, np.int64)


def unpack(best: Ints) -> tuple[Ints, Floats]:
    """The positions and distances of ranked candidates."""
    squares = (best & ~_POSITION_MASK).view(np.float64)
    return best.astype(np.int32), np.sqrt(squares.clip(max=_FURTHEST**2), out=squares).astype(
        np.float32
    )
