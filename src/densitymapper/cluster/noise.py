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


def find_background(survey: Survey, pieces: Ints, leniency: float) -> Bools:
    """Within each piece: a sparse cluster that has been parted from a dense one is no noise."""
    radii, n = survey.radii, len(pieces)
    positions = survey.positions
    if pieces.min() < pieces.max():
        positions = _within(positions, pieces, positions.copy())
    # On a curve, chance moves the radii twice as far as on a sheet.
    power = np.maximum(2 / survey.dimensions, 1)
    nearby = radii
    for _ in range(constants.CLIFF_LINKS):
        nearby = _least_listed(positions, nearby, np.empty_like(nearby))
    is_clear: Bools = radii <= (1 + constants.CLIFF * leniency) ** power * nearby
    if is_clear.all():
        return ~is_clear

    # Each point in doubt goes to the region of the sparsest clear point that reaches it.
    limits = np.where(is_clear, (1 + constants.PLATEAU * leniency) ** power * radii, 0)
    regions = np.where(is_clear, _patches(positions, is_clear, np.arange(n)), n)
    reaching = np.flatnonzero(is_clear)
    for _ in range(constants.CLIFF_LINKS + 1):
        before = limits.copy()
        _claim(positions, reaching, radii, is_clear, before, limits, regions.copy(), regions)
        reaching = np.flatnonzero(limits > before)
    is_data: Bools = np.bincount(regions, is_clear) > constants.CLEAR_SHARE * np.bincount(regions)
    # Where most points are beside denser ones, as with heavy tails, that is the data's nature.
    is_data = is_data[regions]
    return ~is_data if is_data.mean() > constants.CLEAR_SHARE else np.zeros(n, bool)


@njit(cache=True, nogil=True)
def _within(positions: Ints, pieces: Ints, kept: Ints) -> Ints:
    """With a point itself in place of each neighbour from another piece."""
    for point in range(len(positions)):
        for rank in range(positions.shape[1]):
            if pieces[positions[point, rank]] != pieces[point]:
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
def _patches(positions: Ints, is_clear: Bools, parent: Ints) -> Ints:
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
