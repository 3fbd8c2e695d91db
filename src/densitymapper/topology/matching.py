"""Match points in the plane to distinct targets nearby, without listing the pairs in reach.

Thousands of loops of much the same height are all in reach of each other. So the targets sit in
a binary tree of bounding boxes, from which a search takes each at most once.
"""

import numpy as np
from numba import njit

from ..arrays import Bools, Floats, Ints


class Matcher:
    """Bipartite matching by augmenting paths. Each call starts from what the last one found."""

    def __init__(self, points: Floats, targets: Floats) -> None:
        self._points = np.array(points, np.float64)
        self._targets = _in_tree_order(targets)
        self._mates = np.full(len(points), -1)

    def gaps(self) -> Floats:
        """The distance from each point to its target; infinite if it has none."""
        gaps = np.abs(self._points - self._targets[self._mates]).max(axis=1)
        return np.where(self._mates >= 0, gaps, np.inf)

    def match(self, wanted: Ints, reach: float) -> bool:
        """Try to give each of the `wanted` points a target within `reach`."""
        mates, size = self._mates, len(self._targets)
        kept = wanted[self.gaps()[wanted] <= reach]
        held = mates[kept]
        mates[:] = -1
        mates[kept] = held
        while len(roots := wanted[mates[wanted] < 0]):
            owners = np.full(size, -1)
            owners[mates[mates >= 0]] = np.flatnonzero(mates >= 0)
            free, taken = (
                _bounding_boxes(self._targets, live) for live in (owners < 0, owners >= 0)
            )
            root_of, reached_from = np.full((2, len(mates)), -1)
            root_of[roots] = roots
            queue = np.resize(roots, len(roots) + 2 * size)
            state = mates, owners, root_of, reached_from, queue
            if not _augment(self._points, float(reach), free, taken, len(roots), *state):
                return False
        return True


def _in_tree_order(targets: Floats) -> Floats:
    """The targets as the leaves of a k-d tree, padded with NaN to a power of two."""
    depth = (len(targets) - 1).bit_length()
    ordered = np.full((2**depth, 2), np.nan)
    ordered[: len(targets)] = targets
    for level in range(depth):
        blocks = ordered.reshape(2**level, -1, 2)
        order = np.argsort(blocks[:, :, level % 2], axis=1)
        ordered = np.take_along_axis(blocks, order[:, :, None], axis=1).reshape(-1, 2)
    return ordered


def _bounding_boxes(targets: Floats, live: Bools) -> Floats:
    """For each tree node, (least x, least y, −most x, −most y) of the live targets below it."""
    size = len(targets)
    boxes = np.full((2 * size, 4), np.inf)
    np.fmin(np.hstack([targets, -targets]), np.inf, out=boxes[size:], where=live[:, None])
    while size := size // 2:
        children = boxes[2 * size : 4 * size]
        np.minimum(children[::2], children[1::2], out=boxes[size : 2 * size])
    return boxes


@njit(cache=True, nogil=True)
def _pop_within_reach(boxes: Floats, x: float, y: float, reach: float) -> int:
    """Remove and return a target within reach, or −1."""
    size, at = len(boxes) // 2, 1
    while at:
        if (
            boxes[at, 0] - x > reach
            or boxes[at, 1] - y > reach
            or boxes[at, 2] + x > reach
            or boxes[at, 3] + y > reach
        ):
            while at % 2:
                at //= 2
            at += at > 0
        elif at < size:
            at *= 2
        else:
            for side in range(4):
                above = at
                boxes[at, side] = np.inf
                while above > 1:
                    own, sibling = boxes[above, side], boxes[above ^ 1, side]
                    above //= 2
                    boxes[above, side] = own if own < sibling else sibling
            return at - size
    return -1


@njit(cache=True, nogil=True)
def _augment(
    points: Floats,
    reach: float,
    free: Floats,
    taken: Floats,
    tail: int,
    mates: Ints,
    owners: Ints,
    root_of: Ints,
    reached_from: Ints,
    queue: Ints,
) -> bool:
    """Grow an alternating tree from every unmatched point, and use each that finds a free target.

    A point takes one target a turn, so that no tree uses up the targets that others need.
    """
    head, grew = 0, False
    while head < tail:
        point, head = queue[head], head + 1
        if mates[root_of[point]] >= 0:
            continue
        target = _pop_within_reach(free, points[point, 0], points[point, 1], reach)
        if target >= 0:
            grew = True
            while point >= 0:
                mates[point], target = target, mates[point]
                point = reached_from[point]
            continue
        target = _pop_within_reach(taken, points[point, 0], points[point, 1], reach)
        if target >= 0:
            owner = owners[target]
            root_of[owner], reached_from[owner] = root_of[point], point
            queue[tail], queue[tail + 1], tail = owner, point, tail + 2
    return grew
