"""How well a graph shows known groups. Nodes come as a sparse matrix of nodes × rows."""

from __future__ import annotations

from typing import TYPE_CHECKING

import networkx as nx
import numpy as np
from scipy.sparse import csr_array

if TYPE_CHECKING:  # a peer's process, whose memory is measured, does not load the package
    import densitymapper as dm
    from densitymapper.arrays import Ints


def agreement(membership: csr_array, labels: Ints) -> float:
    """The share of rows whose label wins the vote of the other rows in their nodes.

    A row in no node counts as wrong. Tiny nodes would make this a nearest-neighbour score, so it
    is 0 for a graph with more nodes than a sixth of its rows; 40 are always allowed.
    """
    if membership.shape[0] > max(40, len(labels) / 6):
        return 0.0
    own = np.eye(labels.max() + 1)[labels]
    weights = 1 / np.maximum(membership.sum(axis=1) - 1, 1)
    votes = membership.T @ (weights[:, None] * (membership @ own))
    votes -= (membership.T @ weights)[:, None] * own
    return float(np.mean((votes.argmax(axis=1) == labels) & (votes.max(axis=1) > 1e-9)))


def as_nodes(labels: Ints) -> csr_array:
    """Flat clusters as nodes × rows. Label -1 is in none."""
    rows = np.flatnonzero(labels >= 0)
    return csr_array((np.ones(len(rows)), (labels[rows], rows)), (labels.max() + 1, len(labels)))


def tips(graph: dm.MapperGraph) -> Ints:
    """The nodes that have one edge."""
    return np.flatnonzero(np.bincount(graph.edges.ravel(), minlength=graph.n_nodes) == 1)


def is_path(graph: dm.MapperGraph) -> bool:
    """One piece with no loop, and 97% of the rows along one path through it."""
    if graph.betti != (1, 0):
        return False
    net, ends = nx.Graph(graph.edges.tolist()), tips(graph).tolist()
    held = (len(graph.rows(nx.shortest_path(net, a, b))) for a in ends for b in ends if a < b)
    return max(held, default=len(graph.node_rows)) >= 0.97 * graph.n_rows
