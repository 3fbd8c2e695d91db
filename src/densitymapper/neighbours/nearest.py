"""Each distinct row's nearest neighbours, in the features alone or joined with the scaled lens."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..data.scale import Scale
from ..progress import one_blas_thread
from .distinct import distinct_by
from .geometry import Geometry
from .index import Index, build_index
from .space import Space

# The lens's spread, as a share of the features'. Without it, a lens that the features do not
# determine (time, beside text embeddings) would have neighbours across its whole range.
LENS_WEIGHT = 0.5
_ROWS_PER_NEIGHBOUR = 4
_SAMPLE = 1000
_USUAL = 0.99


@dataclass(frozen=True)
class Neighbours:
    """A point is a distinct row. Points are numbered so that near ones lie together in memory."""

    positions: Ints  # points × (k + 1): the point itself, then its neighbours, nearest first
    distances: Floats
    lens: Floats  # of each point; it has no columns in a search of the features alone
    is_far: Bools  # whether its lens lay beyond the bulk, and was moved to the edge
    point_of_row: Ints
    space: Space
    _index: Index
    _geometry: Geometry
    _lens_origin: Floats
    _lens_weights: Floats

    @property
    def k(self) -> int:
        return int(self.positions.shape[1]) - 1

    @cached_property
    def radii(self) -> Floats:
        """ρ: the distance to the k-th neighbour."""
        return np.maximum(self.distances[:, -1], np.float32(1e-30))

    def of_new_rows(
        self, values: Any, lens: Floats | None = None, count: int | None = None
    ) -> tuple[Ints, Floats]:
        """Like `positions` and `distances`, for rows that were not fitted; or `count` of each."""
        lens = np.empty((values.shape[0], 0)) if lens is None else lens
        scaled = (lens - self._lens_origin) * self._lens_weights
        queries = self._geometry.new_rows(self.space, values, scaled)
        return self._index.nearest(queries, count or self.positions.shape[1])

    def are_unrelated(self, values: Any, positions: Ints) -> Bools:
        """Which new rows are far from their neighbours, at `positions`, in all of many columns.

        The components drop what sets a text on another subject apart, so it lands among the fitted
        rows. And in many columns all distances are much alike, so a few radii take in everything.
        Such a row is further from its nearest than almost any fitted row is from its own, and
        further than the rows around there are from theirs, which spares a small, sparse group.
        """
        is_unrelated = np.zeros(len(positions), bool)
        if not (self._geometry.is_wide_and_summed and self.k):
            return is_unrelated
        everyone, candidates = np.arange(len(positions)), self.space.rows[positions]
        nearest = self._geometry.full_squares(everyone, candidates, values).min(axis=1)
        suspects = np.flatnonzero(nearest > self._usual_square)
        around, back = np.unique(positions[suspects], return_inverse=True)
        typical = np.median(self._full_squares(around), axis=1)
        is_unrelated[suspects] = nearest[suspects] > np.median(typical[back], axis=1)
        return is_unrelated

    @cached_property
    def _usual_square(self) -> float:
        sample = np.arange(0, len(self.positions), 1 + len(self.positions) // _SAMPLE)
        return float(np.quantile(self._full_squares(sample).min(axis=1), _USUAL))

    def _full_squares(self, points: Ints) -> Floats:
        rows = self.space.rows
        return self._geometry.full_squares(rows[points], rows[self.positions[points, 1:]])


@one_blas_thread()
def find_neighbours(geometry: Geometry, scale: Scale | None, n_neighbors: int) -> Neighbours:
    """Without a `scale`, the search is in the features alone."""
    given: Floats
    lens: Floats
    if scale is None:
        rows, point_of_row = geometry.distinct
        given = lens = np.empty((len(rows), 0))
    else:
        rows, point_of_row = distinct_by(
            scale.values[:, 0],
            lambda tied: [*scale.values[tied, 1:].T, geometry.distinct.point_of_row[tied]],
        )
        given = scale.values.take(rows, axis=0)
        lens = scale.tamed(given)
    origin = lens[len(lens) // 2]
    deviations = np.array([np.std(column) for column in (lens - origin).T])
    weights = LENS_WEIGHT / np.sqrt(len(origin) or 1) / np.where(deviations, deviations, 1)
    space = geometry.space(rows, (lens - origin) * weights)

    k = min(n_neighbors, max(len(rows) // _ROWS_PER_NEIGHBOUR, 2), len(rows) - 1)
    index = build_index(space, k + 1)
    points = np.arange(len(rows), dtype=np.int32)
    renumbered = np.empty_like(points)
    renumbered[index.order] = points
    return Neighbours(
        *self_first(points, *index.nearest(None, k + 1)),
        lens.take(index.order, axis=0),
        (lens != given).any(axis=1)[index.order],
        renumbered[point_of_row],
        space.take(index.order),
        index,
        geometry,
        origin,
        weights,
    )


def self_first(points: Ints, positions: Ints, distances: Floats) -> tuple[Ints, Floats]:
    """Distinct rows can be at distance 0, as when a reduction drops all that they differ in."""
    wrong = np.flatnonzero(positions[:, 0] != points)
    is_self = positions[wrong] == points[wrong, None]
    positions[wrong, is_self.argmax(axis=1)] = positions[wrong, 0]
    positions[wrong, 0], distances[:, 0] = points[wrong], 0
    return positions, distances
