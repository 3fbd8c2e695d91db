"""Branches: the stretches of a graph between its forks and ends."""

from __future__ import annotations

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
    """A stretch of a graph between forks and ends.

    Attributes
    ----------
    number : int
        Its place in `graph.branches()`. The branch with the most rows is 0.
    nodes : array of int
        Its nodes in order, starting from the end where the lens is lower.
    rows : array of int
        The sorted positions of the rows in those nodes. Branches share rows where they meet.
    component : int
        The component that it is part of.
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
        paths = branch_paths(graph)
        held, component = rows_held(graph, paths), components(graph)
        rows = np.split(read_only(held.indices.astype(np.intp)), held.indptr[1:-1])
        _found[graph] = [
            Branch(number, paths[at], rows[at], int(component[paths[at][0]]))
            for number, at in enumerate(np.argsort(-np.diff(held.indptr), kind="stable"))
        ]
    return list(_found[graph])


def branch_paths(graph: MapperGraph) -> list[Ints]:
    """The nodes of each branch, in no order of size, which is far quicker than finding its rows."""
    return _paths(_inner_edges(graph), graph.node_lens[:, 0].tolist())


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
