"""The default clusterer: the components of the pruned neighbour graph within each set.

A set's heart is the part that no other set has more claim to. Two clusters of the heart stay apart
when they meet only outside it. They meet in the heart of the next set, whose node then links them,
so overlap and widening hold the graph together without filling in its small loops.
"""

import numpy as np
from numba import njit

from ..arrays import Floats, Ints
from ..cover.sets import Sets
from ..forest import root
from ..linking.links import Links
from ..progress import on_threads, spans
from .nodes import NOISE

_OWN = 3  # times k: the core points that make a cluster of the heart more than chance
_SLIVER = 8  # points, or fewer in data so small that whole nodes have no more


def label_components(links: Links, sets: Sets, hearts: Floats, k: int) -> Ints:
    """The label of each slot, for sets of points."""
    starts, points, slots = sets.by_set()
    labels = np.empty(len(slots), np.int32)
    cuts = np.searchsorted(starts, [start for start, _ in spans(len(slots), len(slots) // 8)])

    def label(span: tuple[int, int]) -> None:
        own = starts[span[0] : span[1] + 1]
        place = np.zeros(len(links.is_core), np.int32)
        scratch = np.empty((3, own[-1] - own[0] + 1), np.int32)
        _label(links, own, points, slots, sets.u, hearts, _OWN * k, place, scratch, labels)

    on_threads("Clustering", label, list(zip(cuts, [*cuts[1:], len(starts) - 1], strict=True)))
    return labels


@njit(cache=True, nogil=True)
def _label(
    links: Links,
    starts: Ints,
    points: Ints,
    slots: Ints,
    u: Floats,
    hearts: Floats,
    least: int,
    place: Ints,
    scratch: Ints,
    labels: Ints,
) -> None:
    link_starts, targets, is_core, is_remote = links
    parent, weight, number = scratch[0], scratch[1], scratch[2]
    # `place` numbers this call's slots from 1, and is stale below the set's `first`.
    base, sliver = starts[0] - 1, min(_SLIVER, 2 + len(is_core) // 30)
    for index in range(len(starts) - 1):
        first, stop = starts[index] - base, starts[index + 1] - base
        for is_heart in (True, False):
            # `number` marks the slots that have links still to follow.
            for at in range(first, stop):
                point = points[base + at]
                if (u[slots[base + at]] <= hearts[point]) == is_heart:
                    place[point], parent[at], number[at] = at, at, 1
                    weight[at] = is_heart and is_core[point]
                elif is_heart:
                    number[at] = 0
            for at in range(first, stop):
                if not number[at]:
                    continue
                point, mine, number[at] = points[base + at], root(parent, at), 0
                for link in range(link_starts[point], link_starts[point + 1]):
                    other = place[targets[link]]
                    if other < first:
                        number[at] = 1
                        if is_heart or not is_remote[point]:
                            continue
                        # A point outside the set remembers, negated, the last to list it.
                        place[targets[link]], other = -at, -other
                    if other >= first and parent[other] != mine:
                        theirs = root(parent, other)
                        may_join = is_heart or min(weight[mine], weight[theirs]) < least
                        if theirs != mine and may_join:
                            mine, theirs = min(mine, theirs), max(mine, theirs)
                            parent[theirs] = mine
                            weight[mine] += weight[theirs]

        # The set's border cuts slivers off. Each joins a larger cluster that is two links away.
        for at in range(first, stop):
            weight[at], number[at] = 0, NOISE
            weight[root(parent, at)] += 1
        for at in range(first, stop):
            mine = root(parent, at)
            if weight[mine] >= sliver:
                continue
            for link in range(link_starts[points[base + at]], link_starts[points[base + at] + 1]):
                for onward in range(link_starts[targets[link]], link_starts[targets[link] + 1]):
                    other = place[targets[onward]]
                    if other >= first and weight[mine] < sliver:
                        theirs = root(parent, other)
                        if theirs != mine:
                            weight[theirs] += weight[mine]
                            parent[mine] = mine = theirs

        count = 0
        for at in range(first, stop):
            if is_core[points[base + at]] and number[root(parent, at)] == NOISE:
                number[root(parent, at)] = count
                count += 1
        for at in range(first, stop):
            labels[slots[base + at]] = number[root(parent, at)]
