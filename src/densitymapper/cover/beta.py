"""β, the inverse lens density: how much of the lens a row's neighbourhood spans."""

import numpy as np
from numba import njit

from ..arrays import Floats, Ints
from ..neighbours.nearest import Neighbours
from ..progress import on_threads, spans


def find_beta(neighbours: Neighbours) -> Floats:
    """Points × lens columns, in lens units."""
    return beta_near(neighbours, neighbours.positions, neighbours.distances)


def beta_near(neighbours: Neighbours, positions: Ints, distances: Floats) -> Floats:
    """β for rows that have these neighbours among the fitted points."""
    lens, everyone = np.ascontiguousarray(neighbours.lens.T), neighbours.positions
    raw = np.empty_like(lens)
    on_threads(
        "Measuring density",
        lambda span: _span(lens, everyone, raw, *span),
        spans(len(everyone), len(everyone) // 4),
    )
    beta = np.empty((len(positions), len(lens)))

    def smooth(span: tuple[int, int]) -> None:
        chunk = slice(*span)
        turns = distances[chunk] * (np.float32(np.pi) / distances[chunk, -1:].clip(min=1e-30))
        _smooth(raw, positions[chunk], np.cos(turns, out=turns), beta[chunk])

    on_threads("Measuring density", smooth, spans(len(positions), len(positions) // 4))
    return beta


@njit(cache=True, nogil=True, fastmath=True)
def _span(lens: Floats, positions: Ints, raw: Floats, start: int, stop: int) -> None:
    for column in range(len(lens)):
        for point in range(start, stop):
            least = most = lens[column, point]
            for slot in range(positions.shape[1]):
                value = lens[column, positions[point, slot]]
                least, most = min(least, value), max(most, value)
            raw[column, point] = most - least


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _smooth(raw: Floats, positions: Ints, cosines: Floats, beta: Floats) -> None:
    for column in range(len(raw)):
        for point in range(len(positions)):
            # A new row may be equally far from all its neighbours, which gives each no weight.
            weights = 1e-30
            total = weights * raw[column, positions[point, 0]]
            for slot in range(positions.shape[1] - 1):
                weight = 1.0 + cosines[point, slot]
                weights += weight
                total += weight * raw[column, positions[point, slot]]
            beta[point, column] = total / weights
