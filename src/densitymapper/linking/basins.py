"""Group points by the density peak that they climb to, as ToMATo does.

Basins are too many to be clusters. Their borders are the places where a cut is worth weighing.
"""

import numpy as np
from numba import njit

from ..arrays import Bools, Floats, Ints
from ..stages.forest import root
from .links import Links
from .survey import Survey


def find_basins(links: Links, survey: Survey, is_active: Bools) -> Ints:
    """The basin of each point, numbered from 0."""
    # A peak needs this log density over its saddle. In many dimensions clusters differ by less.
    prominence = max(2 / survey.dimension, 0.3)
    ratio = np.exp(prominence / survey.dimension)
    peak, basins = np.full((2, len(is_active)), -1, np.int32)
    _climb(links.starts, links.targets, survey.by_spacing, survey.spacing, is_active, ratio, peak, basins)
    return basins


@njit(cache=True, nogil=True)
def _climb(
    starts: Ints,
    targets: Ints,
    order: Ints,
    spacing: Floats,
    is_active: Bools,
    ratio: float,
    peak: Ints,
    basins: Ints,
) -> None:
    for point in order:
        if not is_active[point]:
            continue
        densest = point
        for link in range(starts[point], starts[point + 1]):
            if peak[targets[link]] >= 0 and spacing[targets[link]] <= spacing[densest]:
                densest = targets[link]
        peak[point] = point
        peak[point] = mine = root(peak, densest)
        for link in range(starts[point], starts[point + 1]):
            if peak[targets[link]] >= 0 and peak[targets[link]] != mine:
                higher, lower = mine, root(peak, targets[link])
                if spacing[lower] < spacing[higher]:
                    higher, lower = lower, higher
                if spacing[point] < ratio * spacing[lower]:
                    peak[lower] = mine = higher
    count = 0
    for point in range(len(peak)):
        if peak[point] < 0:
            peak[point] = targets[starts[point]] if starts[point] < starts[point + 1] else point
        top = root(peak, point)
        if basins[top] < 0:
            basins[top] = count
            count += 1
        basins[point] = basins[top]
