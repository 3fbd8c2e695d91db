"""The nerve: edges between nodes that share rows."""

from typing import NamedTuple

import numpy as np
from numba import njit

from .arrays import Bools, Floats, Ints
from .cluster.nodes import Nodes

MAX_EDGES = 5_000_000
MAX_ROW_PAIRS = 10_000_000_000
_REMEDY = "Lower n_cubes or perc_overlap, or use fewer lens columns."


class Edges(NamedTuple):
    ends: Ints  # (edges, 2), sorted, lower node first
    shared: Ints
    weights: Floats
    parallel_rows: dict[int, Ints] | None = None

    def where(self, keep: Bools) -> "Edges":
        return Edges(self.ends[keep], self.shared[keep], self.weights[keep])


def overlaps(nodes: Nodes, min_intersection: int, grid: tuple[int, ...] | None = None) -> Edges:
    """The pairs of nodes that share enough rows, found through the rows, not pair by pair.

    Given the shape of the `grid`, only those whose sets differ by at most one interval in every
    lens column. The others are never visited, so the work follows the size of the result.
    """
    rows, of_rows = nodes.rows, nodes.of_rows
    counts = np.diff(of_rows.indptr).astype(np.int64)
    partners = counts - 1 if grid is None else np.minimum(counts - 1, _n_adjacent(grid))
    pairs = counts * partners // 2
    if pairs.sum() > MAX_ROW_PAIRS:
        raise ValueError(
            f"Rows lie in up to {counts.max():,} nodes each, which makes {pairs.sum():,} overlaps "
            f"to count; the limit is {MAX_ROW_PAIRS:,}. {_REMEDY}"
        )
    # Without a grid, the nodes are treated as if all lay in one set.
    sets = np.zeros(len(nodes.ids), np.int64) if grid is None else nodes.sets.astype(np.int64)
    sizes = np.array(grid or (1,))
    places = np.column_stack(np.unravel_index(sets, sizes))
    strides = np.r_[np.cumprod(sizes[:0:-1])[::-1], 1]
    # Untouched pages cost nothing, so allow for the most edges that there can be.
    room = min(int(counts @ (counts - 1)) // 2, MAX_EDGES)
    found = Edges(np.empty((room, 2), np.int64), np.empty(room, np.int64), np.empty(room))
    held = (rows.indptr, rows.indices, rows.data, of_rows.indptr, of_rows.indices)
    count = _accumulate(*held, sets, places, strides, min_intersection, *found[:3])
    if count > room:
        raise ValueError(f"The graph would have over {MAX_EDGES:,} edges, the limit. {_REMEDY}")
    order = np.argsort(found.ends[:count, 0] * len(nodes.ids) + found.ends[:count, 1])
    return Edges(found.ends.take(order, axis=0), found.shared[order], found.weights[order])


def _n_adjacent(grid: tuple[int, ...]) -> int:
    return int(np.minimum(grid, 3).prod()) - 1


@njit(cache=True, nogil=True, inline="always")
def _next_adjacent(places: Ints, strides: Ints, node: int, other: int) -> int:
    """-1 if the nodes' sets are adjacent. Otherwise a later set, with none adjacent before it."""
    start = 0
    for column in range(len(strides)):
        ours, theirs = places[node, column], places[other, column]
        if theirs < ours - 1:
            return int(start + (ours - 1) * strides[column])
        if theirs > ours + 1:
            return int(start + strides[column - 1]) if column else 1 << 62
        start += theirs * strides[column]
    return -1


@njit(cache=True, nogil=True)
def _accumulate(
    node_starts: Ints,
    node_rows: Ints,
    node_weights: Floats,
    row_starts: Ints,
    row_nodes: Ints,
    sets: Ints,
    places: Ints,
    strides: Ints,
    min_intersection: int,
    ends: Ints,
    shared: Ints,
    weights: Floats,
) -> int:
    """Returns the number of edges, or stops at one more than there is room for."""
    counts, sums = np.zeros(len(sets), np.int64), np.zeros(len(sets))
    met = np.empty(len(sets), np.int64)
    after = row_starts[:-1].copy()  # in each row's sorted nodes, the place after the present one
    n_edges = 0
    for node in range(len(sets)):
        n_met = 0
        for member in range(node_starts[node], node_starts[node + 1]):
            row = node_rows[member]
            after[row] += 1
            at, stop = np.int64(after[row]), np.int64(row_starts[row + 1])
            while at < stop:
                other = row_nodes[at]
                at += 1
                # Once met, a node is known to be adjacent.
                wanted = -1 if counts[other] else _next_adjacent(places, strides, node, other)
                if wanted >= 0:
                    high = stop
                    while at < high:
                        middle = (at + high) // 2
                        if sets[row_nodes[middle]] < wanted:
                            at = middle + 1
                        else:
                            high = middle
                    continue
                if not counts[other]:
                    met[n_met] = other
                    n_met += 1
                counts[other] += 1
                sums[other] += node_weights[member]
        for other in met[:n_met]:
            if counts[other] >= min_intersection:
                if n_edges == len(shared):
                    return n_edges + 1
                ends[n_edges, 0], ends[n_edges, 1] = node, other
                shared[n_edges], weights[n_edges] = counts[other], sums[other]
                n_edges += 1
            counts[other], sums[other] = 0, 0.0
    return n_edges
