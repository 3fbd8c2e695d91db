"""How much further than the base radius each row reaches, downward and upward: (c − 1)·r."""

import numpy as np
from numba import njit
from scipy.special import expit

from ..arrays import Floats, Ints
from ..neighbours.dimension import inverse_dimensions
from ..neighbours.nearest import Neighbours
from .grid import Axis


def local(span: Floats, axis: Axis) -> Floats:
    """The least widening that puts a row in the nearest set to every value that it must span.

    `span` is (2, rows): how far below and above its own value that goes. Two rows that span the
    same value then share a set. Where the overlap is already enough, nothing widens.
    """
    step = axis.centres[1] - axis.centres[0] if len(axis.centres) > 1 else 0.0
    extra: Floats = np.maximum(span - (axis.radius - step / 2), 0)
    return extra


def sigmoid(beta: Floats, fitted_beta: Floats, axis: Axis, c_max: float) -> Floats:
    """The paper's rule, for one lens column. It is centred on the β of the fitted rows."""
    mean, deviation = fitted_beta.mean(), fitted_beta.std()
    # A deviation at the level of rounding is none: dividing by it would amplify noise.
    score = (beta - mean) / deviation if deviation > 1e-6 * mean else np.zeros_like(beta)
    extra: Floats = (c_max - 1) * axis.radius * expit(score)
    return extra


def to_neighbours(neighbours: Neighbours) -> Floats:
    """Spans that go to the furthest neighbour on each side, as (2, columns, points)."""
    spans = np.zeros((2, *neighbours.lens.T.shape))
    _furthest(np.ascontiguousarray(neighbours.lens.T), neighbours.positions, spans)
    return spans


def share_needed(neighbours: Neighbours) -> Floats:
    """How much of those spans each point needs, for a clusterer to find it in a thin set.

    A curve or a sheet needs all. In more dimensions, neighbours scatter along the lens and a thin
    set holds many rows anyway. With several lens columns, spans fill boxes, and soon the holes.
    """
    inverse = inverse_dimensions(neighbours.distances)[neighbours.positions].mean(axis=1)
    n_columns = neighbours.lens.shape[1]
    shares: Floats = np.minimum(2 * inverse if n_columns == 1 else inverse**n_columns, 1)
    return shares


@njit(cache=True, nogil=True, fastmath=True)
def _furthest(lens: Floats, positions: Ints, spans: Floats) -> None:
    for column in range(len(lens)):
        for point in range(len(positions)):
            least = most = lens[column, point]
            for other in positions[point]:
                least, most = min(least, lens[column, other]), max(most, lens[column, other])
            spans[0, column, point] = lens[column, point] - least
            spans[1, column, point] = most - lens[column, point]
