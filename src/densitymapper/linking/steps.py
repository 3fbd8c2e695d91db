"""Links across the steps of a lens with few values, such as years or 0 and 1.

Where a step is wider than the neighbourhoods beside it, the search stays within each value and
the data would part into layers. So each such pair of values is searched again as if it were one.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..neighbours.nearest import Neighbours
from ..neighbours.space import Space, build_index

_WIDE = 0.3  # of ρ: few neighbours cross a wider step
_MIN_POINTS = 3  # fewer at a value are not a layer


class Steps(NamedTuple):
    values: tuple[Floats, ...]  # for each lens column, the (lower, upper) values of each step
    pairs: Ints  # the source and target of each link


def find_steps(neighbours: Neighbours) -> Steps:
    values: list[Floats] = []
    links: list[Ints] = [np.empty((0, 2), np.int32)]
    for column, lens in enumerate(neighbours.lens.T):
        ordered = np.sort(lens)
        pairs = []
        if (ordered[_MIN_POINTS - 1 :] == ordered[: 1 - _MIN_POINTS]).any():
            for lower, upper in _wide_steps(neighbours, column):
                pairs.append((lens[lower[0]], lens[upper[0]]))
                links.append(_links_between(neighbours, column, lower, upper))
        values.append(np.reshape(pairs, (-1, 2)))
    return Steps(tuple(values), np.concatenate(links))


def _wide_steps(neighbours: Neighbours, column: int) -> list[tuple[Ints, Ints]]:
    """The points on either side of each."""
    lens = neighbours.space.lens[:, column]
    order = np.argsort(lens, kind="stable")
    starts = np.flatnonzero(np.r_[True, np.diff(lens[order]) > 0, True])
    sizes = np.diff(starts)
    radii = np.minimum.reduceat(neighbours.radii[order], starts[:-1])
    is_wide = np.diff(lens[order[starts[:-1]]]) > _WIDE * np.minimum(radii[1:], radii[:-1])
    is_wide &= np.minimum(sizes[1:], sizes[:-1]) >= _MIN_POINTS
    return [
        (order[starts[i] : starts[i + 1]], order[starts[i + 1] : starts[i + 2]])
        for i in np.flatnonzero(is_wide)
    ]


def _links_between(neighbours: Neighbours, column: int, lower: Ints, upper: Ints) -> Ints:
    points = np.r_[lower, upper].astype(np.int32)
    both = _without_step(neighbours.space.take(points), column)
    count = min(neighbours.k + 1, len(points))
    index = build_index(both, count)
    positions, distances = index.nearest(None, count)
    is_upper = index.order >= len(lower)
    points = points[index.order]
    is_near = distances <= neighbours.radii[points, None]
    sources, slots = np.nonzero(is_near & (is_upper[positions] != is_upper[:, None]))
    return np.column_stack([points[sources], points[positions[sources, slots]]])


def _without_step(both: Space, column: int) -> Space:
    lens = both.lens.copy()
    lens[:, column] = 0
    if not both.has_coordinates:
        return replace(both, lens=lens)
    # A table's year is often a feature as well as the lens.
    features = both.features.take(both.rows, axis=0)
    is_upper = both.lens[:, column] > both.lens[0, column]
    is_step = (features == np.where(is_upper[:, None], features[-1], features[0])).all(axis=0)
    features[:, is_step] = 0
    return replace(both, features=features, rows=np.arange(len(lens)), lens=lens)
