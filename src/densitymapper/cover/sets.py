"""Which sets of the cover each row is in.

A row's sets are one contiguous range in each lens column, so nothing here is sets × rows.
"""

from dataclasses import dataclass
from math import prod

import numpy as np
from numba import njit

from ..arrays import Floats, Ints, offsets
from .grid import Grid, shape

MAX_MEMBERSHIPS = 50_000_000


@dataclass(frozen=True)
class Sets:
    """A slot is one row's place in one set. Slots are ordered by row, then by set."""

    starts: Ints  # row i has the slots starts[i]:starts[i + 1]
    set_of_slot: Ints  # a flat index into the grid
    u: Floats  # of each slot: the row's distance from the set's centre, in reaches
    shape: tuple[int, ...]

    def by_set(self) -> tuple[Ints, Ints, Ints]:
        """(starts, rows, slots): set s holds rows[starts[s]:starts[s + 1]], in those slots."""
        starts = offsets(np.bincount(self.set_of_slot, minlength=prod(self.shape)))
        rows, slots = np.empty((2, len(self.set_of_slot)), np.int32)
        _group(self.starts, self.set_of_slot, starts.copy(), rows, slots)
        return starts, rows, slots


def find_sets(values: Floats, extra: Floats, grid: Grid, support: float) -> Sets:
    """`values` is lens columns × rows, and `extra` is such an array of reach for each side."""
    reach = extra + np.array([[axis.radius] for axis in grid])
    margin = extra + (support - 1) * reach if support != 1 else extra
    first, count = find_ranges(values, margin, grid)
    centres = np.zeros((len(grid), max(shape(grid))))
    for column, axis in enumerate(grid):
        centres[column, : len(axis.centres)] = axis.centres
    starts = offsets(count.prod(axis=0))
    require_room(starts[-1], values.shape[1])
    starts = starts.astype(np.int32)
    set_of_slot, u = np.empty(starts[-1], np.int32), np.empty(starts[-1])
    sizes = np.array(shape(grid))
    _fill(values, reach, first, count, centres, sizes, support, starts, set_of_slot, u)
    return Sets(starts, set_of_slot, u, shape(grid))


def find_ranges(values: Floats, margin: Floats, grid: Grid) -> tuple[Ints, Ints]:
    """In each lens column, each row's first interval and how many it is in."""
    first, count = np.empty((2, *values.shape), np.int32)
    for j, axis in enumerate(grid):
        _ranges(values[j], margin[0, j], margin[1, j], axis.lower, axis.upper, first[j], count[j])
    return first, count


def require_room(memberships: float, n_rows: int) -> None:
    if memberships > MAX_MEMBERSHIPS:
        raise ValueError(
            f"This cover puts each row in {memberships / n_rows:,.0f} sets on average, "
            f"{memberships:,.0f} memberships in all; the limit is {MAX_MEMBERSHIPS:,}. "
            "Lower n_cubes or perc_overlap, or use fewer lens columns."
        )


@njit(cache=True, nogil=True, error_model="numpy")
def _ranges(
    values: Floats,
    below: Floats,
    above: Floats,
    lower: Floats,
    upper: Floats,
    first: Ints,
    count: Ints,
) -> None:
    n = len(lower)
    per_unit = (n - 1) / (upper[-1] - upper[0]) if upper[-1] > upper[0] else 0.0
    for row in range(len(values)):
        least, most = values[row] - below[row], values[row] + above[row]
        # Arithmetic finds the place; comparing with the bounds settles it, as KeplerMapper does.
        start = int(min(max((least - upper[0]) * per_unit + 1, 0.0), n))
        while start > 0 and upper[start - 1] >= least:
            start -= 1
        while start < n and upper[start] < least:
            start += 1
        stop = int(min(max((most - lower[0]) * per_unit + 1, 0.0), n))
        while stop > 0 and lower[stop - 1] > most:
            stop -= 1
        while stop < n and lower[stop] <= most:
            stop += 1
        first[row], count[row] = start, max(stop - start, 0)


@njit(cache=True, nogil=True, error_model="numpy")
def _fill(
    values: Floats,
    reach: Floats,
    first: Ints,
    count: Ints,
    centres: Floats,
    sizes: Ints,
    support: float,
    starts: Ints,
    set_of_slot: Ints,
    u: Floats,
) -> None:
    for row in range(values.shape[1]):
        start, filled = starts[row], 1
        if start == starts[row + 1]:
            continue
        set_of_slot[start], u[start] = 0, 0.0
        # Each column multiplies the slots so far; going backwards lets that happen in place.
        for column in range(len(values)):
            n = count[column, row]
            for old in range(filled - 1, -1, -1):
                prefix, furthest = set_of_slot[start + old] * sizes[column], u[start + old]
                for step in range(n):
                    index = first[column, row] + step
                    away = centres[column, index] - values[column, row]
                    away = min(abs(away) / max(reach[int(away > 0), column, row], 1e-300), support)
                    set_of_slot[start + old * n + step] = prefix + index
                    u[start + old * n + step] = max(furthest, away)
            filled *= n


@njit(cache=True, nogil=True)
def _group(starts: Ints, set_of_slot: Ints, cursor: Ints, rows: Ints, slots: Ints) -> None:
    for row in range(len(starts) - 1):
        for slot in range(starts[row], starts[row + 1]):
            at = cursor[set_of_slot[slot]]
            rows[at], slots[at] = row, slot
            cursor[set_of_slot[slot]] += 1
