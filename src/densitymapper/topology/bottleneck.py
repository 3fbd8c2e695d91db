"""The exact bottleneck distance between extended persistence diagrams."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_bipartite_matching
from scipy.spatial import KDTree

from ..arrays import Floats, Ints
from ..graph import MapperGraph
from .extended import KINDS
from .persistence import Diagram


def bottleneck(first: MapperGraph | Diagram, second: MapperGraph | Diagram) -> float:
    """The largest of the four kinds' bottleneck distances, in lens units."""
    a, b = _diagram(first), _diagram(second)
    return largest_distance((a[kind], b[kind]) for kind in KINDS)


def _diagram(given: MapperGraph | Diagram) -> Diagram:
    if isinstance(given, MapperGraph):
        return given.persistence()
    if isinstance(given, Diagram):
        return given
    raise TypeError(
        f"bottleneck compares graphs or diagrams; got {type(given).__name__}. "
        "Pass mapper.graph_ or graph.persistence()."
    )


def largest_distance(pairs: Iterable[tuple[Floats, Floats]]) -> float:
    """The largest bottleneck distance among pairs of (birth, death) arrays."""
    distance = 0.0
    # If each side's long features can be matched into the other side, one matching does both
    # (Mendelsohn and Dulmage). So the two directions are separate, smaller problems.
    for a, b in pairs:
        distance = _one_way(b, a, _one_way(a, b, distance))
    return distance


def to_diagonal(points: Floats) -> Floats:
    """What it costs to leave each feature unmatched: half its length."""
    return np.abs(points[:, 1] - points[:, 0]) / 2


def _one_way(points: Floats, targets: Floats, least: float) -> float:
    """The least distance, from `least` up, at which every point has a target or the diagonal."""
    slack = to_diagonal(points)
    if len(points) > len(targets):
        spare = len(points) - len(targets) - 1
        least = max(least, float(np.partition(slack, spare)[spare]))
    if not (slack > least).any():
        return least
    points, slack = points[slack > least], slack[slack > least]
    tree = KDTree(targets, balanced_tree=False)
    gaps, nearest = tree.query(points, p=np.inf)
    least = max(least, float(np.minimum(gaps, slack).max()))
    wanted = nearest[slack > least]
    if len(np.unique(wanted)) == len(wanted):
        return least
    return _search(points, slack, tree, least)


def _search(points: Floats, slack: Floats, tree: KDTree, least: float) -> float:
    """Widen until a matching exists, so that few pairs are listed; then bisect among those."""
    reach = least
    while True:
        long = np.flatnonzero(slack > least)
        near = KDTree(points[long]).sparse_distance_matrix(tree, reach, np.inf, "ndarray")
        rows, columns, gaps = long[near["i"]], near["j"], near["v"]
        if _matchable(slack, rows, columns, gaps, reach):
            break
        least, reach = reach, max(1.5 * reach, slack.max() / 1024)
    candidates = np.concatenate([[least], gaps, slack])
    candidates = np.unique(candidates[(candidates >= least) & (candidates <= reach)])
    low, high = 0, len(candidates) - 1
    while low < high:
        middle = (low + high) // 2
        if _matchable(slack, rows, columns, gaps, candidates[middle]):
            high = middle
        else:
            low = middle + 1
    return float(candidates[low])


def _matchable(slack: Floats, rows: Ints, columns: Ints, gaps: Floats, distance: float) -> bool:
    long = slack > distance
    usable = (gaps <= distance) & long[rows]
    shape = len(slack), columns.max(initial=0) + 1
    options = csr_array((np.ones(usable.sum(), bool), (rows[usable], columns[usable])), shape)
    return bool((maximum_bipartite_matching(options, "column")[long] >= 0).all())
