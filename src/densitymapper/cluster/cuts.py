"""The weights of cuts between and through labelled groups of a graph's vertices."""

import numpy as np
from numba import njit

from ..arrays import Floats, Ints
from .links import Links

_SWEEPS = 3
_FEWEST = 5  # vertices, to say anything about a part of a cut


@njit(cache=True, nogil=True, fastmath=True)
def cut_between(
    links: Links, labels: Ints, group: Ints, beyond: int, values: Floats, low: float, high: float
) -> float:
    """The cut from the vertices `group` to label `beyond`, estimated from those in a range."""
    starts, targets, weights = links
    cut, count = 0.0, 0
    for vertex in group:
        if low <= values[vertex] <= high:
            count += 1
            for link in range(starts[vertex], starts[vertex + 1]):
                cut += weights[link] * (labels[np.uint32(targets[link])] == beyond)
    return cut * len(group) / count if count >= _FEWEST else 1e300


@njit(cache=True, nogil=True, fastmath=True)
def parallel_cut(
    links: Links,
    labels: Ints,
    either: Ints,
    side: int,
    beyond: int,
    depth: int,
    slack: float,
    heat: Floats,
    queue: Ints,
) -> float:
    """A cut through group `side`, parallel to its border with `beyond`, less `slack` degrees.

    Heat spreads in from the border, and the cut parts the warmer half of the vertices within
    `depth` links from the rest. `either` holds the vertices of one of the two groups. `heat` is all
    0, before and after.
    """
    starts, targets, weights = links
    reached = queue[: _near_border(links, labels, either, side, beyond, depth, heat, queue)]
    for _ in range(_SWEEPS):
        for vertex in reached:
            warmth = total = np.float32(1e-30)
            for link in range(starts[vertex], starts[vertex + 1]):
                other = np.uint32(targets[link])
                is_beyond = labels[other] == beyond
                warmth += weights[link] * (heat[other] + np.float32(is_beyond))
                total += weights[link] * np.float32(is_beyond | (labels[other] == side))
            heat[vertex] = warmth / total
    middle, cut, volume = np.median(heat[reached]), 0.0, 0.0
    for vertex in reached:
        if heat[vertex] > middle:
            for link in range(starts[vertex], starts[vertex + 1]):
                other = np.uint32(targets[link])
                volume += weights[link]
                cut += weights[link] * ((labels[other] == side) & (heat[other] <= middle))
    for vertex in reached:
        heat[vertex] = 0
    return cut - slack * volume / (len(reached) / 2)


@njit(cache=True, nogil=True)
def _near_border(
    links: Links,
    labels: Ints,
    either: Ints,
    side: int,
    beyond: int,
    depth: int,
    heat: Floats,
    queue: Ints,
) -> int:
    """Queue the vertices of `side` within `depth` links of `beyond`, and mark them in `heat`."""
    starts, targets, _ = links
    head = tail = 0
    for vertex in either:
        is_inside = labels[vertex] == side
        for link in range(starts[vertex], starts[vertex + 1]):
            if labels[np.uint32(targets[link])] == (beyond if is_inside else side):
                edge = vertex if is_inside else targets[link]
                if not heat[edge]:
                    queue[tail], heat[edge] = edge, 1e-30
                    tail += 1
    for _ in range(depth - 1):
        for at in range(head, tail):
            head += 1
            for link in range(starts[queue[at]], starts[queue[at] + 1]):
                other = np.uint32(targets[link])
                if not heat[other] and labels[other] == side:
                    queue[tail], heat[other] = other, 1e-30
                    tail += 1
    return tail
