"""What a figure shows, whatever its size."""

from dataclasses import dataclass
from typing import Any

from ...arrays import Bools, Floats, Ints
from ...explain.labels import Label
from ...graph import MapperGraph
from ..colours import Colouring, edge_widths, node_radii

CONTACT: dict[str, Any] = {"color": "0.5", "linewidth": 0.8, "linestyle": (0, (4, 3)), "zorder": 1}


@dataclass(frozen=True, eq=False)
class Scene:
    graph: MapperGraph
    colouring: Colouring
    points: Floats  # in the layout's units
    n_axes: int  # how many of x and y are lens columns
    nodes_shown: Bools
    edges_shown: Bools
    opacity: Floats  # of each node
    labels: list[Label]
    notes: list[str]  # for the legend

    @property
    def contacts_shown(self) -> Ints:
        contacts: Ints = self.graph.contacts[self.nodes_shown[self.graph.contacts].all(axis=1)]
        return contacts

    def radii(self, sizes: Ints, scale: float) -> Floats:
        """In points, at `scale` points to a pixel. The smallest node always shows its colour."""
        return (node_radii(sizes, self.graph.node_sizes.max()) * scale).clip(min=2.3)

    def widths(self, weights: Floats, scale: float) -> Floats:
        heaviest = self.graph.edge_weights.max(initial=0)
        return (edge_widths(weights, heaviest) * 0.8 * scale).clip(min=0.5)
