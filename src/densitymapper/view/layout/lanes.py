"""Heights for ordered layers: chains run straight, forks open and loops are round."""

import numpy as np
from scipy.sparse import csr_array, diags_array, eye_array
from scipy.sparse.linalg import splu

from ...arrays import Bools, Floats, Ints
from .guide import centred, strengths

# The lanes that a loop as long as the whole lens opens to, and a fork of that length.
_LOOP_HEIGHT = 9.0
_FORK_HEIGHT = 7.0
# Loops and forks open only into what is left of this many lanes, since more would shrink the nodes.
_ROOMY_LANES = 14
# Branches shorter or thinner than these give way to the others.
_TWIG_LENGTH = 6
_THIN = 0.5
_WIDEST_SPRING = 40
_STIFFNESS = 30.0
_ROUNDS = 8


def lane_heights(x: Floats, layers: Ints, edges: Ints, shared: Floats, crowd: int) -> Floats:
    """Heights for nodes numbered in their order, with `x` running from 0 to 1.

    Edges are springs that pull level, the harder the more rows are `shared`, and neighbours in a
    layer push apart when too close. `crowd` is the most nodes in any cover set.
    """
    count = len(x)
    upper = np.flatnonzero(layers[1:] == layers[:-1])
    if not len(upper):
        return np.zeros(count)
    gaps = _gaps(x, layers, edges, upper, np.clip(_ROOMY_LANES - crowd, 0.5, _LOOP_HEIGHT))
    # Edges that span more places could never be level, and would make the system dense.
    from_middle = centred(np.arange(count, dtype=float), layers)
    is_spring = np.ptp(from_middle[edges], axis=1) < _WIDEST_SPRING
    edges, shared = edges[is_spring], shared[is_spring]
    slopes = _differences(edges, count)
    spacings = _differences(np.column_stack([upper, upper + 1]), count)
    weights = _trunk_weights(edges, count) * np.clip(
        strengths(edges, shared).min(axis=1) / _THIN, 0.03, 1
    )
    level = slopes.T @ diags_array(weights) @ slopes + 1e-9 * eye_array(count)
    touching = np.ones(len(upper), bool)
    for _ in range(_ROUNDS):
        push = spacings[touching]
        system = (level + _STIFFNESS * push.T @ push).tocsc()
        factors = splu(system, "MMD_AT_PLUS_A", 0, options={"SymmetricMode": True})
        y: Floats = factors.solve(_STIFFNESS * push.T @ gaps[touching])
        was_touching, touching = touching, spacings @ y < gaps + 1e-6
        if (touching == was_touching).all():
            break
    return y


def _differences(pairs: Ints, count: int) -> csr_array:
    signs = np.tile([-1.0, 1.0], len(pairs))
    return csr_array((signs, pairs.ravel(), 2 * np.arange(len(pairs) + 1)), (len(pairs), count))


def _trunk_weights(edges: Ints, count: int) -> Floats:
    """Up to 1 for an edge whose path goes on both ways, so that twigs bend and trunks do not."""
    reach = np.zeros((2, count))
    for _ in range(_TWIG_LENGTH - 1):
        for side, (source, target) in zip(reach, (edges.T, edges.T[::-1]), strict=True):
            np.maximum.at(side, target, side[source] + 1)
    shorter = np.minimum(reach[0, edges[:, 0]], reach[1, edges[:, 1]])
    return np.asarray(((shorter + 1) / _TWIG_LENGTH) ** 2)


def _gaps(x: Floats, layers: Ints, edges: Ints, upper: Ints, spare: float) -> Floats:
    """The room that each of `upper` wants above the next node. A layer shares `spare` lanes."""
    left, closes_left = _way_to_join(x, edges[:, ::-1], upper)
    right, closes_right = _way_to_join(x, edges, upper)
    ellipse = 2 * _LOOP_HEIGHT * np.sqrt(left * right)
    wedge = _FORK_HEIGHT * (left * closes_left + right * closes_right)
    extra = np.where(closes_left & closes_right, ellipse, wedge)
    wanted = np.bincount(layers[upper], extra)[layers[upper]]
    return np.asarray(1 + extra * spare / np.maximum(wanted, spare))


def _way_to_join(x: Floats, edges: Ints, upper: Ints) -> tuple[Floats, Bools]:
    """Follow both sides of the space below each of `upper`: how far it runs, and if it closes."""
    dead_end = len(x)
    lowest, highest = np.full(dead_end, -1), np.full(dead_end, dead_end)
    np.maximum.at(lowest, edges[:, 0], edges[:, 1])
    np.minimum.at(highest, edges[:, 0], edges[:, 1])
    length, closes = np.zeros(len(upper)), np.zeros(len(upper), bool)
    space, top, bottom = np.arange(len(upper)), upper, upper + 1
    while len(space):
        top, bottom = lowest[top], highest[bottom]
        goes_on = (top >= 0) & (bottom < dead_end)
        space, top, bottom = space[goes_on], top[goes_on], bottom[goes_on]
        length[space] = abs(x[top] + x[bottom] - x[upper[space]] - x[upper[space] + 1]) / 2
        closes[space] = top >= bottom
        space, top, bottom = space[top < bottom], top[top < bottom], bottom[top < bottom]
    return length, closes
