"""The default clusterer's view of the data, which is found once and serves every cover.

The neighbour graph is cut at its necks. A deep neck, or a gap, parts two pieces, which never share
an edge. A shallow one parts two strands of a piece, which are drawn side by side and tied together.
"""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Bools, Floats, Ints, packed, sums_by
from ..progress import report
from . import constants
from .communities import renumbered
from .gaps import find_islands, find_outliers
from .holes import without_chance_holes
from .links import Links, components, members, quotient, shares_between, sources, within
from .necks import find_pieces, find_strands
from .noise import find_background
from .survey import Survey


@dataclass(frozen=True)
class Skeleton:
    """A cell is about a neighbourhood of points, small enough to count as convex."""

    cells: Ints  # of each point; -1 for an outlier
    is_core: Bools  # any other point is noise, which joins the nearest cell but shapes nothing
    touching: Links  # between cells
    near: Links  # the same, and on a sheet those that touch the same cell
    strands: Ints  # of each cell
    leanings: csr_array  # points × strands: the share of its links that go to each other strand
    _links: Links
    _unit_of_point: Ints

    @cached_property
    def members(self) -> tuple[Ints, Ints]:
        return members(self.cells)

    def neighbour_graph(self) -> tuple[Ints, Ints]:
        """The core points, one for each clump of near copies, and their links by place in those."""
        core = np.flatnonzero(self.is_core)
        units, firsts = np.unique(self._unit_of_point[core], return_index=True)
        pairs = np.column_stack([sources(self._links), self._links.targets])
        return core[firsts], np.searchsorted(units, pairs[np.isin(pairs[:, 0], units)])


def find_skeleton(survey: Survey, separation: float) -> Skeleton:
    leniency = 1 / max(separation, 1e-9)
    is_outlier = find_outliers(survey, leniency)
    cells = _divided(survey.cells, is_outlier * (1 + np.arange(len(is_outlier))))
    islands, bridges = find_islands(survey, cells, is_outlier, leniency)
    pieces = find_pieces(survey, within(survey.links, islands), cells, separation)

    report("Clustering", 0.5)
    is_core = ~find_background(survey, pieces, leniency)
    links = within(survey.links, np.where(is_core, pieces, -1))
    touching = quotient(links, cells)
    is_core &= ~_is_speck(touching, sums_by(cells, survey.n_rows * is_core))[cells]

    communities = renumbered(np.where(is_core, _divided(survey.communities, pieces), -1))
    old_cells, cells = cells, renumbered(np.where(is_core, cells, -1))
    sample = np.empty(cells.max() + 1, np.int32)  # a core point of each cell
    sample[cells[is_core]] = np.flatnonzero(is_core)
    renamed = np.full(len(touching.starts) - 1, -1, np.int32)
    renamed[old_cells[sample]] = cells[sample]
    touching = quotient(touching, renamed)

    def strands_of_points() -> Ints:
        if separation <= 1 and survey.dimensions.max() < constants.SHEET_DIMENSION:
            # The pieces of each set show all the shape of a curve or a sheet.
            return np.append(components(touching), -1)[cells]
        between = quotient(touching, communities[sample])
        return find_strands(survey, links, communities, between, separation)

    bridged = cells[bridges[is_core[bridges].all(axis=1)]]
    with ThreadPoolExecutor(1) as pool:
        closing = pool.submit(without_chance_holes, touching, bridged, survey.dimensions[sample])
        strands = strands_of_points()
    has_strands = len(quotient(touching, strands[sample]).targets) > 0
    units = survey.lists.unit_of_point
    return Skeleton(
        np.append(_with_riders(cells, survey.positions, ~is_outlier), np.int32(-1))[units],
        np.append(is_core, False)[units],
        *closing.result(),
        strands[sample],
        shares_between(links, strands)[units] if has_strands else csr_array((len(units), 1)),
        links,
        units,
    )


def _is_speck(touching: Links, n_rows: Floats) -> Bools:
    """Whether each cell is in a component that has too few rows to be a piece of the graph."""
    parts = components(touching)
    is_speck: Bools = sums_by(parts, n_rows) < min(constants.FEWEST_ROWS, n_rows.sum() / 10)
    return is_speck[parts]


def _divided(labels: Ints, by: Ints) -> Ints:
    """One label for each pair of values."""
    usual = np.zeros(labels.max() + 1, by.dtype)
    usual[labels] = by
    odd, divided = np.flatnonzero(usual[labels] != by), labels.copy()
    divided[odd] = len(usual) + np.unique(packed(labels[odd], by[odd]), return_inverse=True)[1]
    return divided


def _with_riders(cells: Ints, positions: Ints, may_ride: Bools) -> Ints:
    """Each point that has no cell takes that of the nearest neighbour that has one."""
    cells, waiting = cells.copy(), np.flatnonzero((cells < 0) & may_ride)
    while (has_host := (offered := cells[positions[waiting]]) >= 0).any():
        cells[waiting] = offered[np.arange(len(waiting)), has_host.argmax(axis=1)]
        waiting = waiting[cells[waiting] < 0]
    return cells
