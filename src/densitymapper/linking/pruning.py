"""The neighbour graph, less the links that would join what is apart."""

import numpy as np

from ..stages.neighbours import Neighbours
from .background import find_background
from .basins import find_basins
from .fringe import find_core, link_from_core, without_far_cores
from .gaps import bridge_gaps
from .links import Links
from .merging import cut_weak_seams
from .steps import Steps
from .survey import take_survey


def find_links(neighbours: Neighbours, steps: Steps, separation: float) -> Links:
    n, k = len(neighbours.positions), neighbours.k
    if separation == 0 or k < 2:
        everything = Links(
            np.arange(n + 1) * k, neighbours.positions[:, 1:].ravel(), np.ones(n, bool)
        )
        return everything.plus(steps.pairs)

    survey = take_survey(neighbours)
    is_core = find_core(neighbours, survey, find_background(neighbours, survey), separation)
    links, is_active = link_from_core(neighbours, survey, is_core, separation)
    links = without_far_cores(links, neighbours.is_far)
    links = links.plus(steps.pairs[is_active[steps.pairs].all(axis=1)])
    basins = find_basins(links, survey, is_active)
    crossings = links.across(basins)
    if len(bridges := bridge_gaps(neighbours, survey, links, basins, crossings)):
        links = links.plus(bridges)
        crossings = links.across(basins)
    return cut_weak_seams(links, survey, basins, crossings, separation)
