"""Place one component so that distances on the page follow distances in the graph.

This is the sparse stress model of Ortmann, Klimenta and Brandes, started from pivot MDS: each
node minds its neighbours and some pivots, which stand in for the nodes around them.
"""

import numpy as np
from numba import njit
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from ...arrays import Floats, Ints

_ROUNDS = 60
_POWER_ROUNDS = 8


def minimise_stress(links: csr_array, n_pivots: int) -> Floats:
    """Positions for a connected graph, given as a symmetric matrix of its edges' lengths."""
    count, rng = links.shape[0], np.random.default_rng(0)
    pivots = rng.permutation(count)[:n_pivots]
    distances = dijkstra(links, indices=pivots)
    points = _classical_scaling(distances)
    drawn = np.hypot(*(points[pivots, None] - points).transpose(2, 0, 1))
    points = points * distances.sum() / (drawn.sum() or 1)
    # Twins would never part without a nudge.
    points += rng.normal(0, 0.01, points.shape)
    edges = links.indptr.astype(np.int64), links.indices.astype(np.int64), links.data
    _majorise(points, *edges, pivots, distances.T.copy(), _pivot_weights(distances).T.copy())
    return np.asarray(points)


def _classical_scaling(distances: Floats) -> Floats:
    squares = np.square(distances)
    squares -= squares.mean(axis=0)
    squares -= squares.mean(axis=1, keepdims=True)
    # Two rough axes are enough to start from, and a full decomposition stalls on busy cores.
    axes = np.random.default_rng(0).normal(size=(len(squares), 2))
    for _ in range(_POWER_ROUNDS):
        axes, growth = np.linalg.qr(squares @ (squares.T @ axes))
    values = abs(growth.diagonal())
    return np.ascontiguousarray(squares.T @ axes / np.maximum(values, 1e-6 * values[0]) ** 0.25)


def _pivot_weights(distances: Floats) -> Floats:
    """A pivot pulls for those nodes of its region that are within half the distance."""
    steps = distances.astype(int)
    within = np.zeros((len(steps), steps.max() + 1))
    np.add.at(within, (distances.argmin(axis=0), steps.min(axis=0)), 1)
    represented = np.take_along_axis(within.cumsum(axis=1), steps // 2, axis=1)
    return np.where(distances > 0, represented / np.maximum(distances, 1) ** 2, 0)


@njit(cache=True, nogil=True, fastmath=True)
def _majorise(
    points: Floats,
    starts: Ints,
    ends: Ints,
    lengths: Floats,
    pivots: Ints,
    distances: Floats,
    weights: Floats,
) -> None:
    for _ in range(_ROUNDS):
        for node in range(len(points)):
            x, y = points[node, 0], points[node, 1]
            move_x = move_y = total = 0.0
            # Terms below zero are the node's edges, and the others are the pivots.
            for term in range(starts[node] - starts[node + 1], len(pivots)):
                if term < 0:
                    other, length = ends[starts[node + 1] + term], lengths[starts[node + 1] + term]
                    weight = 1 / length**2
                else:
                    other, length, weight = pivots[term], distances[node, term], weights[node, term]
                dx, dy = x - points[other, 0], y - points[other, 1]
                pull = weight * (length / np.sqrt(dx * dx + dy * dy + 1e-12) - 1)
                move_x, move_y, total = move_x + pull * dx, move_y + pull * dy, total + weight
            # Overshooting converges in fewer rounds.
            points[node, 0], points[node, 1] = x + 1.5 * move_x / total, y + 1.5 * move_y / total
