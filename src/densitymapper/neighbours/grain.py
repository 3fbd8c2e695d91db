"""Neighbour lists that see past the way in which the data was recorded.

Rounding lays rows out in stripes, repeated measurements in clumps, and a code for "unknown" moves
some to the end of the lens. Neighbours then stay inside a stripe or a clump, and the data seems to
fall apart. So a clump counts as one point, a rounded feature is dithered, a lens with few values is
searched across its steps, and coded rows are left out. Evenly spaced curves are no stripes.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..forest import component_labels
from .index import build_index
from .nearest import Neighbours, self_first
from .space import Space

_SAMPLE = 1000
_CLUMP_GAP = 4  # times a clump's own width
_WIDE_STEP = 0.5  # of a neighbourhood's radius: few neighbours cross a wider step
_LEVEL_SHARE = 0.5  # of a list: with more at its own value of the lens, too few cross the step
_POINTS_PER_LEVEL = 3  # fewer at a value are not a stripe
_LONGEST_RING = 70  # points; many shorter curves are the rings of a mesh or a scan
_FEWEST_LEVELS = 5  # a feature with fewer is a category, whose values really are apart


class Lists(NamedTuple):
    """The neighbours of units. A unit is a point, or a clump of near copies."""

    positions: Ints  # units × (k + 1): the unit itself, then its neighbours, nearest first
    distances: Floats
    unit_of_point: Ints  # -1 for a point that is left out
    space: Space  # of the units
    is_stepped: bool = False  # whether they cross the steps of the lens, which the distances omit
    is_even_curve: bool = False  # then the lists hold only the neighbours along it

    def shortened(self, k: int) -> "Lists":
        return self._replace(
            positions=np.ascontiguousarray(self.positions[:, : k + 1]),
            distances=np.ascontiguousarray(self.distances[:, : k + 1]),
        )


def longer_lists(lists: Lists, units: Ints, count: int) -> tuple[Ints, Floats]:
    """Up to `count` nearest units to each of these, and their distances."""
    count = min(count, len(lists.positions))
    index = build_index(lists.space, count)
    positions, distances = index.nearest(lists.space.take(units), count)
    return index.order[positions], distances


def smooth_lists(neighbours: Neighbours, is_left_out: Bools) -> Lists:
    """The lists of `neighbours` themselves, unless the data has a grain."""
    units = np.arange(len(is_left_out), dtype=np.int32)
    lists = Lists(neighbours.positions, neighbours.distances, units, neighbours.space)
    if _is_even_curve(lists, len(neighbours.point_of_row)):
        return _along_the_curve(lists)
    if is_left_out.any():
        lists = _regrouped(lists, np.where(is_left_out, -1, units))
    if (clumps := _clumps(lists)) is not None:
        lists = _regrouped(lists, clumps)
    if (dithered := _dithered(lists)) is not None:
        lists = _regrouped(lists._replace(space=dithered), np.arange(len(dithered.rows)))
    return _across_steps(lists)


def _is_even_curve(lists: Lists, n_rows: int) -> bool:
    """Whether the points lie at even steps along long curves, as a drawing's do and no sample's."""
    n, width = lists.positions.shape
    if width < 6 or n_rows > 1.1 * n:  # rounded rows fill a grid too, but they repeat
        return False
    one, two, three, four = lists.distances[:: 1 + n // _SAMPLE, 1:5].T
    if np.mean((two < 1.5 * one) & (three > 1.4 * two) & (four < 1.3 * three)) < 0.8:
        return False
    steps = np.column_stack([np.arange(n).repeat(2), lists.positions[:, 1:3].ravel()])
    curves = component_labels(n, steps)
    return bool(curves.max() < 4 or np.median(np.bincount(curves)[curves]) > _LONGEST_RING)


def _along_the_curve(lists: Lists) -> Lists:
    """Two steps each way. An even curve has no chance gaps, so a longer link could only leap."""
    positions, distances = lists.shortened(4)[:2]
    reach = 2.5 * distances[:, 1:2]
    return lists._replace(
        positions=np.where(distances > reach, positions[:, :1], positions),
        distances=np.minimum(distances, reach),
        is_even_curve=True,
    )


def _regrouped(lists: Lists, groups: Ints) -> Lists:
    """Search again among the first unit of each group. Group -1 is left out."""
    labels, firsts = np.unique(groups, return_index=True)
    labels, firsts = labels[labels >= 0], firsts[labels >= 0]
    count = min(lists.positions.shape[1], len(firsts))
    index = build_index(lists.space.take(firsts), count)
    positions, distances = index.nearest(None, count)
    unit_of_group = np.full(groups.max() + 2, -1, np.int32)
    unit_of_group[labels[index.order]] = np.arange(len(firsts))
    unit_of_point = unit_of_group[np.append(groups, -1)[lists.unit_of_point]]
    points = np.arange(len(firsts))
    space = lists.space.take(firsts[index.order])
    return Lists(*self_first(points, positions, distances), unit_of_point, space)


def _clumps(lists: Lists) -> Ints | None:
    """The clump of each unit, if most units lie in clumps and there are more clumps than copies."""
    positions, distances = lists.positions, lists.distances
    n, width = positions.shape
    if width < 4:
        return None
    # On a line, chance alone puts a quarter of the points this close to another.
    inner = _before_jump(distances[:: 1 + n // _SAMPLE])
    if np.mean(inner < width) > 0.6:
        inner = _before_jump(distances) % width
        points, slots = np.nonzero(np.arange(width) < inner[:, None])
        clumps = component_labels(n, np.column_stack([points, positions[points, slots]]))
        return clumps if clumps.max() ** 2 > n else None
    # Larger clumps hold whole lists. They show as many small components, each far from the next.
    if not _is_closed(positions):
        return None
    pairs = np.column_stack([np.repeat(np.arange(n), width), positions.ravel()])
    clumps = component_labels(n, pairs)
    if clumps.max() ** 2 <= n:
        return None
    spacing = _regrouped(lists, clumps).distances[:, 1]
    return clumps if np.median(spacing) > _CLUMP_GAP**2 * np.median(distances[:, -1]) else None


def _before_jump(distances: Floats) -> Ints:
    """How many entries of each list come before its last jump; all, if it has none."""
    is_jump = distances[:, :1:-1] > _CLUMP_GAP * distances[:, -2:0:-1]
    last: Ints = distances.shape[1] - np.where(is_jump.any(axis=1), is_jump.argmax(axis=1) + 1, 0)
    return last


def _is_closed(positions: Ints) -> bool:
    """Whether lists lead to fewer than √n points, from most of a few starting points."""
    n, closed = len(positions), 0
    for start in np.linspace(0, n - 1, 5, dtype=int):
        reached, size = np.unique(positions[start]), 0
        while size < len(reached) < np.sqrt(n):
            size, reached = len(reached), np.unique(positions[reached])
        closed += size == len(reached)
    return closed >= 3


def half_steps(values: Floats) -> tuple[Floats, Floats]:
    """How far it is from each value halfway to the level below, and to the level above.

    Both are 0 unless the values are few and repeated, as years are.
    """
    ordered = np.sort(values)
    if not (ordered[_POINTS_PER_LEVEL - 1 :] == ordered[: 1 - _POINTS_PER_LEVEL]).any():
        return np.zeros(len(values)), np.zeros(len(values))
    levels, level, counts = np.unique(values, return_inverse=True, return_counts=True)
    is_step = np.minimum(counts[1:], counts[:-1]) >= _POINTS_PER_LEVEL
    halves = np.r_[0, np.diff(levels) / 2 * is_step, 0]
    return halves[level], halves[level + 1]


def _wide_steps(values: Floats, lists: Lists) -> tuple[Floats, Floats] | None:
    """`half_steps`, if many of them are too wide for neighbours to cross."""
    radius = np.quantile(lists.distances[:: 1 + len(values) // _SAMPLE, -1], 0.25)
    halves = half_steps(values)
    return halves if np.mean(2 * np.maximum(*halves) > _WIDE_STEP * radius) > 0.25 else None


def _striped(values: Floats, rows: Ints, lists: Lists) -> Ints:
    """The columns in which most neighbours have the same value."""
    sample = rows[lists.positions[:: 1 + len(rows) // _SAMPLE]]
    return np.flatnonzero(np.mean(values[sample[:, 0]] == values[sample[:, -1]], axis=0) > 0.3)


def _dithered(lists: Lists) -> Space | None:
    """With each rounded feature moved to a random place among those that round to it."""
    space = lists.space
    if not space.has_coordinates or not len(striped := _striped(space.features, space.rows, lists)):
        return None
    rng, features = np.random.default_rng(0), space.coordinates()[:, : space.features.shape[1]]
    variances = features.var(axis=0)
    shifts, has_shifted = np.zeros_like(features), False
    for column in striped:
        values = features[:, column]
        if (halves := _wide_steps(values, lists)) is None:
            continue
        if any(_change_together(values, lens) for lens in space.lens.T):
            values[:], has_shifted = 0, True  # the lens has this column, and its own rule
        elif _is_fine(values, np.sqrt(max(variances.sum() - variances[column], 0))):
            shifts[:, column], has_shifted = rng.uniform(-halves[0], halves[1]), True
    if not has_shifted:
        return None
    # A lens computed from the features has their stripes too, so it moves with them.
    slopes = np.linalg.lstsq(features - features.mean(axis=0), space.lens, rcond=1e-6)[0]
    slopes[:, _striped(space.lens, np.arange(len(features)), lists)] = 0
    return Space(
        features + shifts, "euclidean", np.arange(len(features)), space.lens + shifts @ slopes
    )


def _is_fine(values: Floats, stripe_length: float) -> bool:
    """Whether a feature's values are many and close enough to be rounding, and not categories."""
    levels = np.unique(values)
    return len(levels) >= _FEWEST_LEVELS and bool(np.median(np.diff(levels)) < stripe_length)


