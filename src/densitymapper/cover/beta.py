"""β, the inverse lens density: how much of the lens a row's neighbourhood spans."""

import numpy as np
from numba import njit

from ..arrays import Floats, Ints
from ..neighbours.nearest import Neighbours
from ..progress import on_threads, spans


def find_beta(neighbours: Neighbours) -> Floats:
    """Points × lens columns, in lens units."""
    positions, distances = neighbours.positions, neighbours.distances
    lens = np.ascontiguousarray(neighbours.lens.T)
    raw = np.empty_like(lens)
    on_threads(
        "Measuring density",
        lambda span: _span(lens, positions, raw, *span),
        spans(len(positions), len(positions) // 4),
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
            # A point with no neighbours has no weights to add up.
            weights = 1e-30
            total = weights * raw[column, positions[point, 0]]
            for slot in range(positions.shape[1] - 1):
                weight = 1.0 + cosines[point, slot]
                weights += weight
                total += weight * raw[column, positions[point, slot]]
            beta[point, column] = total / weights
