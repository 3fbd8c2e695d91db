"""Branches: the default clusterer's kinds of row, or else the stretches between forks and ends."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Bools, Ints, offsets, read_only
from .betti import components
from .triangles import filled_triangles

if TYPE_CHECKING:
    from ..graph import MapperGraph


@dataclass(frozen=True, eq=False, repr=False)
class Branch:
    """Nodes that hold one kind of row.

    Attributes
    ----------
    number : int
        Its place in `graph.branches()`. The branch with the most rows is 0.
    nodes : array of int
        Its nodes in order, starting from the end where the lens is lower.
    rows : array of int
        The sorted positions of the rows in those nodes. Branches share rows where they meet.
    component : int
        The component of its first node.
    """

    number: int
    nodes: Ints
    rows: Ints
    component: int

    def __repr__(self) -> str:
        return f"Branch({self.number}: {len(self.nodes):,} nodes, {len(self.rows):,} rows)"


# Labels, tables and pictures all ask for the branches of the same graph.
_found: WeakKeyDictionary[MapperGraph, list[Branch]] = WeakKeyDictionary()


def branches(graph: MapperGraph) -> list[Branch]:
    """The graph's branches, those with the most rows first. Each node is in exactly one."""
    if graph not in _found:
        paths = stretches(graph) if graph._row_branches is None else _by_kind(graph)
        held, component = rows_held(graph, paths), components(graph)
        rows = np.split(read_only(held.indices.astype(np.intp)), held.indptr[1:-1])
        _found[graph] = [
            Branch(number, paths[at], rows[at], int(component[paths[at][0]]))
            for number, at in enumerate(np.argsort(-np.diff(held.indptr), kind="stable"))
        ]
    return list(_found[graph])


def stretches(graph: MapperGraph) -> list[Ints]:
    """The nodes of each stretch between forks and ends, in no order of size."""
    return _paths(_inner_edges(graph), graph.node_lens[:, 0].tolist())


def _node_kinds(graph: MapperGraph) -> Ints:
    """The hierarchy's branch that most of each node's rows are in."""
    assert graph._row_branches is not None
    kinds = graph._row_branches[graph.node_rows]
    shape = graph.n_nodes, kinds.max(initial=0) + 1
    counts = csr_array((np.ones(len(kinds)), kinds, graph.node_starts.copy()), shape)
    counts.sum_duplicates()
    return np.ravel(counts.argmax(axis=1)) if graph.n_nodes else kinds


def _by_kind(graph: MapperGraph) -> list[Ints]:
    kinds, paths = _node_kinds(graph), defaultdict(list)
    edges = np.unique(graph.edges[np.equal(*kinds[graph.edges].T)], axis=0)
    for path in _paths(edges, graph.node_lens[:, 0].tolist()):
        paths[kinds[path[0]]].append(path)
    return [read_only(np.concatenate(parts)) for parts in paths.values()]


def home_nodes(graph: MapperGraph) -> Ints:
    """For each row, one of its nodes, or -1: that of its own kind which is nearest in the lens."""
    nodes, lens = np.arange(graph.n_nodes).repeat(graph.node_sizes), graph.lens.values
    spans = np.nanmax(lens, axis=0) - np.nanmin(lens, axis=0)
    gaps = (lens[graph.node_rows] - graph.node_lens[nodes]) / np.where(spans > 0, spans, 1)
    costs = np.square(gaps).mean(axis=1)
    if graph._row_branches is not None:
        costs += 2 * (graph._row_branches[graph.node_rows] != _node_kinds(graph)[nodes])
    least, home = np.full(graph.n_rows, np.inf), np.full(graph.n_rows, -1)
    np.minimum.at(least, graph.node_rows, costs)
    best = np.flatnonzero(costs == least[graph.node_rows])[::-1]  # so that the first node wins
    home[graph.node_rows[best]] = nodes[best]
    return home


def row_branches(graph: MapperGraph) -> Ints:
    """The number of each row's branch, or -1."""
    return np.append(node_branches(graph), -1)[home_nodes(graph)]


def rows_held(graph: MapperGraph, groups: list[Ints]) -> csr_array:
    """Groups of nodes × rows, 1 where a node of the group holds the row."""
    starts = offsets(np.array([len(nodes) for nodes in groups], int))
    nodes = np.concatenate([np.empty(0, int), *groups])
    chosen = csr_array((np.ones(len(nodes)), nodes, starts), (len(groups), graph.n_nodes))
    # Going by way of columns sorts each group's rows in linear time.
    return (chosen @ graph.membership).tocsc().tocsr().sign()


def node_branches(graph: MapperGraph) -> Ints:
    """The number of each node's branch."""
    numbers = np.empty(graph.n_nodes, np.intp)
    for branch in branches(graph):
        numbers[branch.nodes] = branch.number
    return numbers


def _inner_edges(graph: MapperGraph) -> Ints:
    """The edges that lie inside a branch, as pairs of nodes.

    A fork continues one of the branches that meet there: the trunk, which is alone on its side
    of the lens, or else the one with which it shares the most rows.
    """
    main = main_edges(graph)
    ends = graph.edges[main]
    rises = np.less_equal(*graph.node_lens[ends, 0].T)
    sides = 2 * ends + np.column_stack([rises, ~rises])
    is_trunk = np.bincount(sides.ravel())[sides] == 1
    shared = graph.edge_shared[main].repeat(2)
    order = np.lexsort((-shared, ~is_trunk.ravel(), ends.ravel()))
    degrees = np.bincount(ends.ravel())
    continues = (degrees <= 2)[ends.ravel()]
    continues[order[offsets(degrees)[:-1][degrees > 0]]] = True
    return np.asarray(ends[continues.reshape(-1, 2).all(axis=1)])


def main_edges(graph: MapperGraph) -> Bools:
    """All edges but the lightest of each filled triangle, which repeats what the other two say."""
    main = np.ones(graph.n_edges, bool)
    triangles = np.sort(filled_triangles(graph), axis=1)
    main[triangles[np.arange(len(triangles)), graph.edge_shared[triangles].argmin(axis=1)]] = False
    return main


def _paths(edges: Ints, lens: list[float]) -> list[Ints]:
    """The nodes of each path or ring in order."""
    neighbours: list[list[int]] = [[] for _ in lens]
    for a, b in edges.tolist():
        neighbours[a].append(b)
        neighbours[b].append(a)
    paths, seen = [], set()
    for start in sorted(range(len(lens)), key=lambda n: (len(neighbours[n]) > 1, lens[n])):
        path, ahead = [], [start]
        while ahead := [node for node in ahead if node not in seen]:
            seen.add(ahead[0])
            path.append(ahead[0])
            ahead = neighbours[ahead[0]]
        if path:
            paths.append(read_only(np.array(path)))
    return paths
