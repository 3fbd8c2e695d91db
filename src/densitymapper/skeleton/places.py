"""Which cells lie in which sets of the cover, and how they hang together there."""

from typing import NamedTuple

import numpy as np
from numba import njit

from ..arrays import Bools, Ints, offsets, packed
from ..cluster.nodes import NOISE
from ..cover.sets import Sets
from ..forest import join, root
from .level import Level
from .links import Links


class Places(NamedTuple):
    """A place is one cell in one set. Places are ordered by cell, then by set."""

    cells: Ints
    sets: Ints

    def find(self, cells: Ints, sets: Ints) -> Ints:
        """The number of each of these places; -1 where the cell is not in the set."""
        keys, wanted = packed(*self), packed(cells, sets)
        at = np.searchsorted(keys, wanted)
        return np.where(np.append(keys, -1 << 62)[at] == wanted, at, -1)

    def pieces(self, touching: Links) -> Ints:
        """For each place, the first place of its piece: the cells that touch within one set."""
        parent = np.arange(len(self.cells))
        starts = offsets(np.bincount(self.cells, minlength=len(touching.starts) - 1))
        _join_touching(touching, starts, self.sets, parent)
        return parent

    def overlaps(self, step: int, touching: Links) -> tuple[Ints, Ints, Ints]:
        """The places whose cell is also in the set `step` further on, those places, and pieces.

        A piece is the cells that touch within the overlap of two sets.
        """
        after = self.find(self.cells, self.sets + step)
        before = np.flatnonzero(after >= 0)
        return before, after[before], Places(self.cells[before], self.sets[before]).pieces(touching)


def find_places(level: Level, sets: Sets) -> tuple[Places, Ints]:
    """The places of the core points, and the place of each slot of `sets`, or -1."""
    n_slots = len(sets.set_of_slot)
    cells, in_sets, of_slot = np.empty((3, n_slots), np.int32)
    of_slot[:] = -1
    place = np.full(int(np.prod(sets.shape)), -1, np.int32)
    found = cells, in_sets, of_slot
    count = _list(*level.members, level.is_core, sets.starts, sets.set_of_slot, place, *found)
    order = np.argsort(packed(cells[:count], in_sets[:count]), kind="stable")
    rank = np.full(count + 1, -1, np.int32)
    rank[order] = np.arange(count)
    return Places(cells[order], in_sets[order]), rank[of_slot]


def label_slots(level: Level, places: Places, place_of_slot: Ints) -> Ints:
    """The cluster that each point is in, in each of its sets."""
    keys, of_place = np.unique(
        packed(places.sets, places.pieces(level.touching)), return_inverse=True
    )
    labels = np.arange(len(keys)) - np.searchsorted(keys, keys >> 32 << 32)
    return np.append(labels[of_place], NOISE).astype(np.int32)[place_of_slot]


@njit(cache=True, nogil=True)
def _list(
    starts: Ints,
    points: Ints,
    is_core: Bools,
    slot_starts: Ints,
    set_of_slot: Ints,
    place: Ints,
    cells: Ints,
    sets: Ints,
    of_slot: Ints,
) -> int:
    count = 0
    for cell in range(len(starts) - 1):
        first = count  # `place` is stale below this
        for wants_core in (True, False):
            for point in points[starts[cell] : starts[cell + 1]]:
                if is_core[point] != wants_core:
                    continue
                for slot in range(slot_starts[point], slot_starts[point + 1]):
                    number = set_of_slot[slot]
                    if place[number] < first and wants_core:
                        place[number], cells[count], sets[count] = count, cell, number
                        count += 1
                    if place[number] >= first:
                        of_slot[slot] = place[number]
    return count


@njit(cache=True, nogil=True)
def _join_touching(touching: Links, starts: Ints, sets: Ints, parent: Ints) -> None:
    for cell in range(len(starts) - 1):
        for link in range(touching.starts[cell], touching.starts[cell + 1]):
            other = touching.targets[link]
            ours, theirs = starts[cell], starts[other]
            while other < cell and ours < starts[cell + 1] and theirs < starts[other + 1]:
                if sets[ours] == sets[theirs]:
                    join(parent, ours, theirs)
                ours, theirs = (
                    ours + (sets[ours] <= sets[theirs]),
                    theirs + (sets[ours] >= sets[theirs]),
                )
    for place in range(len(parent)):
        parent[place] = root(parent, place)
