"""Place one component so that distances on the page follow distances in the graph.

This is the sparse stress model of Ortmann, Klimenta and Brandes, started from pivot MDS: each
node minds its neighbours and a few pivots, which stand in for the nodes around them.
"""

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from ...arrays import Floats, Ints

_PIVOTS = 96
_ROUNDS = 60
_POWER_ROUNDS = 8


def minimise_stress(links: csr_array) -> Floats:
    """Positions, with edges about 1 long, for a connected graph's symmetric adjacency matrix."""
    count = links.shape[0]
    starts, ends = links.indptr.astype(np.int64), links.indices.astype(np.int64)
    hops = np.full((min(count, _PIVOTS), count), -1, np.int64)
    pivots = np.zeros(len(hops), np.int64)
    _spread_pivots(starts, ends, pivots, hops, np.full(count, count), np.empty(count, np.int64))
    points = _classical_scaling(hops)
    drawn = np.hypot(*(points[pivots, None] - points).transpose(2, 0, 1))
    points = points * hops.sum() / (drawn.sum() or 1)
    # Twins would never part without a nudge.
    points += np.random.default_rng(0).normal(0, 0.01, points.shape)
    weights = _pivot_weights(hops)
    _majorise(points, starts, ends, pivots, hops.T.astype(float, "C"), weights.T.copy(), _ROUNDS)
    return np.asarray(points)


def _classical_scaling(hops: Ints) -> Floats:
    squares = np.square(hops, dtype=float)
    squares -= squares.mean(axis=0)
    squares -= squares.mean(axis=1, keepdims=True)
    # Two rough axes are enough to start from, and a full decomposition stalls on busy cores.
    axes = np.random.default_rng(0).normal(size=(len(squares), 2))
    for _ in range(_POWER_ROUNDS):
        axes, growth = np.linalg.qr(squares @ (squares.T @ axes))
    values = abs(growth.diagonal())
    return np.ascontiguousarray(squares.T @ axes / np.maximum(values, 1e-6 * values[0]) ** 0.25)


def _pivot_weights(hops: Ints) -> Floats:
    """A pivot pulls for those nodes of its region that are within half the distance."""
    within = np.zeros((len(hops), hops.max() + 1))
    np.add.at(within, (hops.argmin(axis=0), hops.min(axis=0)), 1)
    represented = np.take_along_axis(within.cumsum(axis=1), hops // 2, axis=1)
    return np.where(hops > 1, represented / np.maximum(hops, 1) ** 2, 0)


@njit(cache=True, nogil=True)
def _spread_pivots(
    starts: Ints, ends: Ints, pivots: Ints, hops: Ints, nearest: Ints, queue: Ints
) -> None:
    """Take each pivot as far as possible from the others, and fill in its hops to every node."""
    for pivot in range(len(pivots)):
        for node in range(len(nearest)):
            if nearest[node] > nearest[pivots[pivot]]:
                pivots[pivot] = node
        queue[0], length = pivots[pivot], 1
        hops[pivot, queue[0]] = 0
        for head in range(len(queue)):
            node = queue[head]
            nearest[node] = min(nearest[node], hops[pivot, node])
            for link in range(starts[node], starts[node + 1]):
                if hops[pivot, ends[link]] < 0:
                    hops[pivot, ends[link]] = hops[pivot, node] + 1
                    queue[length] = ends[link]
                    length += 1


@njit(cache=True, nogil=True, fastmath=True)
def _majorise(
    points: Floats,
    starts: Ints,
    ends: Ints,
    pivots: Ints,
    hops: Floats,
    weights: Floats,
    rounds: int,
) -> None:
    for _ in range(rounds):
        for node in range(len(points)):
            x, y = points[node, 0], points[node, 1]
            move_x = move_y = total = 0.0
            for term in range(starts[node] - starts[node + 1], len(pivots)):
                if term < 0:
                    other, length, weight = ends[starts[node + 1] + term], 1.0, 1.0
                else:
                    other, length, weight = pivots[term], hops[node, term], weights[node, term]
                dx, dy = x - points[other, 0], y - points[other, 1]
                pull = weight * (length / np.sqrt(dx * dx + dy * dy + 1e-12) - 1)
                move_x, move_y, total = move_x + pull * dx, move_y + pull * dy, total + weight
            # Overshooting converges in fewer rounds.
            points[node, 0], points[node, 1] = x + 1.5 * move_x / total, y + 1.5 * move_y / total
