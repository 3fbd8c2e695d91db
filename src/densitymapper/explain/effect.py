"""One measure of how far apart two groups are, for numbers and categories alike."""

from typing import Any

import numpy as np
from scipy.sparse import issparse
from sklearn.utils.sparsefuncs import mean_variance_axis

from ..arrays import Floats


def effect(inside: Floats, inside_var: Floats, outside: Floats, outside_var: Floats) -> Floats:
    """From means and variances: the correlation with being inside, were the groups of one size.

    It runs from -1 (always lower inside) to 1 (always higher).
    """
    gap = inside - outside
    # The means of a constant column can differ by rounding alone.
    real = abs(gap) > 1e-12 * abs(inside)
    spread = np.sqrt(gap**2 + 2 * (inside_var + outside_var))
    return np.where(real, gap / np.where(real, spread, 1), 0.0)


def share_effect(inside: Floats, outside: Floats) -> Floats:
    """The same measure, for the shares of two groups that have a category."""
    return effect(inside, inside * (1 - inside), outside, outside * (1 - outside))


def moments(block: Any) -> tuple[Floats, Floats]:
    """The mean and variance of each column's finite values; NaN where there are none."""
    if issparse(block):
        mean, variance = mean_variance_axis(block.astype(float), axis=0)
        return mean, variance
    block = np.asarray(block, float)
    finite = np.isfinite(block)
    with np.errstate(invalid="ignore"):
        mean = block.sum(axis=0, where=finite) / finite.sum(axis=0)
        return mean, np.square(block - mean).sum(axis=0, where=finite) / finite.sum(axis=0)
