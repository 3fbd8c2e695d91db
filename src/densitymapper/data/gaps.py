"""Fill gaps by nearest-neighbour hot-deck imputation: a row copies from one that is like it.

A mean, even of neighbours, lands where no row is (the middle of a ring), and all the rows with that
gap then make a branch of their own. A copied value lands on the data.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..progress import on_threads
from .sampling import spread_sample

_MOST_DONORS = 2000
_BLOCK_ROWS = 256
# Always taking the very nearest would pile rows on a few donors, and leave holes between them.
_CHOICES = 8
# Copies of a few values would make a layer each, so each is jittered over its donors' span.
_SMOOTHING = _CHOICES / 2
_SCRAMBLE = 7919.0
_LENS_SHARE = 0.25  # of the features' variance, as in the neighbour search


@dataclass(frozen=True)
class Donors:
    """Rows to copy from. A lens that was given helps to choose among them."""

    values: Floats  # features and then the lens, with their own gaps
    means: Floats
    variances: Floats
    weights: Floats

    @classmethod
    def among(cls, features: Floats, lens: Floats) -> "Donors":
        values = np.hstack([features, lens])
        is_known, width = ~np.isnan(values), features.shape[1]
        counts = is_known.sum(axis=0).clip(min=1)
        means = values.sum(axis=0, where=is_known) / counts
        centred = np.where(is_known, values - means, 0)
        variances = np.square(centred).sum(axis=0) / counts
        weights = np.ones(len(means))
        share = _LENS_SHARE * (variances[:width].sum() or 1) / max(lens.shape[1], 1)
        weights[width:] = np.sqrt(share / np.where(variances, variances, 1)[width:])
        centred *= weights

        def sample(rows: Ints, count: int) -> Ints:
            return rows[spread_sample(centred[rows], count)]

        # Rows with few gaps make the best donors, but every column needs some that have it.
        n_gaps = (~is_known).sum(axis=1)
        enough = np.sort(n_gaps)[: 2 * _MOST_DONORS][-1]
        rows = sample(np.flatnonzero(n_gaps <= enough), _MOST_DONORS)
        for column in np.flatnonzero(is_known[rows].sum(axis=0) < counts.clip(max=100)):
            rows = np.r_[rows, sample(np.flatnonzero(is_known[:, column]), 100)]
        return cls(values[rows], means, variances * weights**2, weights)

    def fill(self, features: Floats, lens: Floats) -> Floats:
        """A copy of `features` without gaps."""
        filled, width = features.copy(), features.shape[1]
        is_unknown = np.isnan(self.values)
        theirs = np.where(is_unknown, 0, (self.values - self.means) * self.weights)
        # Squared distance over the row's known columns, less the part that is the row's own. A
        # donor's gap counts as a value drawn at random, so it cannot make the donor seem near.
        terms = np.hstack([-2 * theirs, theirs**2 + is_unknown * self.variances]).T
        lacks = np.where(is_unknown.T, np.inf, 0)
        # A column that no row has is constant.
        is_empty = is_unknown[:, :width].all(axis=0)
        filled[:, is_empty] = 0
        scale = np.sqrt(self.variances.sum()) or 1
        least, most = np.fmin.reduce(self.values), np.fmax.reduce(self.values)
        needy = np.flatnonzero(np.isnan(filled).any(axis=1))

        def fill_block(start: int) -> None:
            rows = needy[start : start + _BLOCK_ROWS]
            ours = (np.hstack([filled[rows], lens[rows]]) - self.means) * self.weights
            distances = np.hstack([np.nan_to_num(ours), ~np.isnan(ours)]) @ terms
            # A draw that depends on the row alone, so that it is the same in any order of rows.
            draws = (np.nansum(ours / scale, axis=1) * _SCRAMBLE) % 1
            while len(rows):
                gaps = np.isnan(filled[rows])
                nearest, donors = _draw(distances + lacks[gaps.argmax(axis=1)], draws)
                at, columns = np.nonzero(gaps)
                copied = self.values[donors[at], columns]
                standardised = theirs[donors[at], columns] / scale
                shifts = (2 * (((draws[at] + standardised) * _SCRAMBLE) % 1) - 1).round(2)
                spacings = _spacings(self.values[nearest[at], columns[:, None]])
                jittered = copied + _SMOOTHING * spacings * shifts
                filled[rows[at], columns] = jittered.clip(least[columns], most[columns])
                is_left = np.isnan(filled[rows]).any(axis=1)
                rows, distances, draws = rows[is_left], distances[is_left], draws[is_left]

        on_threads("Filling gaps", fill_block, range(0, len(needy), _BLOCK_ROWS))
        return filled


def _spacings(values: Floats) -> Floats:
    """The median step between each row's sorted values: 0 for a category, whose values repeat."""
    steps = np.sort(np.diff(np.sort(values), append=np.nan))
    counts = (~np.isnan(steps)).sum(axis=1)
    return np.where(counts > 1, steps[np.arange(len(steps)), (counts - 1) // 2], 0)


def _draw(distances: Floats, draws: Floats) -> tuple[Ints, Ints]:
    """For each row, its nearest donors, and the one of them that its draw, from 0 to 1, picks."""
    count = min(_CHOICES, 1 + distances.shape[1] // 20)
    nearest = np.sort(np.argpartition(distances, count - 1)[:, :count])
    is_barred = np.isinf(np.take_along_axis(distances, nearest, axis=1))
    picks = np.arange(count) - (draws * count)[:, None].astype(int)
    chosen: Ints = nearest[np.arange(len(nearest)), (picks % count + count * is_barred).argmin(1)]
    return nearest, chosen
