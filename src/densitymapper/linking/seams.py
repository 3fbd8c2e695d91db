"""Merge basins across the seams that hold, and cut the links of the seams that are left.

A seam is the links between two groups, and the points at their ends. It is weak in two cases:

- **Loose.** Through unbroken data, a point on a seam sends about a fifth of its links across.
  Where two clusters only brush, it sends far fewer.
- **A waist.** It runs through the sparsest tenth of both groups, and is far narrower than both
  are a few links away, as where the tails of two bells meet.

Neither counts if one side stays thin, so arms, bridges and chance gaps in curves hold.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from ..arrays import Bools, Floats, Ints, offsets
from .links import Links
from .survey import Survey

_LOOSE = 0.72  # of the crossing links that unbroken data would have
_FRINGE = 0.1
_WAIST = 0.3  # of the narrower side's width
_THIN = 1.6  # times k points at each link's distance from the seam; a curve has about k / 2
_HOPS = 4
_LEAKY = 0.15  # a group with this share of its links in one seam is not a cluster of its own


class Seams(NamedTuple):
    groups: Ints  # (seams, 2), smaller first
    links: Ints  # how many cross
    starts: Ints  # side j of seam i has points[starts[2i + j]:starts[2i + j + 1]]
    points: Ints
    saddles: Floats  # the spacing at the densest crossing


def cut_seams(
    links: Links, survey: Survey, basins: Ints, crossings: tuple[Ints, Ints], separation: float
) -> Links:
    sources, places = crossings
    targets = links.targets[places]
    basin_sizes, basins_by_spacing = np.bincount(basins), basins[survey.by_spacing]
    group_of, seen = np.arange(len(basin_sizes)), np.zeros(len(basins), bool)
    # On a surface, uneven sampling alone makes seams loose; and there the density can be seen.
    loose = (
        min(_LOOSE, 0.2 * (survey.dimension - 1)) * np.sqrt(separation) * (0.5 + 0.18 * survey.k)
    )
    while len(sources):
        group_of, sizes = _numbered_by_size(group_of, basin_sizes)
        seams = _find_seams(
            group_of[basins[sources]], group_of[basins[targets]], sources, targets, survey.spacing
        )
        fringe = np.empty(len(sizes), np.int64)
        _rank_from_end(
            basins_by_spacing, group_of, np.ceil(_FRINGE * sizes).astype(np.int64), fringe
        )
        may_cut = seams.links < _LEAKY * separation * survey.k * sizes[seams.groups[:, 0]]
        is_loose = may_cut & (seams.links < loose * np.diff(seams.starts[::2]))
        is_fringe = may_cut & (
            seams.saddles > survey.spacing[survey.by_spacing[fringe]][seams.groups].max(axis=1)
        )

        partner = np.full(len(sizes), -1)
        _choose_partners(
            np.argsort(-seams.links, kind="stable"), seams.groups, seams.starts, seams.points, is_loose, is_fringe,
            links.starts, links.targets, basins, group_of, sizes, survey.k, _WAIST * separation,
            seen, np.empty(len(basins), np.int32), partner,
        )  # fmt: skip
        if partner.max() < 0:
            break
        # A group joins only a larger one, so a small group between two cannot join both.
        partner = np.maximum(partner, np.arange(len(sizes)))
        while (partner[partner] != partner).any():
            partner = partner[partner]
        group_of = partner[group_of]
        apart = np.flatnonzero(group_of[basins[sources]] != group_of[basins[targets]])
        sources, targets, places = sources[apart], targets[apart], places[apart]
    return links.without(sources, places)


def _numbered_by_size(group_of: Ints, basin_sizes: Ints) -> tuple[Ints, Ints]:
    sizes = np.bincount(group_of, basin_sizes).astype(np.int64)
    order = np.argsort(sizes, kind="stable")[np.count_nonzero(sizes == 0) :]
    number = np.empty(len(sizes), np.int64)
    number[order] = np.arange(len(order))
    return number[group_of], sizes[order]


def _find_seams(ours: Ints, theirs: Ints, sources: Ints, targets: Ints, spacing: Floats) -> Seams:
    pairs, seam = np.unique(
        np.minimum(ours, theirs) << 32 | np.maximum(ours, theirs), return_inverse=True
    )
    saddles = np.full(len(pairs), np.inf, np.float32)
    np.minimum.at(saddles, seam, np.maximum(spacing[sources], spacing[targets]))
    side = 2 * seam + (ours > theirs)
    ends = np.sort(np.r_[side << 32 | sources, (side ^ 1) << 32 | targets])
    ends = ends[np.diff(ends, prepend=-1) > 0]
    groups = np.column_stack([pairs >> 32, pairs & 0xFFFFFFFF])
    return Seams(
        groups, np.bincount(seam), offsets(np.bincount(ends >> 32)), ends.astype(np.int32), saddles
    )


@njit(cache=True, nogil=True)
def _rank_from_end(basins: Ints, group_of: Ints, counts: Ints, places: Ints) -> None:
    """For each group, the place in `basins` of its counts[group]-th point from the end."""
    waiting = len(counts)
    for place in range(len(basins) - 1, -1, -1):
        group = group_of[basins[place]]
        counts[group] -= 1
        if counts[group] == 0:
            places[group] = place
            waiting -= 1
            if not waiting:
                break


@njit(cache=True, nogil=True)
def _choose_partners(
    order: Ints,
    groups: Ints,
    side_starts: Ints,
    points: Ints,
    is_loose: Bools,
    is_fringe: Bools,
    starts: Ints,
    targets: Ints,
    basins: Ints,
    group_of: Ints,
    sizes: Ints,
    k: int,
    waist: float,
    seen: Bools,
    queue: Ints,
    partner: Ints,
) -> None:
    """Give each group its partner across the first seam in `order` that holds."""
    for seam in order:
        if partner[groups[seam, 0]] >= 0 and partner[groups[seam, 1]] >= 0:
            continue
        width = (side_starts[2 * seam + 2] - side_starts[2 * seam]) / 2
        as_loose, as_waist = is_loose[seam], is_fringe[seam]
        for side in range(2):
            if not (as_loose or as_waist):
                break
            group, tail = groups[seam, side], 0
            for at in range(side_starts[2 * seam + side], side_starts[2 * seam + side + 1]):
                queue[tail], seen[points[at]] = points[at], True
                tail += 1
            # Walk away from the seam for about its own width, so that more rows change nothing.
            head, widest = 0, tail
            for _ in range(int(_HOPS + width / k)):
                for at in range(head, tail):
                    head += 1
                    for link in range(starts[queue[at]], starts[queue[at] + 1]):
                        other = targets[link]
                        if not seen[other] and group_of[basins[other]] == group:
                            queue[tail], seen[other] = other, True
                            tail += 1
                widest = max(widest, tail - head)
            for at in range(tail):
                seen[queue[at]] = False
            is_compact = 2 * tail >= sizes[group]
            is_thick = is_compact or widest >= _THIN * k
            # A short seam can be loose by chance, unless it is all that holds a small cluster.
            as_loose &= is_thick and (side == 1 or is_compact or width >= k)
            as_waist &= is_thick and width < waist * widest
        if not (as_loose or as_waist):
            for side in range(2):
                if partner[groups[seam, side]] < 0:
                    partner[groups[seam, side]] = groups[seam, 1 - side]
