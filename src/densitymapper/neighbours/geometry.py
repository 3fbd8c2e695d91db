"""What every search of one X under one metric shares: its distinct rows and their coordinates."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse

from ..arrays import Floats, Ints
from ..data.principal import principal_component
from ..progress import one_blas_thread
from .distinct import Distinct, distinct_in_graph, distinct_in_matrix, distinct_rows
from .graph_index import landmark_distances, landmark_distances_of_new_rows, symmetric_graph
from .index import SCANNED_POINTS
from .metrics import Metric, dense, embedding, squared_distances
from .pairs import SUMMED_METRICS, squares_of_pairs
from .reduction import Reduction, fit_reduction
from .space import Space

WIDE = 64  # columns; wider rows are reduced
# In rows emptier than this, such as texts, rare columns carry much that the components would lose.
_MOSTLY_EMPTY = 0.04
_SAMPLE_ROWS = 5_000
_LANDMARKS = 64
_SAMPLE_ENTRIES = 1_000_000  # short rows allow a larger sample


class Geometry:
    """The rows of X as a metric sees them. Each part is computed when first needed, and kept.

    Euclidean rows, and those of metrics that are Euclidean in disguise, are searched by their
    coordinates: the principal components, if they are wide. Other metrics, and rows that are mostly
    empty, are measured as they are, and the coordinates only guide the search.
    """

    def __init__(self, values: Any, metric: Metric) -> None:
        self.values, self.metric = values, metric
        self._embed, self._measure = embedding(values, metric)
        self._is_graph = metric == "precomputed" and issparse(values)
        # Whitened rows vary alike in every direction, so no components lead.
        self._is_wide = values.shape[1] > WIDE and metric not in ("precomputed", "mahalanobis")

    @cached_property
    def _embedded(self) -> Any:
        if self._is_graph:
            return symmetric_graph(self.values)
        return self._embed(self.values if self._is_wide else dense(self.values))

    @cached_property
    def distinct(self) -> Distinct:
        if self.metric != "precomputed":
            return distinct_rows(self._embedded)
        return (distinct_in_graph if self._is_graph else distinct_in_matrix)(self._embedded)

    def _sample(self, size: int) -> Any:
        rows = self.distinct.rows
        return self._embedded[rows[np.linspace(0, len(rows) - 1, min(size, len(rows)), dtype=int)]]

    @cached_property
    def _is_mostly_empty(self) -> bool:
        return self._is_wide and bool((self._sample(500) != 0).mean() < _MOSTLY_EMPTY)

    @cached_property
    def _reduction(self) -> Reduction:
        rows = self._embedded
        size = max(_SAMPLE_ROWS, _SAMPLE_ENTRIES * rows.shape[0] // max(rows.size, 1))
        return fit_reduction(self._sample(size))

    @cached_property
    def _coordinates(self) -> Floats:
        if self._is_graph:
            return landmark_distances(self._embedded, self.distinct.rows)
        if not self._is_wide:
            return np.asarray(self._embedded)
        coordinates = self._reduction(self._embedded)
        rows, point_of_row = self.distinct
        # A matrix product may round equal rows differently.
        return coordinates if len(rows) == len(coordinates) else coordinates[rows[point_of_row]]

    def _embed_new(self, values: Any) -> Any:
        """Embedded and stored like the fitted rows."""
        is_sparse = issparse(self._embedded)
        return self._embed(csr_array(values) if is_sparse else dense(values))

    def _coordinates_of(self, values: Any) -> Floats:
        if self._is_graph:
            return landmark_distances_of_new_rows(self._coordinates, values)
        rows = self._embed_new(values)
        return self._reduction(rows) if self._is_wide else np.asarray(rows)

    @property
    def _is_measured(self) -> bool:
        """Whether distances come from the rows, and not from their coordinates."""
        return self._measure != "euclidean" or self._is_mostly_empty

    def _stored(self, rows: Any) -> Any:
        return (
            csr_array(rows) if self._is_mostly_empty and self._measure in SUMMED_METRICS else rows
        )

    def _guide_of(self, coordinates: Floats) -> Floats:
        if self._is_wide and self.metric in ("cosine", "jaccard", "dice"):
            return self._reduction.directions(coordinates)
        return coordinates

    @cached_property
    def _features(self) -> Any:
        return self._stored(self._embedded) if self._is_measured else self._coordinates

    def space(self, rows: Any, lens: Floats) -> Space:
        """These rows, each joined with its row of `lens`."""
        space = Space(self._features, self._measure, rows, lens)
        if self._is_graph:
            spread = float(np.sqrt(np.square(self._coordinates[rows]).mean() / 2))
            return replace(space, spread=spread or 1.0)
        if self._is_measured and self._measure in SUMMED_METRICS and len(rows) > SCANNED_POINTS:
            guide = Space(self._guide_of(self._coordinates), "euclidean", rows, lens)
            space = replace(space, guide=guide.standardised())
        return space.standardised()

    def new_rows(self, space: Space, values: Any, lens: Floats) -> Space:
        """Rows that were not fitted, in a space that `space` made."""
        if self._is_measured:
            features = self._stored(self._embed_new(values))
        else:
            features = self._coordinates_of(values)
        guide = space.guide
        if guide is not None:
            guide = replace(guide, features=self._guide_of(self._coordinates_of(values)))
        return replace(space, features=features, rows=np.arange(len(lens)), lens=lens, guide=guide)

    @property
    def is_wide_and_summed(self) -> bool:
        """Whether the rows have many columns, and `full_squares` can measure them."""
        return self._is_wide and self._measure in SUMMED_METRICS

    def full_squares(self, rows: Ints, others: Ints, new: Any = None) -> Floats:
        """Squared distances in all columns, from each of `rows` to its row of fitted `others`.

        `rows` are fitted ones too, unless `new` holds them.
        """
        queries = self._embedded[rows] if new is None else self._embed_new(new[rows])
        return squares_of_pairs(queries, self._embedded, others, str(self._measure))

    def flattened(self, space: Space) -> Floats:
        """Euclidean coordinates for rows of a space that `space` made, whatever the metric."""
        if space.has_coordinates:
            return space.coordinates()
        if self._is_graph:
            return np.column_stack([self._coordinates[space.rows] / space.spread, space.lens])
        # Classical scaling of a few landmarks, and of every row by its distances to them.
        chosen = np.arange(0, len(space.rows), 1 + len(space.rows) // _LANDMARKS)
        measure = squared_distances(space.features, space.rows[chosen], space.metric)
        squares = measure(space.features[space.rows]) / space.spread**2
        squares -= squares[chosen].mean(axis=0)
        squares -= squares.mean(axis=1, keepdims=True)
        variances, axes = np.linalg.eigh(squares[chosen] / -2)
        is_real = variances > 1e-6 * variances[-1].clip(1e-30)
        return np.column_stack(
            [squares @ axes[:, is_real] / (2 * variances[is_real] ** 0.5), space.lens]
        )

    @one_blas_thread()
    def principal_component(self, number: int = 1) -> tuple[Floats, Callable[[Any], Floats]]:
        """Its score for each row, and the function that scores new rows."""
        if self.metric == "mahalanobis" or (self.metric == "precomputed" and not self._is_graph):
            rows, prepare = self.values, _as_given
        elif self._is_graph or (self._is_wide and self._embedded.size > _SAMPLE_ENTRIES):
            rows, prepare = self._coordinates, self._coordinates_of
        else:
            rows, prepare = self._embedded, self._embed_new
        score = principal_component(
            rows, self.metric == "precomputed" and not self._is_graph, number
        )
        return score(rows), partial(_composed, score, prepare)


def _as_given(values: Any) -> Any:
    return values


def _composed(outer: Callable[[Any], Floats], inner: Callable[[Any], Any], values: Any) -> Floats:
    return outer(inner(values))
