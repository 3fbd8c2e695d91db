"""Move nodes off one another."""

import numpy as np
from numba import njit
from scipy.spatial import KDTree

from ...arrays import Floats, Ints

_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))
_ROUNDS = 60


def spread(points: Floats, room: float) -> Floats:
    """Push apart points closer than about `room`, leaving the others where they are."""
    points = points + _unstack(points, room)
    for _ in range(_ROUNDS):
        first, second = KDTree(points).query_pairs(room, output_type="ndarray").T
        apart = points[first] - points[second]
        distance = np.maximum(np.hypot(*apart.T), 1e-9 * room)
        if distance.min(initial=room) > 0.8 * room:
            break
        for axis, push in enumerate(apart.T * 0.55 * (room / distance - 1)):
            moves = np.bincount(first, push, len(points)) - np.bincount(second, push, len(points))
            points[:, axis] += np.clip(moves, -room, room)
    return points


def _unstack(points: Floats, room: float) -> Floats:
    """Offsets that fan out the points of each small cell like a sunflower's seeds."""
    cells = np.floor(points / room * 2) @ np.array([1, 1j])
    order = np.argsort(cells, kind="stable")
    rank = np.empty(len(points))
    rank[order] = np.arange(len(points)) - np.searchsorted(cells[order], cells[order])
    angle = rank * _GOLDEN_ANGLE
    return np.asarray((0.55 * room * np.sqrt(rank) * [np.cos(angle), np.sin(angle)]).T)


def spread_heights(x: Floats, y: Floats, labels: Ints) -> Floats:
    """Heights in the same order, at which no two nodes of a component are closer than 1."""
    order = np.lexsort((y.round(4), labels))
    x, y, labels = x[order], y[order], labels[order].astype(np.int64)
    lowered = _push_down(x, y.copy(), labels)
    raised = -_push_down(x[::-1].copy(), -y[::-1], labels[::-1].copy())[::-1]
    return np.asarray(((lowered + raised) / 2)[np.argsort(order)])


@njit(cache=True, nogil=True)
def _push_down(x: Floats, y: Floats, labels: Ints) -> Floats:
    first = 0
    for node in range(len(x)):
        if labels[node] != labels[first]:
            first = node
        for above in range(first, node):
            clear = 1 - (x[node] - x[above]) ** 2
            if clear > 0 and y[above] + 1 > y[node]:
                y[node] = max(y[node], y[above] + np.sqrt(clear))
    return y
