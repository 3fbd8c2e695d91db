"""What the neighbour distances say about the density around each point."""

from typing import NamedTuple

import numpy as np
from numba import njit

from ..arrays import Bools, Floats, Ints, ranking_keys
from ..neighbours.nearest import Neighbours
from ..progress import on_threads, spans

# Neighbours are mutual when each is among the other's. In evenly dense data nearly all are, and
# at an edge about half. A point with less than this share lies beside something denser.
MUTUAL_SHARE = 0.4
STRAY_SHARE = 0.15  # the most points that can be noise or outliers; more than this are data
CURVE_DIMENSION = 1.3  # an estimate below this is a curve's
_SAMPLE = 2000


class Survey(NamedTuple):
    k: int
    spacing: Floats  # the mean distance to the neighbours
    by_spacing: Ints  # the points, densest first
    mutual: Ints  # how many of the neighbours are mutual
    is_heavy: Bools  # repeated often enough to be a cluster by itself
    dimension: float

    @property
    def is_low_dimensional(self) -> bool:
        return self.dimension < 4


def take_survey(neighbours: Neighbours) -> Survey:
    positions, distances, k = neighbours.positions, neighbours.distances, neighbours.k
    n = len(positions)
    spacing, mutual = np.empty(n, np.float32), np.empty(n, np.int32)
    arrays = positions, distances, neighbours.radii, spacing, mutual
    on_threads("Linking", lambda span: _measure(*arrays, *span), spans(n, n // 8))
    order = np.sort(ranking_keys(spacing)).astype(np.int32)
    repeats = np.bincount(neighbours.point_of_row)
    usual = np.median(repeats[:: 1 + n // _SAMPLE])
    is_heavy = repeats > usual * max(MUTUAL_SHARE * k, 1)
    return Survey(k, spacing, order, mutual, is_heavy, dimension(distances))


def dimension(distances: Floats) -> float:
    """The intrinsic dimension, by Levina and Bickel's estimate from how the distances grow."""
    logs = np.log(np.maximum(distances[:: 1 + len(distances) // _SAMPLE, 1:], 1e-30))
    return float(1 / np.clip(np.median(logs[:, -1] - logs[:, :-1].mean(axis=1)), 0.02, 2))


@njit(cache=True, nogil=True)
def _measure(
    positions: Ints,
    distances: Floats,
    radii: Floats,
    spacing: Floats,
    mutual: Ints,
    start: int,
    stop: int,
) -> None:
    for point in range(start, stop):
        total, count = 1e-30, 0
        for slot in range(1, positions.shape[1]):
            total += distances[point, slot]
            count += distances[point, slot] <= radii[positions[point, slot]]
        spacing[point], mutual[point] = total / (positions.shape[1] - 1), count
