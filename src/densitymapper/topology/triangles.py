"""The triangles to fill: those whose three nodes share a row."""

from __future__ import annotations

from functools import cache
from itertools import product
from typing import TYPE_CHECKING

import numpy as np
from numba import njit

from ..arrays import Bools, Ints, offsets

if TYPE_CHECKING:
    from ..graph import MapperGraph


def filled_triangles(graph: MapperGraph) -> Ints:
    """Triples of edge numbers whose boundaries span those of all the filled triangles."""
    if not graph.n_edges or (graph.lens.values.shape[1] == 1 and graph.settings["nerve"] != "full"):
        return np.empty((0, 3), np.int64)
    # The search runs on the simple graph, in which parallel edges are one pair of nodes.
    first_edge = np.flatnonzero(np.diff(graph.edges, axis=0, prepend=-1).any(axis=1))
    lower, upper = graph.edges[first_edge].T
    degrees = np.bincount(lower, minlength=graph.n_nodes)
    by_row = graph.membership.tocsc()
    found = np.empty((int(np.minimum(degrees[lower], degrees[upper]).sum()), 3), np.int32)
    words = int((degrees * (graph.node_sizes // 64 + 1)).max())
    # Copies of one type, so that the search is compiled once.
    count = _find_triangles(
        graph.node_starts.astype(np.int64),
        graph.node_rows.astype(np.int64),
        by_row.indptr.astype(np.int64),
        by_row.indices.astype(np.int64),
        offsets(degrees),
        upper.astype(np.int64),
        np.full(graph.n_nodes, -1),
        np.zeros(words, np.int64),
        np.zeros(graph.n_rows, bool),
        found,
    )
    return _on_parallel_edges(graph, found[:count], np.append(first_edge, graph.n_edges))


@njit(cache=True, nogil=True)
def _find_triangles(
    node_starts: Ints,
    node_rows: Ints,
    row_starts: Ints,
    row_nodes: Ints,
    pair_starts: Ints,
    upper: Ints,
    neighbour_number: Ints,
    shared_bits: Ints,
    is_covered: Bools,
    found: Ints,
) -> int:
    """Visit each node in turn; give each later neighbour a bit set of the rows they share."""
    count = 0
    for node in range(len(neighbour_number)):
        start, stop = pair_starts[node], pair_starts[node + 1]
        size = node_starts[node + 1] - node_starts[node]
        words = size // 64 + 1
        for pair in range(start, stop):
            neighbour_number[upper[pair]] = pair - start
        for word in range((stop - start) * words):
            shared_bits[word] = 0
        for place in range(size):
            row = node_rows[node_starts[node] + place]
            if is_covered[row]:
                continue
            # If this node touches all the row's later nodes, its triangles span the row's others.
            is_covered[row] = True
            for other in row_nodes[row_starts[row] : row_starts[row + 1]]:
                if neighbour_number[other] >= 0:
                    shared_bits[neighbour_number[other] * words + place // 64] |= 1 << (place % 64)
                elif other > node:
                    is_covered[row] = False
        for pair in range(start, stop):
            for closing in range(pair_starts[upper[pair]], pair_starts[upper[pair] + 1]):
                third = neighbour_number[upper[closing]]
                for word in range(words if third >= 0 else 0):
                    if (
                        shared_bits[(pair - start) * words + word]
                        & shared_bits[third * words + word]
                    ):
                        found[count, 0], found[count, 1] = pair, start + third
                        found[count, 2] = closing
                        count += 1
                        break
        for pair in range(start, stop):
            neighbour_number[upper[pair]] = -1
    return count


def _on_parallel_edges(graph: MapperGraph, triangles: Ints, edge_starts: Ints) -> Ints:
    """Turn node pairs into edges. Where there is a choice, all three edges must hold one row."""
    has_choice = (np.diff(edge_starts) > 1)[triangles].any(axis=1)
    rows = cache(lambda edge: set(graph.edge_rows(edge).tolist()))
    chosen = [
        (a, b, c)
        for pairs in triangles[has_choice]
        for a, b, c in product(*(range(*edge_starts[pair : pair + 2]) for pair in pairs))
        if not rows(a).isdisjoint(rows(b) & rows(c))
    ]
    return np.vstack([edge_starts[triangles[~has_choice]], np.array(chosen, int).reshape(-1, 3)])