def _change_together(values: Floats, lens: Floats) -> bool:
    """As a year and its logarithm do."""
    order = np.argsort(lens, kind="stable")
    return bool(np.array_equal(np.diff(values[order]) != 0, np.diff(lens[order]) != 0))


def _across_steps(lists: Lists) -> Lists:
    """For a lens with few values: the nearest units at the same value or an adjacent one."""
    space, (n, width) = lists.space, lists.positions.shape
    striped = _striped(space.lens, np.arange(n), lists)
    if not len(striped):
        return lists
    steps = 2 * np.max([half_steps(space.lens[:, column]) for column in striped], axis=(0, 1))
    values = space.lens[:, striped]
    is_level = (values[lists.positions] == values[:, None]).all(axis=2)
    is_stuck = (steps > 0) & (is_level.mean(axis=1) > _LEVEL_SHARE)
    levels = np.column_stack([_levels(space.lens[:, j], width // 2 + 1) for j in striped])
    flat = replace(
        space, lens=np.where(np.isin(np.arange(space.lens.shape[1]), striped), 0, space.lens)
    )
    positions, distances = lists.positions.copy(), lists.distances.copy()
    for level in np.unique(levels[is_stuck], axis=0):
        away = np.abs(levels - level).max(axis=1)
        own, near = np.flatnonzero(is_stuck & (away == 0)), np.flatnonzero(away <= 1)
        if len(near) >= width:
            index = build_index(flat.take(near), width)
            found, lengths = index.nearest(flat.take(own), width)
            positions[own], distances[own] = self_first(own, near[index.order][found], lengths)
    is_stepped = bool(is_stuck.mean() > 0.5)
    return lists._replace(positions=positions, distances=distances, is_stepped=is_stepped)


def _levels(values: Floats, fewest: int) -> Ints:
    """The values, numbered in order. Rare ones share a number, with about `fewest` to each."""
    _, level, counts = np.unique(values, return_inverse=True, return_counts=True)
    numbers: Ints = np.unique((np.cumsum(counts) - counts / 2) // fewest, return_inverse=True)[1]
    return numbers[level]


def find_coded(joined: Neighbours, alone: Neighbours) -> Bools:
    """The points whose lens is far out although their features are like other rows'.

    `joined` is the search with the lens, and `alone` the one without.
    """
    twin = alone.point_of_row[joined.space.rows]
    far_share = np.bincount(twin, joined.is_far) / np.bincount(twin)
    lists = alone.positions[twin[joined.is_far], 1:]
    is_inlier = alone.distances[twin[joined.is_far], 1] <= np.quantile(alone.radii, 0.95)
    is_coded = joined.is_far.copy()
    # The far points are judged together, so that chance leaves no island of them.
    is_coded[joined.is_far] = is_inlier & (far_share[lists].mean() < 0.75)
    return is_coded
