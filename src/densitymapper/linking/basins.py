"""Group points by the density peak that they climb to, as ToMATo does.

Basins are too many to be clusters. Their borders are the places where a cut is worth weighing.
"""

import numpy as np
from numba import njit

from ..arrays import Bools, Floats, Ints
from ..forest import root
from ..progress import on_threads
from .links import Links
from .survey import Survey

# In few dimensions consecutive points make a compact region, which can be climbed by itself, in
# the cache. That only adds basins, whose seams hold.
_REGION = 1 << 16


def find_basins(links: Links, survey: Survey, is_active: Bools) -> Ints:
    """The basin of each point, numbered from 0."""
    n = len(is_active)
    # A peak needs this log density over its saddle. In many dimensions clusters differ by less.
    prominence = max(2 / survey.dimension, 0.3)
    ratio = np.exp(prominence / survey.dimension)
    size = _REGION if survey.is_low_dimensional else n
    order = survey.by_spacing[
        np.argsort((survey.by_spacing // size).astype(np.uint16), kind="stable")
    ]
    peak = np.full(n, -1, np.int32)

    def climb(start: int) -> None:
        region = order[start : start + size]
        _climb(links.starts, links.targets, region, start, survey.spacing, is_active, ratio, peak)

    on_threads("Linking", climb, range(0, n, size))
    hanging = np.flatnonzero(~is_active)
    peak[hanging] = hanging
    hanging = hanging[links.starts[hanging] < links.starts[hanging + 1]]
    peak[hanging] = peak[links.targets[links.starts[hanging]]]
    basins: Ints = (np.cumsum(peak == np.arange(n), dtype=np.int32) - 1)[peak]
    return basins


@njit(cache=True, nogil=True)
def _climb(
    starts: Ints,
    targets: Ints,
    region: Ints,
    first: int,
    spacing: Floats,
    is_active: Bools,
    ratio: float,
    peak: Ints,
) -> None:
    """`region` holds the points from `first` on, densest first."""
    stop = first + len(region)
    for point in region:
        if not is_active[point]:
            continue
        peak[point], densest, least = point, point, spacing[point]
        for link in range(starts[point], starts[point + 1]):
            other = targets[link]
            # No branch here to mispredict: `&` does not short-circuit.
            is_denser = (
                (first <= other) & (other < stop) & (peak[other] >= 0) & (spacing[other] <= least)
            )
            densest, least = (other, spacing[other]) if is_denser else (densest, least)
        peak[point] = mine = root(peak, densest)
        for link in range(starts[point], starts[point + 1]):
            other = targets[link]
            if (first <= other) & (other < stop) & (peak[other] >= 0) & (peak[other] != mine):
                higher, lower = mine, root(peak, other)
                peak[other] = lower
                if spacing[lower] < spacing[higher]:
                    higher, lower = lower, higher
                if spacing[point] < ratio * spacing[lower]:
                    peak[lower] = mine = higher
    for point in range(first, stop):
        if is_active[point]:
            peak[point] = root(peak, point)
