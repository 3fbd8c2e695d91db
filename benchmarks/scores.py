"""How well a graph shows known groups, forks and loops."""

from __future__ import annotations

from collections.abc import Callable
from itertools import combinations
from typing import TYPE_CHECKING, NamedTuple

import networkx as nx
import numpy as np
from scipy.sparse import csr_array

if TYPE_CHECKING:  # a peer's process, whose memory is measured, does not load the package
    import densitymapper as dm
    from densitymapper.arrays import Floats, Ints


class Found(NamedTuple):
    """Any tool's graph."""

    membership: csr_array  # nodes × rows
    edges: Ints
    contacts: Ints
    branches: Ints  # of each row, or -1

    def network(self, with_contacts: bool = False) -> nx.Graph:
        net = nx.empty_graph(self.membership.shape[0])
        net.add_edges_from(self.edges.tolist() + self.contacts.tolist() * with_contacts)
        return net


def as_found(graph: dm.MapperGraph) -> Found:
    branches = graph.row_table()["branch"].fillna(-1).to_numpy(int)
    return Found(graph.membership, graph.edges, graph.contacts, branches)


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


def is_path(found: Found) -> bool:
    """One component with no loop, and 97% of the rows along one path through it."""
    if not nx.is_tree(net := found.network()):
        return False
    ends = [node for node, degree in net.degree if degree == 1]
    paths = [nx.shortest_path(net, a, b) for a, b in combinations(ends, 2)] or [[0]]
    shares = (np.mean(found.membership[path].sum(axis=0) > 0) for path in paths)
    return bool(max(shares) >= 0.97)


def routes(found: Found, stages: Ints, edges: list[tuple[int, int]]) -> float:
    """The F1 score of the stages that lie on the way between each two others.

    A stage's place is the node that is most its own. A way may cross contacts.
    """
    counts = found.membership @ np.eye(stages.max() + 1)[stages]
    places, majority = (
        (counts**2 / counts.sum(axis=1)[:, None]).argmax(axis=0),
        counts.argmax(axis=1),
    )
    net, truth, shared, total = found.network(with_contacts=True), nx.Graph(edges), 0, 0
    for ends in combinations(truth, 2):
        way = nx.shortest_path(net, places[ends[0]]).get(places[ends[1]], [])
        ours, right = set(majority[way]) - {*ends}, set(nx.shortest_path(truth, *ends)) - {*ends}
        shared, total = shared + len(ours & right), total + len(ours) + len(right)
    return 2 * shared / total


def goes_round(found: Found, angles: Floats) -> float:
    """1 if there are at most two loops and one winds once round; 0.5 if that needs a contact."""
    directions = found.membership @ np.exp(1j * angles)
    for with_contacts in (False, True):
        cycles = [directions[cycle] for cycle in nx.cycle_basis(found.network(with_contacts))]
        if len(cycles) <= 2 and any(abs(np.angle(c / np.roll(c, 1)).sum()) > 3 for c in cycles):
            return 0.5 if with_contacts else 1.0
    return 0.0


def lasting(found: Found, lens: Floats) -> float:
    """The share of rows in branches whose middle 96% spans over 70% of the lens."""
    branches = (lens[found.branches == each] for each in set(found.branches) - {-1})
    long = (b for b in branches if np.ptp(np.quantile(b, [0.02, 0.98])) > 0.7 * np.ptp(lens))
    return sum(map(len, long)) / len(lens)


def steadiness(branches_of: Callable[[Floats], Ints], X: Floats, seed: int) -> float:
    """The worst adjusted Rand index with the whole fit, in five fits without 1% of the rows."""
    from sklearn.metrics import adjusted_rand_score

    rng, whole = np.random.default_rng(seed), branches_of(X)
    samples = (np.sort(rng.choice(len(X), int(0.99 * len(X)), replace=False)) for _ in range(5))
    return min(adjusted_rand_score(whole[rows], branches_of(X[rows])) for rows in samples)
