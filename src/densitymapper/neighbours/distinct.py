"""Put rows in an order that depends on their content alone, and collapse the repeated ones.

Every later step is deterministic, so this is what frees the graph from the order of the rows.
"""

from typing import Any

import numpy as np
from scipy.sparse import issparse

from ..arrays import Floats, Ints


def distinct_rows(values: Any, lens: Floats, precomputed: bool) -> tuple[Ints, Ints]:
    """One row for each distinct point, and each row's point."""
    order = np.argsort(lens[:, 0])
    is_new = np.r_[True, np.diff(lens[:, 0][order]) != 0]
    if not is_new.all():
        keys = [_fingerprints(values, precomputed), *lens.T[::-1]]
        tied = np.flatnonzero(~(is_new & np.r_[is_new[1:], True]))
        order[tied] = order[tied][np.lexsort([key[order[tied]] for key in keys])]
        for key in keys[:-1]:
            is_new[tied[1:]] |= np.diff(key[order[tied]]) != 0
    point_of_row = np.empty(len(order), np.int32)
    point_of_row[order] = np.cumsum(is_new, dtype=np.int32) - 1
    return order[is_new].astype(np.int32), point_of_row


def _fingerprints(values: Any, precomputed: bool) -> Any:
    """A projection that tells distinct rows apart, whatever the units and the columns' order."""
    shifted = values if issparse(values) else values - values.min(axis=0)
    totals = np.asarray(shifted.sum(axis=0, dtype=np.float64)).ravel()
    rank = np.argsort((totals / (np.abs(totals).max() or 1)).astype(np.float32), kind="stable")
    weights = np.empty(len(rank))
    weights[rank] = np.random.default_rng(0).uniform(1, 2, len(rank))
    if issparse(values):
        return values @ weights
    prints = np.einsum("ij,j->i", shifted, weights)
    if precomputed:
        # Computed distances between equal rows are often a rounding error above zero.
        floor = np.maximum(1e-6 * np.median(values[0]), values.min(axis=1))
        return prints[(values <= floor[:, None]).argmax(axis=1)]
    return prints
