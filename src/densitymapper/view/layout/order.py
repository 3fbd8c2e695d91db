"""Order the nodes of each layer so that few edges cross."""

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from ...arrays import Floats, Ints, offsets
from .guide import centred

_SWEEPS = 12


def order_layers(layers: Ints, labels: Ints, edges: Ints, depth: Floats) -> Ints:
    """The nodes by layer, and from top to bottom within each.

    A layer is one component's nodes in one cover set; `edges` run from a layer to the next. The
    data's own order is kept unless sweeps of the barycentre rule find fewer crossings.
    """
    count = len(layers)
    starts = offsets(np.bincount(layers))
    forward = csr_array((np.ones(len(edges)), edges.T), (count, count))
    backward = forward.T.tocsr()
    order = np.lexsort((depth, layers))
    best, fewest = order.copy(), np.full(labels.max() + 1, np.inf)
    label_at = labels[order]
    for sweep in range(_SWEEPS + 1):
        crossings = _crossings(np.argsort(order)[edges], label_at)
        best = np.where((crossings < fewest)[label_at], order, best)
        fewest = np.minimum(crossings, fewest)
        if not fewest.any():
            break
        links, step = (forward, -1) if sweep % 2 else (backward, 1)
        _sweep(order, starts, links.indptr.astype(np.int64), links.indices.astype(np.int64), step)
    # Sweeps may have turned a component over.
    place = np.argsort(best).astype(float)
    agreement = np.bincount(labels, centred(place, layers) * centred(depth, layers))
    return np.lexsort((np.where(agreement[labels] < 0, -place, place), layers))


def _crossings(ends: Ints, label_at: Ints) -> Floats:
    """The crossings in each component, for edges given by the places of their ends."""
    ends = ends[np.lexsort(ends.T[::-1])]
    crossed = _larger_before(
        np.ascontiguousarray(ends[:, 1]), np.zeros(len(label_at) + 1, np.int64)
    )
    return np.bincount(label_at[ends[:, 0]], crossed, label_at.max() + 1).astype(float)


@njit(cache=True, nogil=True)
def _larger_before(values: Ints, tree: Ints) -> Ints:
    """For each value, how many earlier ones are larger, by a Fenwick tree that starts at zero."""
    for i in range(len(values)):
        at = slot = values[i] + 1
        values[i] = i
        while at:
            values[i] -= tree[at]
            at -= at & -at
        while slot < len(tree):
            tree[slot] += 1
            slot += slot & -slot
    return values


def _sweep(order: Ints, starts: Ints, link_starts: Ints, links: Ints, step: int) -> None:
    _sort_by_neighbours(
        order, np.argsort(order), np.empty(len(order)), starts, link_starts, links, step
    )


@njit(cache=True, nogil=True)
def _sort_by_neighbours(
    order: Ints, place: Ints, key: Floats, starts: Ints, link_starts: Ints, links: Ints, step: int
) -> None:
    """Sort each layer in turn by the mean place of its nodes' neighbours in the layer before."""
    for turn in range(len(starts) - 1):
        layer = turn if step > 0 else len(starts) - 2 - turn
        first, stop = starts[layer], starts[layer + 1]
        # A node with no such neighbour goes with the one above it.
        mean = -1.0
        for at in range(first, stop):
            node = order[at]
            low, high = link_starts[node], link_starts[node + 1]
            if high > low:
                mean = 0.0
                for link in range(low, high):
                    mean += place[links[link]]
                mean /= high - low
            key[node] = mean
            to = at
            while to > first and key[order[to - 1]] > mean:
                order[to] = order[to - 1]
                to -= 1
            order[to] = node
        for at in range(first, stop):
            place[order[at]] = at
