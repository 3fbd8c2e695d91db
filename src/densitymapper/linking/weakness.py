"""Which seams hold. A seam is weak in two cases.

- It is **loose**. Through unbroken data, a point on a seam sends about a fifth of its links
  across. Where two clusters only brush, it sends far fewer.
- It is a **waist**. It runs through the sparsest tenth of both groups, and is far narrower than
  both are a few links away, as where the tails of two bells meet.

Neither counts if one side stays thin, so arms, bridges and chance gaps in curves hold.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from ..arrays import Bools, Ints
from .links import Links
from .seams import Seams
from .survey import Survey

_LOOSE = 0.72  # of the crossing links that unbroken data would have
_FRINGE = 0.1
_WAIST = 0.3  # of the narrower side's width
_THIN = 1.6  # times k points at each link's distance from the seam; a curve has about k / 2
_HOPS = 4
_SMALL = 3  # times k points: too few to tell a short arm from a cluster
_LEAKY = 0.15  # a group with this share of its links in one seam is not a cluster of its own


class Groups(NamedTuple):
    """Numbered by size, smallest first."""

    basins: Ints  # of each point
    of_basin: Ints
    sizes: Ints


def best_partners(
    seams: Seams,
    groups: Groups,
    basins_by_spacing: Ints,
    links: Links,
    survey: Survey,
    separation: float,
) -> Ints:
    """For each group, the one across its strongest seam that holds; -1 if none holds."""
    unbroken = (0.5 + 0.18 * survey.k) * np.diff(seams.starts[::2])
    # On a surface, uneven sampling alone makes seams loose; and there, waists can be seen.
    loose = min(_LOOSE, 0.2 * (survey.dimension - 1)) * np.sqrt(separation)
    places = np.empty(len(groups.sizes), np.int64)
    counts = np.ceil(_FRINGE * groups.sizes).astype(np.int64)
    _rank_from_end(basins_by_spacing, groups.of_basin, counts, places)
    fringe = survey.spacing[survey.by_spacing[places]]

    saddles = survey.spacing[seams.saddles].max(axis=1)
    may_cut = seams.links < _LEAKY * separation * survey.k * groups.sizes[seams.groups[:, 0]]
    is_loose = may_cut & (seams.links < loose * unbroken)
    is_fringe = may_cut & (saddles > fringe[seams.groups].max(axis=1))
    order = np.argsort(-seams.links, kind="stable")
    seen, queue = np.zeros(len(groups.basins), bool), np.empty(len(groups.basins), np.int32)
    partner, waist = np.full(len(groups.sizes), -1), _WAIST * separation
    _choose(seams, order, is_loose, is_fringe, groups, links, survey.k, waist, seen, queue, partner)
    return partner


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
def _choose(
    seams: Seams,
    order: Ints,
    is_loose: Bools,
    is_fringe: Bools,
    groups: Groups,
    links: Links,
    k: int,
    waist: float,
    seen: Bools,
    queue: Ints,
    partner: Ints,
) -> None:
    for seam in order:
        if partner[seams.groups[seam, 0]] >= 0 and partner[seams.groups[seam, 1]] >= 0:
            continue
        width = (seams.starts[2 * seam + 2] - seams.starts[2 * seam]) / 2
        as_loose, as_waist = is_loose[seam], is_fringe[seam]
        for side in range(2):
            if not (as_loose or as_waist):
                break
            group = seams.groups[seam, side]
            edge = seams.points[seams.starts[2 * seam + side] : seams.starts[2 * seam + side + 1]]
            # Walking for about the seam's own width gives the same answer with more rows.
            hops = int(_HOPS + width / k)
            widest, reached = _walk(edge, hops, group, groups, links, seen, queue)
            is_compact = 2 * reached >= groups.sizes[group]
            is_thick = is_compact or widest >= _THIN * k
            # A short seam can be loose by chance, unless it is all that holds a small cluster.
            as_loose &= is_thick and (side == 1 or is_compact or width >= k)
            as_waist &= width < waist * widest
            if as_waist and not (is_compact and groups.sizes[group] <= _SMALL * k):
                # Two bridges can make one seam, each with a different side thin.
                saddle = seams.saddles[seam, side : side + 1]
                as_waist = _walk(saddle, hops, group, groups, links, seen, queue)[0] >= _THIN * k
        if not (as_loose or as_waist):
            for side in range(2):
                if partner[seams.groups[seam, side]] < 0:
                    partner[seams.groups[seam, side]] = seams.groups[seam, 1 - side]


@njit(cache=True, nogil=True)
def _walk(
    edge: Ints, hops: int, group: int, groups: Groups, links: Links, seen: Bools, queue: Ints
) -> tuple[int, int]:
    """From `edge` into its group: the most points at one link's distance, and how many in all."""
    head, tail, widest = 0, len(edge), len(edge)
    for at in range(tail):
        queue[at], seen[edge[at]] = edge[at], True
    for _ in range(hops):
        for at in range(head, tail):
            head += 1
            for link in range(links.starts[queue[at]], links.starts[queue[at] + 1]):
                other = links.targets[link]
                if not seen[other] and groups.of_basin[groups.basins[other]] == group:
                    queue[tail], seen[other] = other, True
                    tail += 1
        widest = max(widest, tail - head)
    for at in range(tail):
        seen[queue[at]] = False
    return widest, tail
