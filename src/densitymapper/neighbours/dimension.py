"""The intrinsic dimension, from how fast the distances to a point's neighbours grow."""

import numpy as np
from numba import njit

from ..arrays import Floats


def inverse_dimensions(distances: Floats) -> Floats:
    """One over Levina and Bickel's estimate (2004) at each point. Average before inverting."""
    return _growths(distances, np.empty(len(distances)))


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _growths(distances: Floats, growths: Floats) -> Floats:
    k = distances.shape[1] - 1
    for point in range(len(distances)):
        total, product = 0.0, 1.0
        for rank in range(1, k):
            product *= min((distances[point, k] + 1e-30) / (distances[point, rank] + 1e-30), 100.0)
            if product > 1e100:
                total, product = total + np.log(product), 1.0
        growths[point] = (total + np.log(product)) / max(k - 1, 1)
    return growths
