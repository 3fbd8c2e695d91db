"""Each distinct row's nearest neighbours, in the features joined with the scaled lens."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..data.scale import Scale
from .distinct import distinct_rows
from .metrics import Embedding, Metric, embedding
from .space import Index, Space, build_index

# The lens's spread, as a share of the features'. Without it, a lens that the features do not
# determine (time, beside text embeddings) would have neighbours across its whole range.
LENS_WEIGHT = 0.5
_ROWS_PER_NEIGHBOUR = 4


@dataclass(frozen=True)
class Neighbours:
    """A point is a distinct row. Points are numbered so that near ones lie together in memory."""

    positions: Ints  # points × (k + 1): the point itself, then its neighbours, nearest first
    distances: Floats
    lens: Floats  # of each point
    is_far: Bools  # whether its lens lay beyond the bulk, and was moved to the edge
    point_of_row: Ints
    space: Space
    _index: Index
    _embed: Embedding
    _lens_origin: Floats
    _lens_weights: Floats

    @property
    def k(self) -> int:
        return int(self.positions.shape[1]) - 1

    @cached_property
    def radii(self) -> Floats:
        """ρ: the distance to the k-th neighbour."""
        return np.maximum(self.distances[:, -1], np.float32(1e-30))

    def nearest(self, k: int) -> "Neighbours":
        """With at most k neighbours."""
        if k >= self.k:
            return self
        positions, distances = self.positions[:, : k + 1], self.distances[:, : k + 1]
        return replace(self, positions=positions.copy(), distances=distances.copy())

    def wider(self, points: Ints, k: int) -> tuple[Ints, Floats]:
        """Like `positions` and `distances`, with more neighbours for some points."""
        return self._index.nearest(self.space.take(points), min(k + 1, len(self.positions)))

    def of_new_rows(self, values: Any, lens: Floats) -> tuple[Ints, Floats]:
        """Like `positions` and `distances`, for rows that were not fitted."""
        queries = replace(
            self.space,
            features=self._embed(values),
            rows=np.arange(len(lens)),
            lens=(lens - self._lens_origin) * self._lens_weights,
        )
        return self._index.nearest(queries, self.positions.shape[1])


def find_neighbours(values: Any, scale: Scale, n_neighbors: int, metric: Metric) -> Neighbours:
    embed, metric = embedding(values, metric)
    features = embed(values)
    rows, point_of_row = distinct_rows(features, scale.values, metric == "precomputed")
    given = scale.values.take(rows, axis=0)
    lens = scale.tamed(given)
    origin = lens[len(lens) // 2]
    deviations = np.array([np.std(column) for column in (lens - origin).T])
    weights = LENS_WEIGHT / np.sqrt(len(origin)) / np.where(deviations, deviations, 1)
    space = Space(features, metric, rows, (lens - origin) * weights).standardised()

    k = min(n_neighbors, max(len(rows) // _ROWS_PER_NEIGHBOUR, 2), len(rows) - 1)
    index = build_index(space, k + 1)
    positions, distances = index.nearest(None, k + 1)
    renumbered = np.empty(len(rows), np.int32)
    renumbered[index.order] = np.arange(len(rows), dtype=np.int32)
    return Neighbours(
        positions,
        distances,
        lens.take(index.order, axis=0),
        (lens != given).any(axis=1)[index.order],
        renumbered[point_of_row],
        space.take(index.order),
        index,
        embed,
        origin,
        weights,
    )
