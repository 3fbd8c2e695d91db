"""The space in which neighbours are sought: the features, under a metric, joined with the lens."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numba import njit
from scipy.sparse import issparse

from ..arrays import Bools, Floats, Ints
from .metrics import Metric, mean_squares

_FAR = 10  # times the mean squared distance that nine rows in ten stay under
_SPREAD_SAMPLE = 500
_FURTHEST = 1e15  # spreads; its square, summed over columns, fits single precision


@dataclass(frozen=True)
class Space:
    """Some rows of a feature matrix. Distances are in units of the features' spread."""

    features: Any
    metric: Metric
    rows: Ints
    lens: Floats  # one row for each of `rows`, already scaled; it may have no columns
    origin: Floats | float = 0.0
    spread: float = 1.0
    guide: "Space | None" = None  # Euclidean coordinates that roughly keep the metric's order

    @property
    def has_coordinates(self) -> bool:
        return self.metric == "euclidean" and not issparse(self.features)

    def take(self, points: Ints) -> "Space":
        return replace(self, rows=self.rows[points], lens=self.lens.take(points, axis=0))

    def guiding(self) -> "Space":
        """The same rows and lens, in the guide's coordinates."""
        assert self.guide is not None
        return replace(self.guide, rows=self.rows, lens=self.lens)

    def standardised(self) -> "Space":
        """With the spread measured as the root total variance, far outliers aside."""
        rows = self.rows
        if self.metric not in ("euclidean", "precomputed"):
            rows = rows[:: 1 + len(rows) // _SPREAD_SAMPLE]
        near: Bools = np.ones(len(rows), bool)
        squares = mean_squares(self.features, rows, near, self.metric)
        near = squares <= _FAR * np.quantile(squares, 0.9, method="lower")
        if not near.all():
            squares = mean_squares(self.features, rows, near, self.metric)
        central = rows[squares.argmin()]
        origin = self.features[central].astype(np.float64) if self.has_coordinates else 0.0
        return replace(self, origin=origin, spread=float(np.sqrt(squares[near].mean() / 2)) or 1.0)

    def coordinates(self) -> Floats:
        width = self.features.shape[1]
        joined = np.empty((len(self.rows), width + self.lens.shape[1]))
        _place(self.features, self.rows, self.origin + np.zeros(width), self.spread, joined)
        joined[:, width:] = self.lens
        return joined


@njit(cache=True, nogil=True, error_model="numpy")
def _place(features: Floats, rows: Ints, origin: Floats, spread: float, out: Floats) -> None:
    for i in range(len(rows)):
        row = features[rows[i]]
        for column in range(len(origin)):
            out[i, column] = min(
                max((row[column] - origin[column]) / spread, -_FURTHEST), _FURTHEST
            )
