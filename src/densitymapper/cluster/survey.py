"""What the default clusterer knows of the data before it decides anything."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats, Ints
from ..neighbours.dimension import inverse_dimensions
from ..neighbours.grain import Lists
from . import constants
from .communities import find_cells, find_communities
from .links import Links, components, shared_neighbour_links


@dataclass(frozen=True)
class Survey:
    """Its points are the units of the neighbour lists, so near copies count once."""

    lists: Lists
    n_rows: Ints  # that each point stands for
    lens: Floats
    links: Links
    cells: Ints
    communities: Ints
    dimensions: Floats  # the intrinsic dimension of each point's community
    contacts: Floats  # how many communities that one touches
    patches: Ints  # the components of the links

    @property
    def positions(self) -> Ints:
        return self.lists.positions

    @property
    def distances(self) -> Floats:
        return self.lists.distances

    @cached_property
    def radii(self) -> Floats:
        return np.maximum(self.distances[:, -1], np.float32(1e-30))


def take_survey(lists: Lists, point_of_row: Ints, lens: Floats, n_neighbors: int) -> Survey:
    n, units = len(lists.positions), lists.unit_of_point
    # What holds a sample together grows as the log of its size, and more would leap real gaps.
    width = 1 + max(round(n_neighbors * constants.LINKS_PER_LOG * np.log(n)), 2)
    lists = lists._replace(
        positions=np.ascontiguousarray(lists.positions[:, :width]),
        distances=np.ascontiguousarray(lists.distances[:, :width]),
    )
    links = shared_neighbour_links(lists.positions)
    inverses = inverse_dimensions(lists.distances)
    cells = find_cells(links, bool(inverses.mean() * constants.SHEET_DIMENSION > 1))
    communities, between = find_communities(links, cells)
    growths = np.bincount(communities, inverses)
    dimensions = np.bincount(communities) / growths.clip(1e-9)
    counts = np.diff(between.starts)
    lens_of_unit = np.zeros((n + 1, lens.shape[1]))
    lens_of_unit[units] = lens
    return Survey(
        lists,
        np.bincount(units[point_of_row] + 1, minlength=n + 1)[1:],
        lens_of_unit[:n],
        links,
        cells,
        communities,
        dimensions.clip(1, 100)[communities] + lists.n_stepped,
        # As many as it would touch if there were no shortage of communities.
        (counts / (1 - counts / len(counts)))[communities],
        components(between)[communities],
    )
