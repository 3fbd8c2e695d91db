"""What the default clusterer knows of the data before it decides anything."""

from dataclasses import dataclass

import numpy as np
from numba import njit

from ..arrays import Floats, Ints
from ..neighbours.grain import Lists
from . import constants
from .communities import find_communities
from .links import Links, shared_neighbour_links


@dataclass(frozen=True)
class Survey:
    """Its points are the units of the neighbour lists, so near copies count once."""

    positions: Ints
    distances: Floats
    unit_of_point: Ints
    n_rows: Ints  # that each point stands for
    lens: Floats
    links: Links
    cells: Ints
    communities: Ints
    dimensions: Floats  # the intrinsic dimension of each point's community

    @property
    def radii(self) -> Floats:
        return np.maximum(self.distances[:, -1], np.float32(1e-30))


def take_survey(lists: Lists, point_of_row: Ints, lens: Floats) -> Survey:
    positions, distances, units = lists
    n, k = len(positions), positions.shape[1] - 1
    # What holds a sample together grows as the log of its size, and more would leap real gaps.
    width = 1 + min(k, max(round(k * constants.LINKS_PER_LOG * np.log(n)), 2))
    positions = np.ascontiguousarray(positions[:, :width])
    distances = np.ascontiguousarray(distances[:, :width])
    links = shared_neighbour_links(positions)
    cells, communities = find_communities(links)
    growths = np.bincount(communities, _growths(distances, np.empty(n)))
    dimensions = np.bincount(communities) / growths.clip(1e-9)
    lens_of_unit = np.zeros((n + 1, lens.shape[1]))
    lens_of_unit[units] = lens
    return Survey(
        positions,
        distances,
        units,
        np.bincount(units[point_of_row] + 1, minlength=n + 1)[1:],
        lens_of_unit[:n],
        links,
        cells,
        communities,
        dimensions.clip(1, 100)[communities],
    )


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _growths(distances: Floats, growths: Floats) -> Floats:
    """The inverse of Levina and Bickel's estimate of the dimension (2004), at each point."""
    k = distances.shape[1] - 1
    for point in range(len(distances)):
        total, product = 0.0, 1.0
        for rank in range(1, k):
            product *= min((distances[point, k] + 1e-30) / (distances[point, rank] + 1e-30), 100.0)
            if product > 1e100:
                total, product = total + np.log(product), 1.0
        growths[point] = (total + np.log(product)) / max(k - 1, 1)
    return growths
