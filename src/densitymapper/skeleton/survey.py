"""What the default clusterer measures before it decides anything."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats, Ints, sums_by
from ..neighbours.dimension import inverse_dimensions
from ..neighbours.geometry import Geometry
from ..neighbours.grain import Lists
from . import constants
from .communities import find_cells, find_communities, fine_resolution
from .links import Links, members, shared_neighbour_links
from .valleys import Sample, draw_sample

_FLAT = 0.1  # of the data's length: data that is thinner than this lies in a plane
# k times the squared ratio of the first and the k-th distance. A random sheet has ln 2.
_MESH, _EVEN_MESH = 1.0, 2.0
_CELLS_PER_POINT = 0.3  # the resolution that makes an even mesh's cells a few points each


@dataclass(frozen=True)
class Survey:
    """Its points are the units of the neighbour lists, so near copies count once."""

    lists: Lists
    n_rows: Ints  # that each point stands for
    links: Links
    cells: Ints
    communities: Ints
    dimensions: Floats  # the intrinsic dimension of each point's community
    directions: Floats  # how many directions that community spreads in
    sample: Sample
    is_flat: bool  # whether the features lie in a plane
    is_mesh: bool  # whether they are a curved surface, with more evenly spaced points than a sample

    @property
    def positions(self) -> Ints:
        return self.lists.positions

    @property
    def distances(self) -> Floats:
        return self.lists.distances

    @cached_property
    def radii(self) -> Floats:
        return np.maximum(self.distances[:, -1], np.float32(1e-30))


def take_survey(lists: Lists, point_of_row: Ints, geometry: Geometry, n_neighbors: int) -> Survey:
    n, sample = len(lists.positions), draw_sample(geometry, lists.space)
    inverses = np.ones(n) if lists.is_even_curve else inverse_dimensions(lists.distances)
    is_thin = bool(inverses.mean() * constants.SHEET > 1)
    features = sample.coordinates[:, : sample.coordinates.shape[1] - lists.space.lens.shape[1]]
    spreads = np.linalg.svd(features - features.mean(axis=0), compute_uv=False)
    is_flat = bool(spreads[2:].sum() <= _FLAT * spreads[:1].sum())
    evenness = _evenness(lists.distances[:: sample.step]) if is_thin and not is_flat else 0.0
    if is_thin:
        # What holds a sample together grows as the log of its size, and more would leap real gaps.
        lists = lists.shortened(max(round(n_neighbors * constants.LINKS_PER_LOG * np.log(n)), 2))
    links = shared_neighbour_links(lists.positions)
    resolution = max(constants.CELL_POINTS / n, 2, _CELLS_PER_POINT * n * (evenness > _EVEN_MESH))
    cells = find_cells(links, resolution, is_thin)
    communities = find_communities(links, cells, fine_resolution(n))
    dimensions = np.bincount(communities) / sums_by(communities, inverses).clip(1e-9)
    return Survey(
        lists,
        np.bincount(lists.unit_of_point[point_of_row] + 1, minlength=n + 1)[1:],
        links,
        cells,
        communities,
        dimensions.clip(1, 100)[communities],
        _directions(sample, communities)[communities],
        sample,
        is_flat,
        evenness > _MESH,
    )


def _evenness(distances: Floats) -> float:
    k = distances.shape[1] - 1
    return float(k * np.median(distances[:, min(k, 1)] / distances[:, k].clip(1e-30)) ** 2)


def _directions(sample: Sample, communities: Ints) -> Floats:
    """The participation ratio of each community's variances."""
    starts, order = members(communities[:: sample.step])
    ratios = np.ones(communities.max() + 1)
    for label in np.flatnonzero(np.diff(starts) > 2):
        points = sample.coordinates[order[starts[label] : starts[label + 1]]]
        points -= points.mean(axis=0)
        scatter = points.T @ points
        ratios[label] = scatter.trace() ** 2 / max(np.vdot(scatter, scatter), 1e-300)
    return ratios
