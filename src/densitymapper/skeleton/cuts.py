"""The cut through a cluster that runs parallel to its border with another."""

import numpy as np
from numba import njit

from ..arrays import Floats, Ints
from .links import Links

_DEPTH = 4  # links back from the border
_BORDER_PER_LINK = 30  # vertices


@njit(cache=True, nogil=True, fastmath=True)
def parallel_cut(
    links: Links,
    labels: Ints,
    either: Ints,
    side: int,
    beyond: int,
    is_thin: bool,
    heat: Floats,
    queue: Ints,
) -> tuple[float, float, float]:
    """Through cluster `side`, beside cluster `beyond`. `either` holds the vertices of one of them.

    Heat spreads in from the border, and each of its contours is a cut. This is their mean over the
    middle half of the vertices that it reaches. Returns the weight, the number of links, and how
    heavy a link of the border is beside one of those. `heat` is all 0, before and after.
    """
    starts, targets, weights = links
    layers = _near_border(links, labels, either, side, beyond, is_thin, heat, queue)
    reached, warmth = queue[: layers[-1]], np.zeros(layers[-1], np.float32)
    for vertex in reached:
        heat[vertex] = 0
    border = n_border = 1e-30
    for vertex in reached[: layers[0]]:
        for link in range(starts[vertex], starts[vertex + 1]):
            if labels[targets[link]] == beyond:
                heat[targets[link]], border, n_border = 1, border + weights[link], n_border + 1
    for warm in layers[:_DEPTH]:  # it spreads by one layer a step
        for at, vertex in enumerate(reached[:warm]):
            gained, total = np.float32(0), np.float32(1e-30)
            for link in range(np.uint64(starts[vertex]), np.uint64(starts[vertex + 1])):
                gained += weights[link] * heat[np.uint32(targets[link])]
                total += weights[link]
            warmth[at] = gained / total
        for at, vertex in enumerate(reached[:warm]):
            heat[vertex] = warmth[at]
    # From here on `heat` is the share of those contours that a vertex lies inside.
    for rank, at in enumerate(np.argsort(-warmth, kind="mergesort")):  # the cold by distance
        heat[reached[at]] = min(max(1.5 - 2 * (rank + 0.5) / len(reached), 0), 1)
    cut = n_cut = 1e-30
    for vertex in reached:
        if not heat[vertex]:
            continue
        for link in range(np.uint64(starts[vertex]), np.uint64(starts[vertex + 1])):
            other = np.uint32(targets[link])
            share = max(heat[vertex] - heat[other], 0) * (labels[other] == side)
            cut, n_cut = cut + weights[link] * share, n_cut + share
    for at, vertex in enumerate(reached):
        heat[vertex] = 0
        if at < layers[0]:
            for other in targets[starts[vertex] : starts[vertex + 1]]:
                heat[other] = 0
    return cut, n_cut, border / n_border / (cut / n_cut)


@njit(cache=True, nogil=True)
def _near_border(
    links: Links,
    labels: Ints,
    either: Ints,
    side: int,
    beyond: int,
    is_thin: bool,
    heat: Floats,
    queue: Ints,
) -> list[int]:
    """Queue the vertices of `side` that lie near `beyond`. Returns where each layer ends."""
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
    layers = [tail]
    # On a sheet, going as far back as the border is long gives the same answer with more rows.
    for _ in range(_DEPTH - 1 + is_thin * tail // _BORDER_PER_LINK):
        for at in range(head, tail):
            head += 1
            for link in range(starts[queue[at]], starts[queue[at] + 1]):
                other = np.uint32(targets[link])
                if not heat[other] and labels[other] == side:
                    queue[tail], heat[other] = other, 1e-30
                    tail += 1
        layers.append(tail)
    return layers
