"""The weights of cuts between and through labelled groups of a graph's vertices."""

import numpy as np
from numba import njit

from ..arrays import Floats, Ints
from .links import Links

_DEPTH = 4  # links back from a border, at the least
_BORDER_PER_LINK = 30  # vertices
_SWEEPS = 3
_COLD = 1e-4  # heat that came by way of stray points, and so from no one direction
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
    slack: float,
    heat: Floats,
    queue: Ints,
) -> tuple[float, float]:
    """A cut through group `side`, parallel to its border with group `beyond`.

    Heat spreads in from the border, and the cut parts the warmer half of the vertices that it
    reaches from the rest. Returns the cut's weight, less `slack` times a vertex's degree, and how
    heavy a link of the border is beside one of the cut. `either` holds the vertices of one of the
    two groups. `heat` is all 0, before and after.
    """
    starts, targets, weights = links
    reached = queue[: _near_border(links, labels, either, side, beyond, heat, queue)]
    for _ in range(_SWEEPS):
        for vertex in reached:
            warmth = total = np.float32(1e-30)
            for link in range(starts[vertex], starts[vertex + 1]):
                other = np.uint32(targets[link])
                is_beyond = labels[other] == beyond
                warmth += weights[link] * (heat[other] + np.float32(is_beyond))
                total += weights[link] * np.float32(is_beyond | (labels[other] == side))
            heat[vertex] = warmth / total
    warm = heat[reached]
    middle = np.median(warm[warm >= _COLD * warm.max()])
    cut = border = volume = 0.0
    n_cut = n_border = n_warm = 0
    for vertex in reached:
        if heat[vertex] > middle:
            n_warm += 1
            for link in range(starts[vertex], starts[vertex + 1]):
                other = np.uint32(targets[link])
                is_cut = (labels[other] == side) & (heat[other] <= middle)
                is_beyond = labels[other] == beyond
                volume += weights[link]
                cut, n_cut = cut + weights[link] * is_cut, n_cut + is_cut
                border, n_border = border + weights[link] * is_beyond, n_border + is_beyond
    for vertex in reached:
        heat[vertex] = 0
    return cut - slack * volume / max(n_warm, 1), border * n_cut / max(cut * n_border, 1e-30)


@njit(cache=True, nogil=True)
def _near_border(
    links: Links,
    labels: Ints,
    either: Ints,
    side: int,
    beyond: int,
    heat: Floats,
    queue: Ints,
) -> int:
    """Queue the vertices of `side` that lie near `beyond`, and mark them in `heat`."""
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
    # Going as far back as the border is long gives the same answer with more rows.
    for _ in range(_DEPTH - 1 + tail // _BORDER_PER_LINK):
        for at in range(head, tail):
            head += 1
            for link in range(starts[queue[at]], starts[queue[at] + 1]):
                other = np.uint32(targets[link])
                if not heat[other] and labels[other] == side:
                    queue[tail], heat[other] = other, 1e-30
                    tail += 1
    return tail
