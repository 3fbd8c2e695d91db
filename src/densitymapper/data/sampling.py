"""A sample of rows that depends on their content, and not on the order of rows or columns."""

from typing import Any

import numpy as np
from scipy.sparse import issparse

from ..arrays import Ints


def spread_sample(values: Any, count: int) -> Ints:
    """At most `count` rows, evenly spaced in the order of their sums."""
    if issparse(values):
        sums, squares = values.sum(axis=1), values.multiply(values).sum(axis=1)
    else:
        sums, squares = values.sum(axis=1), np.einsum("ij,ij->i", values, values)
    order = np.lexsort((squares, sums))
    if len(order) <= count:
        return order
    picks: Ints = order[((np.arange(count) + 0.5) * len(order) / count).astype(int)]
    return picks
