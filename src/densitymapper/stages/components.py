"""The default clusterer: the components of the neighbour graph within each set."""

import numpy as np
from numba import njit

from ..arrays import Bools, Ints
from ..progress import on_threads, spans
from .forest import root
from .links import Links
from .nodes import NOISE
from .sets import Sets


def label_components(links: Links, sets: Sets) -> Ints:
    """The label of each slot, for sets of points."""
    starts, points, slots = sets.by_set
    labels = np.empty(len(slots), np.int32)
    cuts = np.searchsorted(starts, [start for start, _ in spans(len(slots), len(slots) // 8)])

    def label(span: tuple[int, int]) -> None:
        _label(links.starts, links.targets, links.is_core, starts[span[0] : span[1] + 1], points, slots, labels)

    on_threads("Clustering", label, list(zip(cuts, [*cuts[1:], len(starts) - 1], strict=True)))
    return labels


@njit(cache=True, nogil=True)
def _label(
    link_starts: Ints,
    targets: Ints,
    is_core: Bools,
    starts: Ints,
    points: Ints,
    slots: Ints,
    labels: Ints,
) -> None:
    # The place of each point among this call's slots, counted from 1; stale below `first`.
    place = np.zeros(len(is_core), np.int32)
    base = starts[0] - 1
    parent = np.empty(starts[-1] - base, np.int32)
    number = np.empty(starts[-1] - base, np.int32)
    for index in range(len(starts) - 1):
        first, stop = starts[index] - base, starts[index + 1] - base
        for at in range(first, stop):
            place[points[base + at]], parent[at], number[at] = at, at, NOISE
        for at in range(first, stop):
            point, mine = points[base + at], root(parent, at)
            for link in range(link_starts[point], link_starts[point + 1]):
                other = place[targets[link]]
                if other >= first and parent[other] != mine:
                    theirs = root(parent, other)
                    parent[max(mine, theirs)] = mine = min(mine, theirs)
        count = 0
        for at in range(first, stop):
            if is_core[points[base + at]] and number[root(parent, at)] == NOISE:
                number[root(parent, at)] = count
                count += 1
        for at in range(first, stop):
            labels[slots[base + at]] = number[root(parent, at)]
