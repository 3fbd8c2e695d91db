"""Keep stray points from joining things.

A core point has enough mutual neighbours. It and the points that it lists are active, and keep
their links. Any other point hangs on by one link, so it can be in a node but cannot join two.
"""

import numpy as np
from numba import njit

from ..arrays import Bools, Floats, Ints
from ..neighbours.nearest import Neighbours
from .links import Links
from .survey import MUTUAL_SHARE, STRAY_SHARE, Survey

_PEELS = 3  # noise supports noise, so support is counted again without the points that lack it
_OUTLIER = 3.0  # times the ρ of the point that it would hang on
_ADRIFT_SHARE = 0.02
_JUMP = 3.0  # in a point's sorted distances, where its own small cluster ends
_LATE = 0.7  # of the list; an arm's last point lists the body that it meets well before this
_STRANGER = 1.5  # times the target's ρ


def find_core(neighbours: Neighbours, survey: Survey, is_noise: Bools, separation: float) -> Bools:
    least = max(int(MUTUAL_SHARE * survey.k * min(separation, 1)), 1)
    support = survey.mutual.copy()
    is_core = np.ones(len(support), bool)
    for _ in range(_PEELS):
        dropped = np.flatnonzero(is_core & (is_noise | (support < least)) & ~survey.is_heavy)
        is_core[dropped] = False
        theirs = neighbours.positions[dropped, 1:]
        is_mutual = neighbours.distances[dropped, 1:] <= neighbours.radii[theirs]
        np.subtract.at(support, theirs[is_mutual], np.int32(1))
    # Data so small or odd that nothing is core has no fringe to tell from it.
    return is_core if is_core.any() else ~is_core


def link_from_core(
    neighbours: Neighbours, survey: Survey, is_core: Bools, separation: float
) -> tuple[Links, Bools]:
    """The links, and which points are active."""
    n = len(is_core)
    starts, targets = np.zeros(n + 1, np.int64), np.empty(n * survey.k, np.int32)

    def link(is_core: Bools, is_remote: Bools) -> tuple[Links, Bools]:
        found = neighbours.positions, neighbours.distances, neighbours.radii, survey.is_heavy
        is_active, own = is_core.copy(), np.empty(n, np.int32)
        _link(*found, is_core, _OUTLIER / separation, is_active, own, starts, targets)
        return Links(starts, targets[: starts[-1]], is_core, is_remote), is_active

    links, is_active = link(is_core, np.zeros(n, bool))
    hanging = np.flatnonzero(~is_active)
    if len(hanging) <= STRAY_SHARE * n or _adrift(neighbours, links, hanging) <= _ADRIFT_SHARE * n:
        return links, is_active
    # Too many to be strays: where density falls steeply in many dimensions, nothing is mutual.
    usual = survey.spacing[survey.by_spacing[int((1 - STRAY_SHARE) * n)]]
    is_remote = ~is_core & (survey.spacing <= _OUTLIER / separation * usual)
    return link(is_core | is_remote, is_remote)


def _adrift(neighbours: Neighbours, links: Links, hanging: Ints) -> int:
    """How many have no link, or lie beyond all their neighbours in the lens, in other sets."""
    own, theirs = neighbours.lens[hanging], neighbours.lens[neighbours.positions[hanging, 1:]]
    is_beyond = ((own < theirs.min(axis=1)) | (own > theirs.max(axis=1))).any(axis=1)
    return int(np.count_nonzero(is_beyond | (np.diff(links.starts)[hanging] == 0)))


def without_far_cores(links: Links, is_far: Bools) -> Links:
    """Points with a far lens value, such as a code for "unknown", whose neighbours are elsewhere.

    No set holds them together with those neighbours, so as core points they would be an island.
    """
    if not is_far.any():
        return links
    sources = links.across(is_far.astype(np.int32))[0]
    is_core = links.is_core.copy()
    is_core[sources[is_far[sources]]] = False
    return links._replace(is_core=is_core)


@njit(cache=True, nogil=True)
def _link(
    positions: Ints,
    distances: Floats,
    radii: Floats,
    is_heavy: Bools,
    is_core: Bools,
    outlier: float,
    is_active: Bools,
    own: Ints,
    starts: Ints,
    targets: Ints,
) -> None:
    width = positions.shape[1]
    # A small or sparse cluster must fill its lists with strangers. They start at own[point].
    for point in range(len(positions)):
        slot = 1 if is_heavy[point] else max(int(MUTUAL_SHARE * width), 2)
        while slot < _LATE * width and distances[point, slot] <= _JUMP * distances[point, slot - 1]:
            slot += 1
        while slot < width and distances[point, slot] <= _STRANGER * radii[positions[point, slot]]:
            slot += 1
        own[point] = slot
        if is_core[point]:
            for slot in range(1, own[point]):
                is_active[positions[point, slot]] = True
    count = 0
    for point in range(len(positions)):
        for slot in range(1, own[point]):
            other = positions[point, slot]
            if is_active[other]:
                targets[count] = other
                if not is_active[point]:
                    count += distances[point, slot] <= outlier * radii[other]
                    break
                count += 1
        starts[point + 1] = count
