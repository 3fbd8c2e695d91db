"""A short cycle for each of a graph's independent loops."""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from .homology import Echelon, as_bits, loop_space
from .triangles import filled_triangles

if TYPE_CHECKING:
    from ..graph import MapperGraph


class Loop(NamedTuple):
    """Edge i joins node i to the next, and the last edge leads back to the first node."""

    nodes: list[int]
    edges: list[int]


def loops(graph: MapperGraph) -> list[Loop]:
    """As many cycles as `graph.betti` counts loops.

    Edges are added from the heaviest down. Each that closes a new loop makes a cycle with the
    shortest path between its ends, so a light edge spoils no cycle that can do without it.
    """
    import networkx as nx

    space = loop_space(graph.n_nodes, graph.edges, filled_triangles(graph))
    known, found = Echelon(space.relations), list[Loop]()
    network, joined = nx.Graph(), nx.utils.UnionFind()
    ends, count = graph.edges.tolist(), space.dimension
    for edge in np.argsort(-graph.edge_shared, kind="stable").tolist():
        if len(found) == count:
            break
        a, b = ends[edge]
        if joined[a] == joined[b]:
            nodes = nx.bidirectional_shortest_path(network, a, b)
            edges = [*(network.edges[pair]["edge"] for pair in pairwise(nodes)), edge]
            if known.add(as_bits(space.generators[edges].tolist())):
                found.append(Loop(nodes, edges))
        joined.union(a, b)
        if not network.has_edge(a, b):
            network.add_edge(a, b, edge=edge)
    return found
