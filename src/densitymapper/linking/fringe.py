"""Keep stray points from joining things.

A core point has enough mutual neighbours. It and the points that it lists are active, and keep
their links. Any other point hangs on by one link, so it can be in a node but cannot join two.
"""

import numpy as np
from numba import njit

from ..arrays import Bools, Floats, Ints
from ..stages.neighbours import Neighbours
from .links import Links
from .survey import MUTUAL_SHARE, Survey

_PEELS = 3  # noise supports noise, so support is counted again without the points that lack it
_OUTLIER = 3.0  # times the ρ of the point that it would hang on
_JUMP = 3.0  # in a point's sorted distances, where its own small cluster ends
_FOREIGN = 2.0  # times the target's ρ


def find_core(neighbours: Neighbours, survey: Survey, is_noise: Bools, separation: float) -> Bools:
    least = MUTUAL_SHARE * survey.k * min(separation, 1)
    support = survey.mutual.copy()
    is_core, is_weak = np.ones(len(support), bool), is_noise
    for _ in range(_PEELS):
        dropped = np.flatnonzero(is_core & (is_weak | (support < least)) & ~survey.is_heavy)
        is_core[dropped] = False
        theirs = neighbours.positions[dropped, 1:]
        np.subtract.at(
            support,
            theirs[neighbours.distances[dropped, 1:] <= neighbours.radii[theirs]],
            np.int32(1),
        )
    # Data so small or odd that nothing is core has no fringe to tell from it.
    return is_core if is_core.any() else ~is_core


def link_from_core(
    neighbours: Neighbours, survey: Survey, is_core: Bools, separation: float
) -> tuple[Links, Bools]:
    """The links, and which points are active."""
    n = len(is_core)
    starts, targets = np.zeros(n + 1, np.int64), np.empty(n * survey.k, np.int32)
    is_active = is_core.copy()
    arrays = neighbours.positions, neighbours.distances, neighbours.radii, survey.is_heavy, is_core
    _link(*arrays, _OUTLIER / separation, is_active, np.empty(n, np.int32), starts, targets)
    return Links(starts, targets[: starts[-1]], is_core), is_active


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
    # A cluster of under k points must list strangers. The slots before own[point] hold none.
    for point in range(len(positions)):
        slot = 1 if is_heavy[point] else max(int(MUTUAL_SHARE * width), 2)
        while slot < width and distances[point, slot] <= _JUMP * distances[point, slot - 1]:
            slot += 1
        while slot < width and distances[point, slot] <= _FOREIGN * radii[positions[point, slot]]:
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
