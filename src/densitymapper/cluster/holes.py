"""Close the holes that chance leaves between cells, which a fine cover would show as loops.

A curve has none. On a sheet, cells that touch the same cell are made to touch, which also smooths
its edge. In many dimensions that would join the arms of every fork, so there the holes are found: a
spanning tree grows over the cells, each link that makes a triangle with two known ones is known
too, and a link that is left over closes a hole.
"""

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from ..arrays import Bools, Floats, Ints
from . import constants
from .links import Links, sources

_LONGEST = 6  # cells round a hole, which is also what a sheet's rule fills


def without_chance_holes(touching: Links, bridges: Ints, dimensions: Floats) -> Links:
    """With the `bridges` between cells, and with chords across the holes of a few cells."""
    matrix = _plus(
        csr_array((np.ones_like(touching.weights), *touching[1::-1]), (len(dimensions),) * 2),
        bridges,
    )
    is_high = dimensions >= constants.LOW_DIMENSION
    on_sheet = ~is_high & (dimensions > constants.CURVE_DIMENSION)
    if is_high.any():
        links = _as_links(matrix)
        # With sorted rows, the k-th entry by (target, source) is the reverse of the k-th entry.
        reverse = np.argsort(links.targets, kind="stable")
        chords = np.empty((_LONGEST * matrix.nnz, 2), np.int32)
        scratch = np.full((3, len(is_high)), -1), np.empty_like(reverse), np.zeros(matrix.nnz, bool)
        count = _chords(links, sources(links), reverse, is_high, *scratch, chords)
        matrix = _plus(matrix, chords[:count])
    return _as_links(matrix + matrix[:, on_sheet] @ matrix[on_sheet])


def _plus(matrix: csr_array, pairs: Ints) -> csr_array:
    added = np.ones(pairs.size, np.float32), (pairs.ravel(), pairs[:, ::-1].ravel())
    return (matrix + csr_array(added, matrix.shape)).sorted_indices()


def _as_links(matrix: csr_array) -> Links:
    return Links(matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32), matrix.data)


@njit(cache=True, nogil=True)
def _chords(
    links: Links,
    origins: Ints,
    reverse: Ints,
    may_fill: Bools,
    scratch: Ints,
    pending: Ints,
    is_known: Bools,
    chords: Ints,
) -> int:
    starts, targets, _ = links
    order, link_to, before = scratch[0], scratch[1], scratch[2]
    is_reached, queue = np.zeros(len(order), np.bool_), np.empty(len(order), np.int64)
    n_reached = n_chords = 0
    for root in range(len(order)):
        head = n_reached
        if not is_reached[root]:
            order[n_reached], is_reached[root] = root, True
            n_reached += 1
        while head < n_reached:
            cell = order[head]
            head += 1
            for link in range(starts[cell], starts[cell + 1]):
                if not is_reached[targets[link]]:
                    order[n_reached], is_reached[targets[link]] = targets[link], True
                    n_reached += 1
                    _account(links, origins, reverse, link, link_to, pending, is_known)
    for link in range(len(targets)):
        if not is_known[link]:
            first, last = origins[link], targets[link]
            size = _search(links, is_known, first, last, _LONGEST - 1, before, queue)
            cell = before[last]
            while cell >= 0 and cell != first and (may_fill[first] or may_fill[last]):
                chords[n_chords, 0], chords[n_chords, 1] = cell, last
                n_chords, cell = n_chords + 1, before[cell]
            for at in range(size):
                before[queue[at]] = -1
            _account(links, origins, reverse, link, link_to, pending, is_known)
    return n_chords


@njit(cache=True, nogil=True)
def _account(
    links: Links,
    origins: Ints,
    reverse: Ints,
    link: int,
    link_to: Ints,
    pending: Ints,
    is_known: Bools,
) -> None:
    """Mark a link as known, and so each that then makes a triangle with two known ones."""
    starts, targets, _ = links
    pending[0], n_pending = link, 1
    is_known[link] = is_known[reverse[link]] = True
    while n_pending:
        n_pending -= 1
        first, second = origins[pending[n_pending]], targets[pending[n_pending]]
        for ours in range(starts[first], starts[first + 1]):
            link_to[targets[ours]] = ours
        for theirs in range(starts[second], starts[second + 1]):
            ours = link_to[targets[theirs]]
            if starts[first] <= ours < starts[first + 1] and is_known[ours] != is_known[theirs]:
                new = theirs if is_known[ours] else ours
                is_known[new] = is_known[reverse[new]] = True
                pending[n_pending], n_pending = new, n_pending + 1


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
