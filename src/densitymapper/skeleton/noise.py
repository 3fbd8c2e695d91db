"""Background noise: sparse points that lie all along denser data.

An arm or a bridge is sparse too, but only its ends are near anything denser. So the points near
much denser ones are put in doubt, and a sparse region wins them back if enough of it is in none.
This is a morphological opening, on the neighbour graph.
"""

import numpy as np
from numba import njit

from ..arrays import Bools, Floats, Ints
from ..forest import join, root
from . import constants
from .survey import Survey

_CLIFF = 2  # links from denser data, within which sparse points are in doubt


def find_background(survey: Survey, components: Ints) -> Bools:
    """Within each component: a sparse cluster that a gap parts from a dense one is no noise."""
    radii, n = survey.radii, len(components)
    positions = survey.positions
    if components.min() < components.max():
        positions = _within(positions, components, positions.copy())
    # On a curve, chance moves the radii twice as far as on a sheet.
    power = np.maximum(2 / survey.dimensions, 1)
    nearby = radii
    for _ in range(_CLIFF):
        nearby = _least_listed(positions, nearby, np.empty_like(nearby))
    is_clear: Bools = radii <= constants.FAR**power * nearby
    if is_clear.all():
        return ~is_clear

    # Each point in doubt goes to the region of the sparsest clear point that reaches it.
    limits = np.where(is_clear, constants.PLATEAU**power * radii, 0)
    regions = np.where(is_clear, _clear_regions(positions, is_clear, np.arange(n)), n)
    reaching = np.flatnonzero(is_clear)
    for _ in range(_CLIFF + 1):
        before = limits.copy()
        _claim(positions, reaching, radii, is_clear, before, limits, regions.copy(), regions)
        reaching = np.flatnonzero(limits > before)
    is_data: Bools = np.bincount(regions, is_clear) > (1 - constants.MOST) * np.bincount(regions)
    # Where most points are beside denser ones, as with heavy tails, that is the data's nature.
    is_data = is_data[regions]
    return ~is_data if is_data.mean() > 1 - constants.MOST else np.zeros(n, bool)


@njit(cache=True, nogil=True)
def _within(positions: Ints, components: Ints, kept: Ints) -> Ints:
    """With a point itself in place of each neighbour from another component."""
    for point in range(len(positions)):
        for rank in range(positions.shape[1]):
            if components[positions[point, rank]] != components[point]:
                kept[point, rank] = point
    return kept


@njit(cache=True, nogil=True, fastmath=True)
def _least_listed(positions: Ints, values: Floats, least: Floats) -> Floats:
    for point in range(len(positions)):
        value = values[point]
        for rank in range(positions.shape[1]):
            value = min(value, values[np.uint32(positions[point, rank])])
        least[point] = value
    return least


@njit(cache=True, nogil=True)
def _clear_regions(positions: Ints, is_clear: Bools, parent: Ints) -> Ints:
    """The components of the clear points."""
    for point in range(len(positions)):
        if is_clear[point]:
            for rank in range(1, positions.shape[1]):
                other = np.uint32(positions[point, rank])
                if parent[other] != parent[point] and is_clear[other]:
                    join(parent, point, positions[point, rank])
    for point in range(len(positions)):
        parent[point] = root(parent, point)
    return parent


@njit(cache=True, nogil=True)
def _claim(
    positions: Ints,
    reaching: Ints,
    radii: Floats,
    is_clear: Bools,
    old_limits: Floats,
    limits: Floats,
    old_regions: Ints,
    regions: Ints,
) -> None:
    """Hand each point's region on by one link, to the points in doubt that are within its limit."""
    for point in reaching:
        for rank in range(1, positions.shape[1]):
            other = np.uint32(positions[point, rank])
            if not is_clear[other] and max(radii[other], limits[other]) < old_limits[point]:
                limits[other], regions[other] = old_limits[point], old_regions[point]
