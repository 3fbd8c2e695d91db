"""Gaps that the neighbour lists leap, and mere steps that they fail to cross.

A gap is real when it is much longer than any step inside either side, as in Felzenszwalb and
Huttenlocher's segmentation (2004).
"""

import numpy as np
from numba import njit

from ..arrays import Bools, Floats, Ints
from ..forest import root
from ..neighbours.grain import longer_lists
from . import constants
from .links import components, quotient
from .survey import Survey

_SAMPLE = 500
_EDGE = 0.7  # the share of mutual neighbours under which a point may face a gap
_HAIRLINE = 0.01  # of the data's spread


def find_isolation(survey: Survey) -> Floats:
    """How far each point's nearest neighbour is, beside that one's radius and nearly any other."""
    radii, nearest = survey.radii, min(1, survey.positions.shape[1] - 1)
    usual = np.maximum(radii[survey.positions[:, nearest]], np.quantile(radii, 0.9))
    isolation: Floats = survey.distances[:, nearest] / usual
    return isolation


def part_at_gaps(survey: Survey, cells: Ints, is_outlier: Bools) -> tuple[Ints, Ints]:
    """Each point's component, by single linkage that stops at gaps, and pairs of points to link."""
    positions, distances = survey.positions, survey.distances
    # A cell's own longest step is taken to be the longest way to a second neighbour.
    longest = np.zeros(cells.max() + 1, np.float32)
    np.maximum.at(longest, cells, distances[:, min(2, distances.shape[1] - 1)].copy())
    parent, linked = np.arange(len(longest), dtype=np.int32), np.where(is_outlier, -1, cells)
    ends, lengths = np.empty((positions.size, 2), np.int32), np.empty(positions.size, np.float32)
    count = _crossings(positions, distances, linked, longest, parent, ends, lengths)

    def link(ends: Ints, lengths: Floats, factor: float = constants.GAP) -> Ints:
        order, is_taken = np.argsort(lengths, kind="stable"), np.zeros(len(lengths), bool)
        _link(cells[ends[order]], lengths[order], factor, longest, parent, is_taken)
        return ends[order[is_taken]]

    link(ends[:count], lengths[:count])
    parts = parent[cells]
    if survey.lists.is_even_curve:
        return parts, ends[:0]
    is_ring = _in_rings(survey, parts) & ~is_outlier
    far, far_lengths = _past_the_lists(survey, is_outlier, is_ring)
    # A chance gap in a curve may be what keeps a loop open, so every one is bridged.
    is_step = far_lengths <= np.maximum(constants.GAP * longest[parts[far]].max(axis=1), _HAIRLINE)
    on_curves = far[is_step & (survey.dimensions[far] < constants.CURVE).all(axis=1)]
    ends, lengths = np.vstack([ends[:count], far]), np.r_[lengths[:count], far_lengths]
    is_mesh = is_ring[ends].any(axis=1) & (lengths < constants.WIDEST_BRIDGE)
    is_mesh &= parts[ends[:, 0]] != parts[ends[:, 1]]
    link(ends[is_mesh], lengths[is_mesh], np.inf)
    # Elsewhere one bridge joins two components, and so closes no loop.
    return parts, np.vstack([on_curves, ends[is_mesh], link(ends, lengths)])


def _in_rings(survey: Survey, parts: Ints) -> Bools:
    """Many short curves are the rings of a mesh or a scan, and not so many things."""
    sizes, k = np.bincount(parts), survey.distances.shape[1] - 1
    near, far = survey.distances[:, min(k, 4) // 2], survey.distances[:, min(k, 4)]
    is_ring = (sizes < constants.SHORT * k) & (2 * np.bincount(parts, far > 1.8 * near) > sizes)
    in_rings: Bools = is_ring[parts] & (is_ring.sum() >= constants.FEW)
    return in_rings


def _past_the_lists(survey: Survey, is_outlier: Bools, is_ring: Bools) -> tuple[Ints, Floats]:
    """Pairs of points that face each other across a narrow gap, and their distances."""
    radii, k = survey.radii, survey.positions.shape[1] - 1
    linked = components(quotient(survey.links, survey.cells))[survey.cells]
    is_curve = survey.dimensions < constants.CURVE
    may_face = survey.dimensions < constants.CLOUD if linked.any() else is_curve
    # In small data a neighbourhood is as wide as a real gap.
    is_large = np.bincount(linked)[linked] > constants.SHORT * k
    points = np.flatnonzero(may_face & is_large & ~is_outlier)
    mutual = survey.distances[points, 1:] <= radii[survey.positions[points, 1:]]
    is_edge = mutual.sum(axis=1) <= _EDGE * k
    is_edge[:: 1 + len(points) // _SAMPLE] = True  # a mesh's edge is as mutual as the rest of it
    edge = np.union1d(points[is_edge], np.flatnonzero(is_ring))
    if not len(edge):
        return np.empty((0, 2), np.int32), np.empty(0, np.float32)
    near, lengths = longer_lists(survey.lists, edge, 4 * k)
    near, lengths = near[:, k + 1 :], lengths[:, k + 1 :]
    is_open = (is_curve | is_ring)[edge, None] | (linked[near] != linked[edge, None])
    reach = constants.FAR * np.minimum(radii[edge, None], radii[near])
    # A long curve's widest chance gap can be several neighbourhoods, but it is still a hairline.
    reach = reach.clip(_HAIRLINE * is_curve[edge, None], constants.WIDEST_BRIDGE)
    sources, ranks = np.nonzero(is_open & (lengths <= reach) & ~is_outlier[near])
    return np.column_stack([edge[sources], near[sources, ranks]]), lengths[sources, ranks]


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
                        ends[count, 0], ends[count, 1], lengths[count] = (
                            point,
                            positions[point, slot],
                            length,
                        )
                        count += 1
    for cell in range(len(parent)):
        longest[root(parent, cell)] = max(longest[root(parent, cell)], longest[cell])
    return count


@njit(cache=True, nogil=True)
def _link(
    ends: Ints, lengths: Floats, factor: float, longest: Floats, parent: Ints, is_taken: Bools
) -> None:
    # A gap that two parts refuse may prove to be a mere step once either has grown.
    has_grown = True
    while has_grown:
        has_grown = False
        for at in range(len(ends)):
            first, second = root(parent, ends[at, 0]), root(parent, ends[at, 1])
            step = max(longest[first], longest[second])
            if first != second and lengths[at] <= factor * step:
                parent[second], longest[first], has_grown = first, max(step, lengths[at]), True
                is_taken[at] = True
    for cell in range(len(parent)):
        parent[cell] = root(parent, cell)
