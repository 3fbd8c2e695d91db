"""Connected components: of a list of edges, and by union-find inside compiled loops."""

import numpy as np
from numba import njit
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from .arrays import Bools, Ints


def component_labels(n_vertices: int, edges: Ints) -> Ints:
    """The component of each vertex, numbered in order of first appearance."""
    adjacency = coo_array((np.ones(len(edges)), tuple(edges.T)), (n_vertices, n_vertices))
    labels: Ints = connected_components(adjacency, directed=False)[1]
    return labels


@njit(cache=True, nogil=True, inline="always")
def root(parent: Ints, item: int) -> int:
    while parent[item] != item:
        parent[item] = parent[parent[item]]
        item = parent[item]
    return item


@njit(cache=True, nogil=True, inline="always")
def join(parent: Ints, first: int, second: int) -> None:
    """The least item of a component is its root."""
    first, second = root(parent, first), root(parent, second)
    parent[max(first, second)] = min(first, second)


def spanning(n_vertices: int, edges: Ints) -> Bools:
    """Kruskal's forest: whether each edge joins what the edges before it have not."""
    is_kept = np.zeros(len(edges), bool)
    _span(np.arange(n_vertices), np.ascontiguousarray(edges, np.int64), is_kept)
    return is_kept


@njit(cache=True, nogil=True)
def _span(parent: Ints, edges: Ints, is_kept: Bools) -> None:
    for at in range(len(edges)):
        is_kept[at] = root(parent, edges[at, 0]) != root(parent, edges[at, 1])
        join(parent, edges[at, 0], edges[at, 1])
