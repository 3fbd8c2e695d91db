"""A k-d tree over a sketch of the points, shared by the neighbour search and DBSCAN.

The sketch is the points' leading principal components. Distances in it never exceed the real
ones, so pruning by it is exact, and wide data that lies near a few dimensions is searched as
quickly as narrow data.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from ..arrays import Floats, Ints
from .reduction import about_the_middle

SKETCH_COLUMNS = 8
MAX_DEPTH = 128
_SAMPLE_ROWS = 2000


class Tree(NamedTuple):
    order: Ints  # the input position of each point, in tree order
    sketch: Floats  # in tree order
    nodes: Ints  # start, stop and first child (0 for a leaf); the second child follows the first
    low: Floats  # each node's bounding box
    high: Floats


def sketch_axes(points: Floats) -> tuple[Floats, float]:
    """Orthonormal axes for the sketch of wide points, and their share of the variance."""
    sample = about_the_middle(points[:: 1 + len(points) // _SAMPLE_ROWS].astype(np.float64))[1]
    sample = sample - sample.mean(axis=0)
    # Starting from mixes of rows, and taking their signs, frees the axes from the columns' order.
    start = sample.T @ np.random.default_rng(0).normal(size=(len(sample), SKETCH_COLUMNS))
    axes = start
    for _ in range(4):
        axes = np.linalg.qr(sample.T @ (sample @ axes))[0]
    axes *= np.where((axes * start).sum(axis=0) < 0, -1, 1)
    variances = np.square(sample @ axes).sum(axis=0)
    # An axis along which the data is thin costs time and prunes nothing.
    useful = variances >= 0.01 * variances.max()
    share = variances[useful].sum() / (np.square(sample).sum() or 1)
    return np.ascontiguousarray(axes[:, useful]), float(share)


def build_tree(sketch: Floats, leaf_size: int) -> Tree:
    """Takes over `sketch`, and reorders it."""
    order = np.arange(len(sketch), dtype=np.int32)
    # Untouched pages cost nothing, so allow for the most nodes that there can be.
    nodes = np.empty((2 * len(sketch), 3), np.int32)
    low, high = np.empty((2, len(nodes), sketch.shape[1]))
    used = _split(sketch, order, nodes, low, high, leaf_size)
    return Tree(order, sketch, nodes[:used].copy(), low[:used].copy(), high[:used].copy())


@njit(cache=True, nogil=True, inline="always")
def box_distance(low: Floats, high: Floats, node: int, points: Floats, point: int) -> float:
    """Squared."""
    total = 0.0
    for column in range(low.shape[1]):
        value = points[point, column]
        total += max(low[node, column] - value, value - high[node, column], 0.0) ** 2
    return total


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _split(
    sketch: Floats, order: Ints, nodes: Ints, low: Floats, high: Floats, leaf_size: int
) -> int:
    columns = sketch.shape[1]
    pending = np.zeros((MAX_DEPTH, 2), np.int64)  # node, depth
    nodes[0, 0], nodes[0, 1] = 0, len(sketch)
    used, waiting = 1, 1
    while waiting:
        waiting -= 1
        node, depth = pending[waiting, 0], pending[waiting, 1]
        start, stop = nodes[node, 0], nodes[node, 1]
        nodes[node, 2] = 0
        if stop - start <= leaf_size:
            continue
        # Cut the widest column near its mean. The odd factors keep a regular grid off exact ties.
        stride = 1 + (stop - start) // 32
        widest, width, cut = 0, -1.0, 0.0
        for column in range(columns):
            least = most = sketch[start, column]
            total, seen = 0.0, 0
            for i in range(start, stop, stride):
                least, most = min(least, sketch[i, column]), max(most, sketch[i, column])
                total += sketch[i, column]
                seen += 1
            if (most - least) * (1 + 1.3e-4 * column) > width:
                widest, width = column, (most - least) * (1 + 1.3e-4 * column)
                cut = total / seen + 1.37e-3 * (most - least)
        middle = start
        for i in range(start, stop):
            is_below = sketch[i, widest] < cut
            for column in range(columns):
                sketch[i, column], sketch[middle, column] = (
                    sketch[middle, column],
                    sketch[i, column],
                )
            order[i], order[middle] = order[middle], order[i]
            middle += is_below
        if not start < middle < stop or depth > MAX_DEPTH - 40:
            middle = (start + stop) // 2
        nodes[node, 2] = used
        nodes[used, 0], nodes[used, 1] = start, middle
        nodes[used + 1, 0], nodes[used + 1, 1] = middle, stop
        for child in range(2):
            pending[waiting, 0], pending[waiting, 1] = used + 1 - child, depth + 1
            waiting += 1
        used += 2
    for node in range(used - 1, -1, -1):
        child = nodes[node, 2]
        for column in range(columns):
            if child:
                least = min(low[child, column], low[child + 1, column])
                most = max(high[child, column], high[child + 1, column])
            else:
                least = most = sketch[nodes[node, 0], column]
                for i in range(nodes[node, 0], nodes[node, 1]):
                    least, most = min(least, sketch[i, column]), max(most, sketch[i, column])
            low[node, column], high[node, column] = least, most
    return used
