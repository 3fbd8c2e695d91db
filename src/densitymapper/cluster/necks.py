"""Where to cut the neighbour graph: at its necks.

The cut between two groups is a neck if it is much lighter than the cuts that run parallel to it, a
few links back, through each of them. The comparison has no units. An arm or a bridge has no neck,
however thin it is, since the cut through it is as light as the one at its end.
"""

import numpy as np

from ..arrays import Floats, Ints
from . import constants
from .communities import find_communities, renumbered
from .groups import Groups
from .links import Links, weighted_by_ends
from .survey import Survey

_COOLING = 0.9


def find_pieces(survey: Survey, links: Links, cells: Ints, separation: float) -> Ints:
    """Part the points at deep necks. Links weigh their density, so that a valley is a neck too."""
    radii = survey.radii
    densities = (np.median(radii[:: 1 + len(radii) // 1000]) / radii).clip(1e-6, 1e6) ** 2
    links = weighted_by_ends(links, densities)
    # Under these weights, sparse cells join the denser ones uphill, so borders follow the valleys.
    groups = Groups(
        links, *find_communities(links, renumbered(cells)), [1 / survey.dimensions, survey.contacts]
    )

    def is_neck(small: int, large: int) -> bool:
        inverse_dimension, contacts = groups.means(small, large)
        dimension = 1 / inverse_dimension
        # A curve, which has two contacts, has deep necks by chance. So has a fork in many columns.
        ratio = constants.TEAR * min(
            dimension - 1, contacts / 2 - 1, 1, (constants.LOW_DIMENSION / dimension) ** 1.4
        )
        cut = groups.cut(small, large)
        # A narrow place that is as dense as both sides is only a waist.
        valley = constants.VALLEY ** (2 / max(dimension, 2))
        return groups.is_neck(small, large, cut, separation * ratio, constants.TEAR_SLACK, valley)

    # Dense parts first, so that each is whole by the time that a sparse one could join two.
    groups.merge(is_neck, groups.cut)
    return groups.labels()


def find_strands(
    survey: Survey, links: Links, communities: Ints, between: Links, separation: float
) -> Ints:
    """Part the points at every neck that is deeper than featureless data would show."""
    lens = survey.lens[:, 0] - survey.lens[0, 0]
    values = [1 / survey.dimensions, survey.contacts, lens, lens**2]
    groups = Groups(links, communities, between, values)

    def is_neck(small: int, large: int) -> bool:
        inverse_dimension, touched, _, _ = groups.means(small, large)
        ratio = strictness * _neck_ratio(1 / inverse_dimension, touched)
        cut = groups.cut(small, large)
        # In few dimensions, the pieces of each set already show every fork.
        if survey.lens.shape[1] == 1 and inverse_dimension * constants.SHEET_DIMENSION < 1:
            # A group that carries on from another may be more of a tube, whose cuts are all alike.
            is_tube = cut > constants.TUBE_SHARE * sum(groups.cuts[small].values())
            most = cut * max(ratio / (strictness * constants.TUBE_NECK), 1) if is_tube else cut
            cut = min(_cut_along(groups, small, large, lens), most)
        # In many dimensions any group has many links to a much larger one, which would go on to
        # swallow them all. Only a majority may, as that of one featureless cloud must.
        if 2 * groups.sizes[large] < len(lens):
            power = constants.IMBALANCE * (ratio / strictness) ** 2
            ratio *= (groups.sizes[large] / groups.sizes[small]) ** power
        return groups.is_neck(small, large, cut, ratio, constants.NECK_SLACK)

    strictness = max(separation, 1)
    groups.merge(is_neck, groups.average_linkage)
    # Under a lower ratio alone, strands would vanish all at once, as one group swallows the rest.
    wanted = groups.count**separation if separation < 1 else groups.count
    while groups.count > wanted and any(groups.cuts):
        strictness *= _COOLING
        groups.merge(
            is_neck if strictness > 0.01 else lambda *_: False, groups.average_linkage, wanted
        )
    return groups.labels()


def _neck_ratio(dimension: float, contacts: float) -> float:
    """Chance cuts are light on a curve, and about as heavy as any other in many dimensions.

    Noise in many columns gives a curve or a sheet a high dimension, but not many contacts.
    """
    by_contacts = constants.NECK_PER_CONTACT * (contacts + constants.FREE_CONTACTS)
    return min(constants.NECK_PER_DIMENSION * (dimension - 1), by_contacts, 1)


def _cut_along(groups: Groups, small: int, large: int, lens: Floats) -> float:
    """The cut, as it weighs where the two groups lie side by side along the lens.

    The arms of a fork meet at one end of that stretch only, and must not be merged through it.
    """
    low, high = -np.inf, np.inf
    for _, _, mean, mean_square in (groups.means(small), groups.means(large)):
        half = (3 * max(mean_square - mean**2, 0)) ** 0.5  # of an even spread with this variance
        low, high = max(low, mean - half), min(high, mean + half)
    lower, middle, upper = (
        groups.cut_between(small, large, lens, *(low + (high - low) * end for end in part))
        for part in ((0, 0.5), (0.25, 0.75), (0.5, 1))
    )
    return min(middle, constants.LOPSIDED * min(lower, upper))
