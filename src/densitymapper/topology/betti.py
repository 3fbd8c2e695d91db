"""Betti numbers: how many components and independent loops a graph has."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..arrays import Ints
from ..forest import component_labels
from .homology import loop_space
from .triangles import filled_triangles

if TYPE_CHECKING:
    from ..graph import MapperGraph


def components(graph: MapperGraph) -> Ints:
    """The component of each node, numbered from 0."""
    return component_labels(graph.n_nodes, graph.edges)


def betti(graph: MapperGraph) -> tuple[int, int]:
    """(components, loops). A cycle that filled triangles span is not a loop."""
    n_components = int(components(graph).max(initial=-1)) + 1
    triangles = filled_triangles(graph)
    if not len(triangles):
        return n_components, graph.n_edges - graph.n_nodes + n_components
    return n_components, loop_space(graph.n_nodes, graph.edges, triangles).dimension
