"""Gaps that the neighbour lists leap, because one side has too few points to fill them.

A gap is real when it is much longer than any step inside either side, as in Felzenszwalb and
Huttenlocher's segmentation (2004).
"""

import numpy as np
from numba import njit

from ..arrays import Bools, Floats, Ints
from ..forest import root
from ..neighbours.grain import longer_lists
from . import constants
from .survey import Survey

_EDGE = 0.7  # the share of mutual neighbours under which a point may face a gap
_SAMPLE = 500
_LARGE = 10  # neighbourhoods
_FINE = 0.3  # of the data's spread: a wider gap is no accident of sampling
_HAIRLINE = 0.01
_STRIPES = 5  # islands


def find_outliers(survey: Survey, leniency: float) -> Bools:
    """Points whose nearest neighbour is far beyond its own neighbourhood, and nearly any other."""
    radii, nearest = survey.radii, min(1, survey.positions.shape[1] - 1)
    usual = np.maximum(radii[survey.positions[:, nearest]], np.quantile(radii, 0.9))
    is_outlier: Bools = survey.distances[:, nearest] > (1 + constants.OUTLIER * leniency) * usual
    return is_outlier


def find_islands(
    survey: Survey, cells: Ints, is_outlier: Bools, leniency: float
) -> tuple[Ints, Ints]:
    """Each point's island, by single linkage that stops at gaps, and the bridges between some."""
    positions, distances, factor = survey.positions, survey.distances, 1 + constants.GAP * leniency
    # A cell's own longest step is taken to be the longest way to a second neighbour.
    longest = np.zeros(cells.max() + 1, np.float32)
    np.maximum.at(longest, cells, distances[:, min(2, distances.shape[1] - 1)].copy())
    parent, linked = np.arange(len(longest), dtype=np.int32), np.where(is_outlier, -1, cells)
    ends, lengths = np.empty((positions.size, 2), np.int32), np.empty(positions.size, np.float32)
    count = _crossings(positions, distances, linked, longest, parent, ends, lengths)
    order = np.argsort(lengths[:count], kind="stable")
    _link(ends[order], lengths[order], factor, longest, parent)
    # Many curves side by side are the lines of a scan, and not so many things.
    k = min(4, distances.shape[1] - 1)
    is_curve = np.median(distances[:, k] / distances[:, k // 2].clip(1e-30)) > 1.8
    if is_curve and len(np.unique(parent)) >= survey.patches.max() + is_outlier.sum() + _STRIPES:
        _link(
            ends[order],
            lengths[order],
            factor,
            np.maximum(longest, _FINE / factor, out=longest),
            parent,
        )
    return parent[cells], _bridges(survey, factor * longest[parent][cells])


def _bridges(survey: Survey, widest: Floats) -> Ints:
    """Pairs of points across the gaps that are barely wider than the neighbourhoods beside them.

    A long curve has such gaps by chance, and a mesh has them between its rings. Except on a curve,
    they only join what has no links, so that they close no loop. `widest` is the longest step
    that each point's island would take.
    """
    radii, k = survey.radii, survey.positions.shape[1] - 1
    is_curve = survey.dimensions < 1.2
    is_low = survey.dimensions < constants.LOW_DIMENSION
    # In small data a neighbourhood is as wide as a real gap.
    is_large = np.bincount(survey.patches)[survey.patches] > _LARGE * k
    points = np.flatnonzero(is_large & (is_low if survey.patches.any() else is_curve))
    mutual = survey.distances[points, 1:] <= radii[survey.positions[points, 1:]]
    is_edge = mutual.sum(axis=1) <= _EDGE * k
    is_edge[:: 1 + len(points) // _SAMPLE] = True  # a mesh's edge is as mutual as the rest of it
    edge = points[is_edge]
    if not len(edge):
        return np.empty((0, 2), np.int32)
    near, lengths = longer_lists(survey.lists, edge, 4 * k)
    near, lengths = near[:, k + 1 :], lengths[:, k + 1 :]
    is_open = is_curve[edge, None] | (survey.patches[near] != survey.patches[edge, None])
    is_narrow = lengths <= np.maximum(widest[edge, None], widest[near]).clip(max=_FINE)
    # A long curve's widest chance gap can be several neighbourhoods, but it is still a hairline.
    nearby = constants.BRIDGE * np.minimum(radii[edge, None], radii[near])
    is_narrow &= lengths <= np.maximum(nearby, _HAIRLINE * is_curve[edge, None])
    sources, ranks = np.nonzero(is_open & is_narrow)
    return np.column_stack([edge[sources], near[sources, ranks]])


@njit(cache=True, nogil=True)
def _crossings(
    positions: Ints,
    distances: Floats,
    cells: Ints,
    longest: Floats,
    parent: Ints,
    ends: Ints,
    lengths: Floats,
) -> int:
    """List the links between cells, but join at once across those no longer than a step."""
    count = 0
    for at_once in (True, False):
        for point in range(len(positions)):
            if cells[point] < 0:
                continue
            for slot in range(1, positions.shape[1]):
                other, length = cells[np.uint32(positions[point, slot])], distances[point, slot]
                if at_once and length > longest[cells[point]]:
                    break
                if other >= 0 and other != cells[point]:
                    first, second = root(parent, cells[point]), root(parent, other)
                    if first == second:
                        continue
                    if at_once:
                        parent[max(first, second)] = min(first, second)
                    else:
                        ends[count, 0], ends[count, 1], lengths[count] = first, second, length
                        count += 1
    for cell in range(len(parent)):
        longest[root(parent, cell)] = max(longest[root(parent, cell)], longest[cell])
    return count


@njit(cache=True, nogil=True)
def _link(ends: Ints, lengths: Floats, factor: float, longest: Floats, parent: Ints) -> None:
    # A gap that two clumps refuse may prove to be a mere step once either has grown.
    has_grown = True
    while has_grown:
        has_grown = False
        for at in range(len(ends)):
            first, second = root(parent, ends[at, 0]), root(parent, ends[at, 1])
            step = max(longest[first], longest[second])
            if first != second and lengths[at] <= factor * step:
                parent[second], longest[first], has_grown = first, max(step, lengths[at]), True
    for cell in range(len(parent)):
        parent[cell] = root(parent, cell)
