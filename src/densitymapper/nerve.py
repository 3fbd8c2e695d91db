"""The nerve: edges between nodes that share rows."""

from typing import NamedTuple

import numpy as np
from numba import njit

from .arrays import Bools, Floats, Ints
from .cluster.nodes import Nodes

MAX_ROW_PAIRS = 10_000_000_000


class Edges(NamedTuple):
    ends: Ints  # (edges, 2), sorted, lower node first
    shared: Ints
    weights: Floats
    parallel_rows: dict[int, Ints] | None = None

    def where(self, keep: Bools) -> "Edges":
        return Edges(self.ends[keep], self.shared[keep], self.weights[keep])


def overlaps(nodes: Nodes, min_intersection: int) -> Edges:
    """Every pair of nodes that shares enough rows, found through the rows, not pair by pair."""
    rows, of_rows = nodes.rows, nodes.of_rows
    counts = np.diff(of_rows.indptr).astype(np.int64)
    row_pairs = int((counts * (counts - 1)).sum()) // 2
    if row_pairs > MAX_ROW_PAIRS:
        raise ValueError(
            f"Rows lie in up to {counts.max():,} nodes each, which makes {row_pairs:,} overlaps to "
            f"count; the limit is {MAX_ROW_PAIRS:,}. Lower n_cubes or perc_overlap, or use fewer "
            "lens columns."
        )
    capacity = 8 * len(nodes.ids)
    while True:
        found = Edges(
            np.empty((capacity, 2), np.int64), np.empty(capacity, np.int64), np.empty(capacity)
        )
        count = _accumulate(
            rows.indptr, rows.indices, rows.data, of_rows.indptr, of_rows.indices, *found[:3]
        )
        if count <= capacity:
            break
        capacity = count
    order = np.argsort(found.ends[:count, 0] * len(nodes.ids) + found.ends[:count, 1])
    order = order[found.shared[order] >= min_intersection]
    return Edges(found.ends[order], found.shared[order], found.weights[order])


def are_adjacent(first: Ints, second: Ints, shape: tuple[int, ...]) -> Bools:
    """Whether sets differ by at most one interval in every lens column."""
    steps = np.subtract(np.unravel_index(first, shape), np.unravel_index(second, shape))
    return np.asarray((np.abs(steps) <= 1).all(axis=0))


@njit(cache=True, nogil=True)
def _accumulate(
    node_starts: Ints,
    node_rows: Ints,
    node_weights: Floats,
    row_starts: Ints,
    row_nodes: Ints,
    ends: Ints,
    shared: Ints,
    weights: Floats,
) -> int:
    """Returns the number of edges, which may be more than there was room for."""
    edge_to = np.full(len(node_starts) - 1, -1, np.int64)
    count = 0
    for node in range(len(edge_to)):
        first_edge = count
        for member in range(node_starts[node], node_starts[node + 1]):
            row = node_rows[member]
            at = row_starts[row + 1] - 1
            while row_nodes[at] != node:
                other = row_nodes[at]
                at -= 1
                edge = edge_to[other]
                if edge < first_edge:
                    edge = edge_to[other] = count
                    count += 1
                    if edge < len(shared):
                        ends[edge, 0], ends[edge, 1] = node, other
                        shared[edge], weights[edge] = 0, 0.0
                if edge < len(shared):
                    shared[edge] += 1
                    weights[edge] += node_weights[member]
    return count
