"""The neighbour graph, less the links that would join what is apart."""

from math import log

import numpy as np

from ..neighbours.nearest import Neighbours
from .background import find_background
from .basins import find_basins
from .fringe import find_core, link_from_core, without_far_cores
from .gaps import bridge_curves, bridge_pieces
from .links import Links
from .merging import cut_weak_seams
from .steps import Steps
from .survey import CURVE_DIMENSION, take_survey

_MANY = 1000  # points


def _links_for(n_neighbors: int, n_points: int) -> int:
    """How many neighbours to link. What holds a sample together grows as the log of its size."""
    return round(n_neighbors * min(log(4 * n_points, 4 * _MANY), 1))


def find_links(neighbours: Neighbours, steps: Steps, n_neighbors: int, separation: float) -> Links:
    neighbours = neighbours.nearest(max(_links_for(n_neighbors, len(neighbours.positions)), 2))
    n, k = len(neighbours.positions), neighbours.k
    if separation == 0 or k < 2:
        starts, targets = np.arange(n + 1) * k, neighbours.positions[:, 1:].ravel()
        return Links(starts, targets, np.ones(n, bool), np.zeros(n, bool)).plus(steps.pairs)

    survey = take_survey(neighbours)
    is_core = find_core(neighbours, survey, find_background(neighbours, survey), separation)
    links, is_active = link_from_core(neighbours, survey, is_core, separation)
    links = without_far_cores(links, neighbours.is_far)
    links = links.plus(steps.pairs[is_active[steps.pairs].all(axis=1)])
    if survey.dimension < CURVE_DIMENSION:  # thin everywhere, so every seam holds
        return links.plus(bridge_curves(neighbours, survey, links))
    basins = find_basins(links, survey, is_active)
    crossings = links.across(basins)
    if len(bridges := bridge_pieces(neighbours, survey, links, basins, crossings)):
        links = links.plus(bridges)
        crossings = links.across(basins)
    return cut_weak_seams(links, survey, basins, crossings, separation)
