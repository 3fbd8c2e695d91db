"""Fill the faces of a mesh, which may be far wider than the steps between its vertices.

A spanning tree grows over the cells, each link that makes a triangle with two known ones is known
too, and a link that is left over closes a hole. Chords fill the short ones.
"""

import numpy as np
from numba import njit

from ..arrays import Bools, Ints
from .links import Links, members, sources


def find_chords(links: Links, longest: int) -> Ints:
    """Pairs of cells, across each hole that up to `longest` go round. Links must be sorted."""
    n, origins = len(links.targets), sources(links)
    # With sorted rows, the k-th entry by (target, source) is the reverse of the k-th entry.
    reverse = members(links.targets)[1]
    # The first link of each cell to an earlier one makes a forest, which later links join up.
    tree = links.starts[:-1][np.diff(links.starts) > 0]
    tree = tree[links.targets[tree] < origins[tree]]
    chords = np.empty((longest * n, 2), np.int32)
    scratch = np.full((3, len(links.starts)), -1), np.empty(n, np.int64), np.zeros(n, bool)
    return chords[: _chords(links, origins, reverse, tree, longest, *scratch, chords)]


@njit(cache=True, nogil=True)
def _chords(
    links: Links,
    origins: Ints,
    reverse: Ints,
    tree: Ints,
    longest: int,
    scratch: Ints,
    pending: Ints,
    is_known: Bools,
    chords: Ints,
) -> int:
    starts, targets, _ = links
    link_to, before, queue = scratch[0], scratch[1], scratch[2]
    n_unknown, n_pending, n_chords = starts[1:] - starts[:-1], 0, 0

    def learn(link: int, n_pending: int) -> int:
        is_known[link] = is_known[reverse[link]] = True
        n_unknown[origins[link]] -= 1
        n_unknown[targets[link]] -= 1
        pending[n_pending] = link
        return n_pending + 1

    for link in tree:
        n_pending = learn(link, n_pending)
    for link in range(len(targets)):
        while n_pending:
            n_pending -= 1
            first, second = origins[pending[n_pending]], targets[pending[n_pending]]
            if n_unknown[first] or n_unknown[second]:
                for ours in range(starts[first], starts[first + 1]):
                    link_to[targets[ours]] = ours
                for theirs in range(starts[second], starts[second + 1]):
                    ours = link_to[targets[theirs]]
                    is_triangle = starts[first] <= ours < starts[first + 1]
                    if is_triangle and is_known[ours] != is_known[theirs]:
                        n_pending = learn(theirs if is_known[ours] else ours, n_pending)
        if not is_known[link]:
            first, last = origins[link], targets[link]
            size = _search(links, is_known, first, last, longest - 1, before, queue)
            cell = before[last]
            while cell >= 0 and cell != first:
                chords[n_chords, 0], chords[n_chords, 1] = cell, last
                n_chords, cell = n_chords + 1, before[cell]
            for at in range(size):
                before[queue[at]] = -1
            n_pending = learn(link, n_pending)
    return n_chords


@njit(cache=True, nogil=True)
def _search(
    links: Links, is_known: Bools, first: int, last: int, depth: int, before: Ints, queue: Ints
) -> int:
    """Breadth first along known links, up to `depth` or to `last`. Returns the queue's length."""
    starts, targets, _ = links
    queue[0], before[first], head, tail = first, first, 0, 1
    for _ in range(depth):
        for at in range(head, tail):
            head += 1
            for link in range(starts[queue[at]], starts[queue[at] + 1]):
                if is_known[link] and before[targets[link]] < 0:
                    queue[tail], before[targets[link]] = targets[link], queue[at]
                    tail += 1
            if before[last] >= 0:
                return tail
    return tail
