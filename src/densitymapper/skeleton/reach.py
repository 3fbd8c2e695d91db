"""How far rows must reach along the lens for the skeleton to hold together in any cover.

One shared row makes an edge, so the default clusterer borrows far fewer rows than a clusterer that
must find its clusters again in each set.
"""

import numpy as np

from ..arrays import Floats
from .level import Level
from .links import members, sources


def find_reach(level: Level) -> tuple[Floats, Floats]:
    """The lens at which to place each point, and its spans as (2, columns, points).

    A core point spans halfway to the next of its cell, and cells that touch span the lens between
    them. Any other point is placed within its cell's range, so that noise makes no flares.
    """
    lens = level.lens
    core = np.flatnonzero(level.is_core)
    cells = level.cells[core]
    ends = np.stack([sources(level.touching), level.touching.targets])
    placed, spans = lens.copy(), np.zeros((2, *lens.T.shape))
    riding = np.flatnonzero(~level.is_core & (level.cells >= 0))
    for column, values in enumerate(lens.T):
        order = np.argsort(values[core])
        order = order[members(cells[order])[1]]
        points, is_last = core[order], np.append(np.diff(cells[order]) != 0, True)
        halves = np.diff(values[points]) / 2 * ~is_last[:-1]
        below, above = spans[:, column]
        below[points[1:]] = above[points[:-1]] = halves
        lowest, highest = points[np.roll(is_last, 1)], points[is_last]
        halves = (values[lowest[ends[1]]] - values[highest[ends[0]]]) / 2
        np.maximum.at(above, highest[ends[0]], halves)
        np.maximum.at(below, lowest[ends[1]], halves)
        bounds = (values[each[level.cells[riding]]] for each in (lowest, highest))
        placed[riding, column] = np.clip(values[riding], *bounds)
    return placed, spans
