"""Whether columns are in one unit, and their spreads if they are not."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats

# Other metrics are defined on counts, shares or angles, or do their own scaling.
METRICS_OF_LENGTHS = {
    *("euclidean", "l2", "sqeuclidean", "nan_euclidean", "minkowski"),
    *("manhattan", "cityblock", "l1", "chebyshev"),
}
_TAIL = 0.01
_FENCE = 10  # spans of the values between the tails
# A column with this many times less range than the widest has no say in distances.
_DROWNED = 20
# Columns in one unit may include a few that hardly vary, as the corners of images do.
_DROWNED_SHARE = 0.1
_OTHER_UNIT = 1000


class Spread(NamedTuple):
    """Of each column, without gaps and far outliers; 0 where it is constant or empty."""

    means: Floats
    deviations: Floats
    ranges: Floats


def spread_of(block: Floats) -> Spread:
    ordered = np.sort(np.asarray(block.T, np.float64, order="C"))  # NaN goes last
    last = np.maximum((~np.isnan(ordered)).sum(axis=1, keepdims=True) - 1, 0)
    tail = np.where(last < 20, 0, np.ceil(_TAIL * last).astype(int))
    low, high = (np.take_along_axis(ordered, at, axis=1) for at in (tail, last - tail))
    # One cell that holds a code for "no data" must not shrink the rest of its column to a point.
    margin = np.where(high > low, _FENCE * (high - low), np.inf)
    is_near = (ordered >= low - margin) & (ordered <= high + margin)
    counts = np.maximum(is_near.sum(axis=1), 1)
    means = ordered.sum(axis=1, where=is_near) / counts
    ordered -= means[:, None]
    ranges = ordered.max(1, where=is_near, initial=0) - ordered.min(1, where=is_near, initial=0)
    deviations = np.sqrt(np.square(ordered, out=ordered).sum(axis=1, where=is_near) / counts)
    varies = ranges > 1e-13 * np.abs(means)
    return Spread(means, deviations * varies, ranges * varies)


def units_differ(block: Floats) -> bool:
    """Whether the widest columns would drown others in every distance."""
    ranges = spread_of(block).ranges
    ranges = ranges[ranges > 0]
    if len(ranges) < 2:
        return False
    is_drowned = _DROWNED * ranges < ranges.max()
    return bool(is_drowned.mean() >= _DROWNED_SHARE or _OTHER_UNIT * ranges.min() < ranges.max())
