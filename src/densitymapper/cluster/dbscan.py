"""scikit-learn's DBSCAN labels, exactly, without listing every row's neighbours.

A row is core once `min_samples` neighbours are seen, and two leaves of the tree need no more
comparisons once they are joined, so most pairs within eps are never measured.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import njit
from scipy.sparse import issparse

from ..arrays import Floats, Ints
from ..forest import join, root
from ..neighbours.ranking import squared_distance
from ..neighbours.tree import MAX_DEPTH, SKETCH_COLUMNS, box_distance, build_tree, sketch_axes

_LEAF_SIZE = 32
_COLUMNS_FOR_A_TREE = 15  # beyond these, scikit-learn multiplies matrices
_ROWS_FOR_A_TREE = 12  # and below these
_SKETCH_SHARE = 0.8  # of the variance, for the tree to beat that


def fast_dbscan(clusterer: Any, values: Any) -> Callable[[Ints], Ints | None] | None:
    """A function that labels some rows, where `clusterer` is a plain Euclidean DBSCAN.

    It declines rows with a pair so close to eps that rounding would decide.
    """
    kind = type(clusterer)
    if (kind.__name__, kind.__module__.split(".")[0]) != ("DBSCAN", "sklearn") or issparse(values):
        return None
    if clusterer.metric != "euclidean" or clusterer.metric_params or clusterer.p not in (None, 2):
        return None
    clusterer._validate_params()
    axes = None
    if values.shape[1] > SKETCH_COLUMNS:
        axes, share = sketch_axes(values)
        if values.shape[1] > _COLUMNS_FOR_A_TREE and share < _SKETCH_SHARE:
            return None
    eps, min_samples = float(clusterer.eps), int(clusterer.min_samples)
    largest = max(float(values.max()), -float(values.min()))
    has_tree = clusterer.algorithm != "brute" and values.shape[1] <= _COLUMNS_FOR_A_TREE
    whole_sketch = values if axes is None else values @ axes

    def label(rows: Ints) -> Ints | None:
        sketch = whole_sketch.take(rows, axis=0).astype(np.float64, copy=False)
        order, sketch, nodes, low, high = build_tree(sketch, _LEAF_SIZE)
        points = sketch if axes is None else np.asarray(values[rows[order]], np.float64)
        # Matrix products lose digits to the squares of the values; differences lose fewer.
        size = eps if has_tree and len(rows) >= _ROWS_FOR_A_TREE else largest + eps
        doubt = 1e-14 * values.shape[1] * (largest + eps) * size
        labels = np.empty(len(rows), np.int32)
        is_sure = _label(
            points, sketch, nodes, low, high, order, eps**2, doubt, min_samples, labels
        )
        return labels if is_sure else None

    return label


@njit(cache=True, nogil=True, fastmath=True)
def _near_leaves(
    nodes: Ints, low: Floats, high: Floats, leaf: int, reach: float, found: Ints, pending: Ints
) -> int:
    """Lists the leaves within reach of this one, itself first."""
    found[0], count = leaf, 1
    pending[0], waiting = 0, 1
    while waiting:
        waiting -= 1
        node = pending[waiting]
        gap = 0.0
        for c in range(low.shape[1]):
            gap += max(low[node, c] - high[leaf, c], low[leaf, c] - high[node, c], 0.0) ** 2
        if gap > reach or node == leaf:
            continue
        if nodes[node, 2]:
            pending[waiting], pending[waiting + 1] = nodes[node, 2], nodes[node, 2] + 1
            waiting += 2
        else:
            found[count] = node
            count += 1
    return count


@njit(cache=True, nogil=True, fastmath=True)
def _label(
    points: Floats,
    sketch: Floats,
    nodes: Ints,
    low: Floats,
    high: Floats,
    order: Ints,
    reach: float,
    doubt: float,
    min_samples: int,
    labels: Ints,
) -> bool:
    """`reach` is eps squared. Returns False if a pair that mattered was within `doubt` of it."""
    n, outer = len(points), reach + doubt
    near, pending = np.empty(len(nodes), np.int64), np.empty(MAX_DEPTH, np.int64)
    seen, parent = np.zeros(n, np.int64), np.empty(n, np.int64)
    # A core point of each leaf whose core points are all joined; otherwise -1.
    spokesman = np.empty(len(nodes), np.int64)
    for i in range(n):
        parent[i] = i
    closest = np.inf

    # Core points, and the joins within each leaf.
    for leaf in range(len(nodes)):
        if nodes[leaf, 2]:
            continue
        start, stop = nodes[leaf, 0], nodes[leaf, 1]
        near[0], n_near, is_listed = leaf, 1, False
        for i in range(start, stop):
            at, count = 0, 0
            while count < min_samples and at < n_near:
                other = near[at]
                if box_distance(low, high, other, sketch, i) <= outer:
                    for j in range(nodes[other, 0], nodes[other, 1]):
                        square = squared_distance(points, i, points, j)
                        closest = min(closest, abs(square - reach))
                        count += square <= reach
                        if count >= min_samples:
                            break
                at += 1
                if count < min_samples and not is_listed:
                    n_near, is_listed = (
                        _near_leaves(nodes, low, high, leaf, outer, near, pending),
                        True,
                    )
            seen[i] = count
        if closest <= doubt:
            return False
        apart, spokesman[leaf] = 0, -1
        for i in range(start, stop):
            apart += seen[i] >= min_samples
        for i in range(start, stop):
            if seen[i] < min_samples:
                continue
            if apart == 1:
                spokesman[leaf] = i
                break
            for j in range(i + 1, stop):
                if seen[j] >= min_samples and root(parent, i) != root(parent, j):
                    square = squared_distance(points, i, points, j)
                    closest = min(closest, abs(square - reach))
                    if square <= reach:
                        join(parent, i, j)
                        apart -= 1

    # Joins between leaves.
    for leaf in range(len(nodes)):
        if nodes[leaf, 2]:
            continue
        for at in range(1, _near_leaves(nodes, low, high, leaf, outer, near, pending)):
            other = near[at]
            if other < leaf:
                continue
            ours, theirs = spokesman[leaf], spokesman[other]
            for i in range(nodes[leaf, 0], nodes[leaf, 1]):
                if theirs >= 0 and root(parent, i) == root(parent, theirs):
                    if ours >= 0 and seen[i] >= min_samples:
                        break
                    continue
                if seen[i] < min_samples or box_distance(low, high, other, sketch, i) > outer:
                    continue
                for j in range(nodes[other, 0], nodes[other, 1]):
                    if seen[j] >= min_samples and (
                        theirs >= 0 or root(parent, i) != root(parent, j)
                    ):
                        square = squared_distance(points, i, points, j)
                        closest = min(closest, abs(square - reach))
                        if square <= reach:
                            join(parent, i, j)
                            if theirs >= 0:
                                break

    # scikit-learn numbers clusters by their first core row.
    position, number = np.empty(n, np.int64), np.empty(n, np.int64)
    for i in range(n):
        position[order[i]], number[i] = i, -1
    n_clusters = 0
    for row in range(n):
        labels[row] = -1
        if seen[position[row]] >= min_samples:
            cluster = root(parent, position[row])
            if number[cluster] < 0:
                number[cluster] = n_clusters
                n_clusters += 1
            labels[row] = number[cluster]

    # A border row goes to the first cluster that reaches it.
    for leaf in range(len(nodes)):
        if nodes[leaf, 2]:
            continue
        n_near = 0
        for i in range(nodes[leaf, 0], nodes[leaf, 1]):
            if not 1 < seen[i] < min_samples:
                continue
            if not n_near:
                n_near = _near_leaves(nodes, low, high, leaf, outer, near, pending)
            first = n_clusters
            for at in range(n_near):
                if box_distance(low, high, near[at], sketch, i) > outer:
                    continue
                for j in range(nodes[near[at], 0], nodes[near[at], 1]):
                    if seen[j] >= min_samples and squared_distance(points, i, points, j) <= reach:
                        first = min(first, labels[order[j]])
            labels[order[i]] = first if first < n_clusters else -1
    return closest > doubt
