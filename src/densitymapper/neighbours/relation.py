"""Whether the features say anything about the lens."""

from dataclasses import replace

import numpy as np

from .dimension import inverse_dimensions
from .index import build_index
from .nearest import Neighbours

_SAMPLE = 1000
_NEIGHBOURS = 8
_CLOSE = 0.1  # the share of all pairs that count as close in the lens
_SURE = 3.5  # standard errors


def hides_features(joined: Neighbours, dimension: float) -> bool:
    """Whether the lens is mere noise beside features of over this `dimension`.

    In many dimensions the lens is the widest direction, so it decides who is whose neighbour. That
    is of use only if rows that are alike are close in the lens more often than any others are.
    """
    some = np.arange(0, len(joined.positions), 1 + len(joined.positions) // _SAMPLE)
    sample, n = joined.space.take(some), len(some)
    is_thin = inverse_dimensions(joined.distances[some]).mean() > 1 / dimension
    if is_thin or not sample.lens.shape[1] or n <= _NEIGHBOURS / _CLOSE:
        return False
    index = build_index(replace(sample, lens=sample.lens[:, :0]), _NEIGHBOURS + 1)
    positions, distances = index.nearest(None, _NEIGHBOURS + 1)
    lens, strangers = sample.lens[index.order], np.random.default_rng(0).permutation(n)
    alike, unlike = (
        np.linalg.norm(each[positions[:, 1:]] - each[:, None], axis=2)
        for each in (lens, lens[strangers])
    )
    limit = np.quantile(unlike, _CLOSE)
    found, chance = np.mean(alike <= limit), np.mean(unlike <= limit)
    # Both shares vary, and most pairs are counted from both ends.
    error = 2 * np.sqrt(chance * (1 - chance) / alike.size)
    return bool(
        found - chance < _SURE * error and inverse_dimensions(distances).mean() < 1 / dimension
    )
