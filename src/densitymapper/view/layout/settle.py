"""Draw a sprawling tree together, so that it fills a picture and its nodes can be large.

Nodes repel one another as charges do, inside a trap whose pull balances charges spread evenly over
an ellipse. The ellipse shrinks slowly from the tree's own extent, so arms bend and seldom cross.
"""

import numpy as np
from numba import njit

from ...arrays import Floats, Ints

_AREA = 3.5  # for each node, with edges about 1 long
_CHARGE = 0.06
_ROUNDS = 250
_LONGEST_STEP = 0.4


def settled(points: Floats, edges: Ints, lengths: Floats, aspect: float) -> Floats:
    """Positions within an ellipse whose width over its height is `aspect`."""
    points = points - points.mean(axis=0)
    goal = np.sqrt(_AREA * len(points) / np.pi * np.array([aspect, 1 / aspect]))
    start = np.maximum(2 * points.std(axis=0), 1)
    progress = np.linspace(0, 1.5, _ROUNDS).clip(max=1)[:, None]
    radii = start * (goal / start) ** progress
    traps = 2 * _CHARGE * len(points) / radii.sum(axis=1, keepdims=True) / radii
    x, y = points.T.copy()
    _simulate(x, y, edges.astype(np.int64), lengths, traps, np.zeros((2, len(points))))
    return np.column_stack([x, y])


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _simulate(
    x: Floats, y: Floats, edges: Ints, lengths: Floats, traps: Floats, speed: Floats
) -> None:
    for turn in range(len(traps)):
        for node in range(len(x)):
            push_x = push_y = 0.0
            for other in range(len(x)):
                dx, dy = x[node] - x[other], y[node] - y[other]
                nearness = 1 / (dx * dx + dy * dy + 0.05)
                # The second term keeps neighbouring arms from passing through each other.
                push = nearness + 2 * nearness * nearness
                push_x, push_y = push_x + push * dx, push_y + push * dy
            speed[0, node] += _CHARGE * push_x - traps[turn, 0] * x[node]
            speed[1, node] += _CHARGE * push_y - traps[turn, 1] * y[node]
        for edge in range(len(edges)):
            a, b = edges[edge, 0], edges[edge, 1]
            dx, dy = x[a] - x[b], y[a] - y[b]
            pull = lengths[edge] / np.sqrt(dx * dx + dy * dy + 1e-9) - 1
            speed[0, a], speed[1, a] = speed[0, a] + pull * dx, speed[1, a] + pull * dy
            speed[0, b], speed[1, b] = speed[0, b] - pull * dx, speed[1, b] - pull * dy
        for node in range(len(x)):
            step = 0.25 * np.sqrt(speed[0, node] ** 2 + speed[1, node] ** 2)
            share = min(1, _LONGEST_STEP / (step + 1e-9))
            x[node] += 0.25 * share * speed[0, node]
            y[node] += 0.25 * share * speed[1, node]
            speed[0, node] *= 0.85 * share
            speed[1, node] *= 0.85 * share
