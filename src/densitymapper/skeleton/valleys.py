"""Whether the data thins out on the straight line between two places.

One log-concave cloud, such as a bell or a box, has no valley inside any convex set. The points
nearest a line fill a cylinder, which is convex, so the test holds in any dimension.
"""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numba import njit
from scipy.spatial.distance import cdist

from ..arrays import Floats, Ints
from ..neighbours.geometry import Geometry
from ..neighbours.grain import half_steps
from ..neighbours.space import Space
from .links import members

_SAMPLE = 10_000
_BINS = 30  # along the line, which runs a quarter of its length past each end
_WINDOW = 8  # bins that are counted together


class Sample(NamedTuple):
    """Every `step`-th point, in Euclidean coordinates."""

    coordinates: Floats
    step: int


def draw_sample(geometry: Geometry, space: Space) -> Sample:
    step = 1 + len(space.rows) // _SAMPLE
    coordinates = geometry.flattened(space.take(np.arange(0, len(space.rows), step)))
    # There is always a valley between two steps of a few-valued column, so those are dithered.
    rng, some = np.random.default_rng(0), np.sort(coordinates[:: 1 + len(coordinates) // 100], 0)
    for column in np.flatnonzero((some[1:] == some[:-1]).sum(axis=0) > len(some) / 2):
        halves = np.maximum(*half_steps(coordinates[:, column]))
        coordinates[:, column] += rng.uniform(-1, 1, len(halves)) * halves
    return Sample(coordinates, step)


class Valleys:
    """Measures between places. A place is some communities, and community -1 is left out."""

    def __init__(self, sample: Sample, communities: Ints) -> None:
        starts, order = members(communities[:: sample.step])
        self._columns = np.array(sample.coordinates[order[starts[0] :]].T, np.float32, order="C")
        starts = np.pad(starts - starts[0], (0, communities.max() + 2 - len(starts)), "edge")
        self._members = np.split(np.arange(starts[-1]), starts[1:-1])
        self._sums = np.array([self._columns[:, a:b].sum(axis=1) for a, b in pairwise(starts)])
        self._centres: dict[tuple[int, ...], Floats] = {}
        self._depths: dict[tuple[tuple[int, ...], ...], float] = {}

    def centre(self, place: Sequence[int]) -> Floats:
        if (key := tuple(place)) not in self._centres:
            size = sum(len(self._members[each]) for each in place)
            self._centres[key] = self._sums[list(key)].sum(axis=0) / np.float32(max(size, 1))
        return self._centres[key]

    def depth(self, first: Sequence[int], second: Sequence[int]) -> float:
        """Of the deepest valley between them, in standard errors. A hill's is negative."""
        if (key := tuple(sorted(map(tuple, (first, second))))) not in self._depths:
            self._depths[key] = self.between(key[0], key[1])
        return self._depths[key]

    def nearest(self, first: Sequence[int], second: Sequence[int]) -> tuple[list[int], list[int]]:
        """The community of each place that is nearest to the other."""
        apart = cdist(*([self.centre([each]) for each in place] for place in (first, second)))
        a, b = np.unravel_index(apart.argmin(), apart.shape)
        return [first[a]], [second[b]]

    def plane(self, ring: Iterable[Sequence[int]]) -> Floats:
        """The two directions in which a ring of places spreads most."""
        centres = np.array([self.centre(place) for place in ring])
        return np.linalg.svd(centres - centres.mean(axis=0), full_matrices=False)[2][:2]

    def between(
        self, first: Sequence[int], second: Sequence[int], plane: Floats | None = None
    ) -> float:
        """Like `depth`. Seeing the valley in a `plane` leaves out the noise of other directions."""
        start, end = self.centre(first), self.centre(second)
        sides = [np.concatenate([self._members[at] for at in each]) for each in (first, second)]
        along, aside = np.zeros((2, self._columns.shape[1]), np.float32)
        _project(self._columns, sides[0], start, sides[1], end, along, aside)
        tube, size = np.flatnonzero(np.abs(along - 0.5) < 0.75), sum(map(len, sides))
        if plane is not None and len(plane) > 1:
            step = plane @ (end - start)
            normal = step[1] * plane[0] - step[0] * plane[1]
            aside = np.abs(normal @ self._columns - normal @ start)
        if 0 < size < len(tube):
            # As many points as the two places have, and enough to take in much of the sparser.
            widths = [_kth(aside[own], len(own) // 3) for own in sides if len(own)]
            near = aside[tube]
            tube = tube[near <= max(_kth(near, size - 1), *widths)]
        bins = ((along[tube] + 0.25) * (_BINS / 1.5)).astype(np.intp)
        return _deepest(np.convolve(np.bincount(bins, minlength=_BINS), np.ones(_WINDOW), "valid"))


def _kth(values: Floats, k: int) -> float:
    return float(np.partition(values, k)[k])


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _project(
    columns: Floats,
    first: Ints,
    start: Floats,
    second: Ints,
    end: Floats,
    along: Floats,
    aside: Floats,
) -> None:
    """The share of the way from `start` to `end`, and the squared distance from that line."""
    length = np.float32(1e-30)
    for at in range(len(columns)):
        origin, step = start[at], end[at] - start[at]
        length += step * step
        for point in range(len(along)):
            away = columns[at, point] - origin
            along[point] += away * step
            aside[point] += away * away
    for point in range(len(along)):
        along[point] /= length
        aside[point] -= along[point] * along[point] * length
    # A point pulls its own centre towards it, which in many dimensions would dig a false valley.
    for point in first:
        along[point] += (aside[point] / length + along[point] ** 2) / max(len(first) - 1, 1)
    for point in second:
        along[point] -= (aside[point] / length + (along[point] - 1) ** 2) / max(len(second) - 1, 1)


def _deepest(counts: Floats) -> float:
    before, after = np.maximum.accumulate(counts), np.maximum.accumulate(counts[::-1])[::-1]
    peaks, dips = np.minimum(before[: -2 * _WINDOW], after[2 * _WINDOW :]), counts[_WINDOW:-_WINDOW]
    return float(np.max((peaks - dips) / np.sqrt(peaks + dips + 1)))
