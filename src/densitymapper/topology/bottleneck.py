"""The exact bottleneck distance between extended persistence diagrams."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import count

import numpy as np
from scipy.spatial import KDTree

from ..arrays import Floats
from ..graph import MapperGraph
from .extended import KINDS
from .matching import Matcher
from .persistence import Diagram


def bottleneck(first: MapperGraph | Diagram, second: MapperGraph | Diagram) -> float:
    """The bottleneck distance between two graphs' persistence diagrams, in lens units.

    Features of the same kind are matched, and the distance is the worst cost in the best matching.
    Any feature longer than twice the distance has a partner in the other graph.

    Parameters
    ----------
    first, second : MapperGraph with a one-column lens, or the result of its `persistence()`
    """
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
    for pair in pairs:
        few, many = sorted((points[to_diagonal(points) > 0] for points in pair), key=len)
        distance = _directed_distance(few, many, _directed_distance(many, few, distance))
    return distance


def to_diagonal(points: Floats) -> Floats:
    """What it costs to leave each feature unmatched: half its length."""
    return np.abs(points[:, 1] - points[:, 0]) / 2


def _directed_distance(points: Floats, targets: Floats, least: float) -> float:
    """The least distance, from `least` up, at which every point has a target or the diagonal."""
    unmatched = to_diagonal(points)
    if len(points) > len(targets):
        spare = len(points) - len(targets) - 1
        least = max(least, float(np.partition(unmatched, spare)[spare]))
    if not (unmatched > least).any():
        return least
    points, unmatched = points[unmatched > least], unmatched[unmatched > least]
    tree = KDTree(targets, 64, compact_nodes=False, balanced_tree=False)
    gaps, nearest = tree.query(points, p=np.inf)
    least = max(least, float(np.minimum(gaps, unmatched).max()))
    wanted = nearest[unmatched > least]
    if len(np.unique(wanted)) == len(wanted):
        return least
    points, unmatched = points[unmatched > least], unmatched[unmatched > least]
    if len(points) ** 2 < 4 * len(targets):
        # However the others are matched, one of a point's len(points) nearest targets is free.
        targets = targets[np.unique(tree.query(points, len(points), p=np.inf)[1])]
    return _bisect(Matcher(points, targets), unmatched, least)


def _bisect(matcher: Matcher, unmatched: Floats, least: float) -> float:
    """Bisect on the distance. The upper bound is always a real matching's, so it ends exact."""
    low, high, trial = least, float(unmatched.max()), least
    for turn in count():
        if matcher.match(np.flatnonzero(unmatched > trial), trial):
            high = float(np.minimum(unmatched, matcher.gaps()).max())
        else:
            low = np.nextafter(trial, np.inf)
        if high <= low:
            break
        # Now and then, ask whether anything at all beats the best so far.
        just_under = np.nextafter(high, 0)
        trial = just_under if turn % 4 == 3 else min((low + high) / 2, just_under)
    return max(high, least)
