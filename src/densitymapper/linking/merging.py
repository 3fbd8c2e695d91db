"""Merge basins across the seams that hold, and cut the links of the seams that are left."""

import numpy as np

from ..arrays import Ints
from .links import Links
from .seams import find_seams
from .survey import Survey
from .weakness import Groups, best_partners


def cut_weak_seams(
    links: Links, survey: Survey, basins: Ints, crossings: tuple[Ints, Ints], separation: float
) -> Links:
    sources, places = crossings
    ends = np.array([sources, links.targets[places]])
    basin_sizes, basins_by_spacing = np.bincount(basins), basins[survey.by_spacing]
    group_of: Ints = np.arange(len(basin_sizes), dtype=np.int32)
    while True:
        sides = group_of[basins[ends]]
        apart = np.flatnonzero(sides[0] != sides[1])
        if not len(apart):
            return links
        ends, places = ends.take(apart, axis=1), places[apart]
        number, sizes = _by_size(np.bincount(group_of, basin_sizes).astype(np.int64))
        group_of = number[group_of]
        seams = find_seams(ends, number[sides.take(apart, axis=1)], survey.spacing)
        groups = Groups(basins, group_of, sizes)
        partner = best_partners(seams, groups, basins_by_spacing, links, survey, separation)
        if partner.max() < 0:
            return links.without(ends[0], places)
        # A group joins only a larger one, so a small group between two cannot join both.
        partner = np.maximum(partner, np.arange(len(sizes)))
        while (partner[partner] != partner).any():
            partner = partner[partner]
        group_of = partner[group_of].astype(np.int32)


def _by_size(sizes: Ints) -> tuple[Ints, Ints]:
    """New numbers for the groups that are not empty, smallest first, and their sizes."""
    order = np.argsort(sizes, kind="stable")[np.count_nonzero(sizes == 0) :]
    number = np.empty(len(sizes), np.int32)
    number[order] = np.arange(len(order))
    return number, sizes[order]
