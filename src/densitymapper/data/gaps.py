"""Fill gaps by nearest-neighbour hot-deck imputation: a row copies from one that is like it.

A mean, even of neighbours, lands where no row is (the middle of a ring), and all the rows with that
gap then make a branch of their own. A copied value lands on the data.

Every random choice is a hash of a row's values, so the order of rows and columns has no say. Rows
with the same values are numbered, and each draws for itself. Otherwise all the third-class women
of unknown age would be given one age.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..arrays import Floats, Ints, mixed
from ..progress import on_threads
from .scaling import Spread, spread_of

_MOST_DONORS = 2000
_FEWEST_FOR_A_COLUMN = 100
_BLOCK_ROWS = 256
# Always taking the very nearest would pile rows on a few donors, and leave holes between them.
_CHOICES = 8
# Copies of a few values would make a layer each, so each is jittered over its donors' span.
_SMOOTHING = _CHOICES / 2
_LENS_SHARE = 0.25  # of the features' variance, as in the neighbour search
_STEPS = 2**20  # in a standard deviation; a hash ignores what is finer, such as rounding errors
_TIE = 1e-11  # distances that differ by a smaller share than this are equal


@dataclass(frozen=True)
class Donors:
    """Rows to copy from. A lens that was given helps to choose among them."""

    values: Floats  # features and then the lens, with their own gaps
    spread: Spread
    weights: Floats
    salts: Ints  # a hash of each column

    @classmethod
    def among(cls, features: Floats, lens: Floats) -> "Donors":
        values, width = np.hstack([features, lens]), features.shape[1]
        spread = spread_of(values)
        weights = np.ones(values.shape[1])
        share = _LENS_SHARE * (np.square(spread.deviations[:width]).sum() or 1)
        weights[width:] = np.sqrt(share / max(lens.shape[1], 1)) / _or_one(spread)[width:]
        cells = _cell_hashes(values, spread)
        salts = mixed(cells.sum(axis=1)) @ cells
        order = np.argsort(_draws(cells, salts, np.arange(len(values))))

        # Rows with few gaps make the best donors, but every column needs some that have it.
        is_known = ~np.isnan(values)[order]
        n_gaps = (~is_known).sum(axis=1)
        enough = np.sort(n_gaps)[: 2 * _MOST_DONORS][-1]
        chosen = np.flatnonzero(n_gaps <= enough)[:_MOST_DONORS]
        is_short = is_known[chosen].sum(axis=0) < _FEWEST_FOR_A_COLUMN
        for has_it in is_known.T[is_short]:
            chosen = np.union1d(chosen, np.flatnonzero(has_it)[:_FEWEST_FOR_A_COLUMN])
        return cls(values[order[chosen]], spread, weights, salts)

    def fill(self, features: Floats, lens: Floats, ranks: Ints) -> Floats:
        """A copy of `features` without gaps. Rows that are alike draw in the order of `ranks`."""
        filled, width = features.copy(), features.shape[1]
        means, variances = self.spread.means, np.square(self.spread.deviations * self.weights)
        is_unknown = np.isnan(self.values)
        theirs = np.where(is_unknown, 0, (self.values - means) * self.weights)
        # Squared distance over the row's known columns, less the part that is the row's own. A
        # donor's gap counts as a value drawn at random, so it cannot make the donor seem near.
        terms = np.hstack([-2 * theirs, theirs**2 + is_unknown * variances]).T
        offers = (~is_unknown[:, :width]).T.astype(np.float32)
        least, most = np.fmin.reduce(self.values), np.fmax.reduce(self.values)
        # A column that no row has is constant.
        is_empty = ~offers.any(axis=1)
        needy = np.flatnonzero(np.isnan(filled[:, ~is_empty]).any(axis=1))
        known = np.hstack([filled[needy], lens[needy]])
        all_draws = _draws(_cell_hashes(known, self.spread), self.salts, ranks[needy])
        filled[:, is_empty] = 0
        # Each window of this noise puts donors that are equally near in another order.
        noise = _TIE * np.random.default_rng(0).random(2 * len(theirs))
        shuffles = sliding_window_view(noise, len(theirs))

        def fill_block(start: int) -> None:
            block = slice(start, start + _BLOCK_ROWS)
            rows, draws = needy[block], all_draws[block]
            ours = (known[block] - means) * self.weights
            distances = np.hstack([np.nan_to_num(ours), ~np.isnan(ours)]) @ terms
            distances += shuffles[draws % len(shuffles)] * (abs(distances) + _TIE * variances.sum())
            while len(rows):
                gaps = np.isnan(filled[rows])
                has_any = gaps.astype(np.float32) @ offers > 0
                nearest, donors = _pick(np.where(has_any, distances, np.inf), _fractions(draws))
                at, columns = np.nonzero(gaps)
                shifts = 2 * _fractions(draws[at] + self.salts[columns]) - 1
                spacings = _spacings(self.values[nearest[at], columns[:, None]])
                jittered = self.values[donors[at], columns] + _SMOOTHING * spacings * shifts
                filled[rows[at], columns] = jittered.clip(least[columns], most[columns])
                is_left = np.isnan(filled[rows]).any(axis=1)
                rows, distances, draws = rows[is_left], distances[is_left], draws[is_left]

        on_threads("Filling gaps", fill_block, range(0, len(needy), _BLOCK_ROWS))
        return filled


def _or_one(spread: Spread) -> Floats:
    return np.where(spread.deviations > 0, spread.deviations, 1)


def _fractions(bits: Ints) -> Floats:
    """From 0 to under 1."""
    return np.asarray((mixed(bits) >> 11) / 2**53)


def _cell_hashes(values: Floats, spread: Spread) -> Any:
    steps = np.rint((values - spread.means) / _or_one(spread) * _STEPS) + 0.0  # -0 becomes 0
    return mixed(np.where(np.isnan(steps), np.inf, steps).view(np.uint64))


def _draws(cells: Any, salts: Ints, ranks: Ints) -> Any:
    """A random integer for each row, from its values and its number among the rows like it."""
    keys = mixed(cells + salts).sum(axis=1)
    order = np.lexsort((ranks, keys))
    keys[order] += (np.arange(len(keys)) - np.searchsorted(keys[order], keys[order])).astype("u8")
    return mixed(keys)


def _spacings(values: Floats) -> Floats:
    """The median step between each row's sorted values: 0 for a category, whose values repeat."""
    steps = np.sort(np.diff(np.sort(values), append=np.nan))
    counts = (~np.isnan(steps)).sum(axis=1)
    return np.where(counts > 1, steps[np.arange(len(steps)), (counts - 1) // 2], 0)


def _pick(distances: Floats, draws: Floats) -> tuple[Ints, Ints]:
    """For each row, its nearest donors, and the one of them that its draw, from 0 to 1, picks."""
    count = min(_CHOICES, 1 + distances.shape[1] // 20)
    nearest = np.sort(np.argpartition(distances, count - 1)[:, :count])
    is_barred = np.isinf(np.take_along_axis(distances, nearest, axis=1))
    picks = np.arange(count) - (draws * count)[:, None].astype(int)
    chosen: Ints = nearest[np.arange(len(nearest)), (picks % count + count * is_barred).argmin(1)]
    return nearest, chosen
