"""Array types and small helpers that every stage shares."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
AnyArray = TypeVar("AnyArray", bound=NDArray[Any])


def read_only(array: AnyArray) -> AnyArray:
    array.flags.writeable = False
    return array


def mixed(bits: Any) -> Any:
    """SplitMix64's hash of 64-bit integers. State files hold its results, so it must not change."""
    bits = bits + np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB):
        bits = (bits ^ bits >> np.uint64(shift)) * np.uint64(factor)
    return bits ^ bits >> np.uint64(31)


def packed(high: Ints, low: Ints) -> Ints:
    """Pairs of 32-bit integers as single keys, which sort by `high` and then by `low`."""
    keys: Ints = np.left_shift(high, 32, dtype=np.int64)
    keys |= low
    return keys


def offsets(counts: Ints | Bools) -> Ints:
    """Where each of consecutive runs of these lengths starts, followed by the total."""
    starts = np.zeros(len(counts) + 1, np.int64)
    np.cumsum(counts, out=starts[1:])
    return starts


def sums_by(labels: Ints, values: NDArray[Any], fewest: int = 0) -> Floats:
    """The sum of the values that have each label, for at least `fewest` labels."""
    return np.asarray(np.bincount(labels, values, fewest), float)


def pair_keys(pairs: Ints) -> Ints:
    """One key for each row of two integers, whichever of them comes first."""
    return packed(pairs.min(axis=-1), pairs.max(axis=-1))
