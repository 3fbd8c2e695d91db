"""p-values for a difference between two groups, which hold for any distribution of the values."""

import numpy as np
from scipy.stats import hypergeom, norm, rankdata

from ..arrays import Floats, Ints


def category_p(inside: Ints, outside: Ints) -> Floats:
    """From counts with the categories along the first axis: Fisher's exact test of each category.

    The least p-value is multiplied by the number of tests, of which two categories make one.
    """
    totals = inside + outside
    draw = np.maximum(totals.sum(axis=0), 1), totals, inside.sum(axis=0)
    # The lower tail of one group is the upper tail of the other, which SciPy is quicker at.
    rest = *draw[:2], outside.sum(axis=0)
    tails = np.minimum(hypergeom.sf(inside - 1, *draw), hypergeom.sf(outside - 1, *rest))
    present = np.count_nonzero(totals, axis=0)
    tests = np.where(present > 2, present, 1)
    return np.asarray(np.minimum(2 * tests * tails.min(axis=0, initial=1), 1))


def number_p(inside: Floats, outside: Floats) -> Floats:
    """For each column of two blocks of rows: the rank-sum test, with gaps left out.

    That test's normal approximation is far too bold for a column that is mostly one value, such
    as counts. There, being below, at or above that value is tested as a category.
    """
    values = np.vstack([inside, outside])
    known = ~np.isnan(values)
    ranks = rankdata(np.where(known, values, np.inf), axis=0)
    n_inside, total = known[: len(inside)].sum(axis=0), known.sum(axis=0)
    centred = np.where(known, ranks - (total + 1) / 2, 0)
    pairs = np.maximum(total * (total - 1), 1)
    variance = n_inside * (total - n_inside) / pairs * np.square(centred).sum(axis=0)
    gap = np.maximum(abs(centred[: len(inside)].sum(axis=0)) - 0.5, 0)
    p = 2 * norm.sf(gap / np.sqrt(np.where(variance > 0, variance, 1)))

    median = np.take_along_axis(np.sort(values, axis=0), total[None] // 2, axis=0)
    sides = np.array([values < median, values == median, values > median])
    is_tied = 2 * sides[1].sum(axis=0) >= total
    counts = (part.sum(axis=1) for part in np.split(sides[..., is_tied], [len(inside)], axis=1))
    p[is_tied] = category_p(*counts)
    return np.asarray(p)
