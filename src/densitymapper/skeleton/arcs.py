"""Arcs: the stretches of a branch along which the lens only rises or only falls.

An arc has one node in each set, so noise can add no fork or loop to it.
"""

import numpy as np

from ..arrays import Floats, Ints, sums_by
from .skeleton import Skeleton


def find_arcs(skeleton: Skeleton, lens: Floats) -> Ints:
    """Each community's arc at the default level. `lens` is that of each point."""
    paths, sections, labels = skeleton.branches
    if lens.shape[1] > 1:  # a grid shows the bends itself
        return labels
    of_point, values = np.append(sections, -1)[skeleton.communities] + 1, lens[:, 0] - lens[0, 0]
    sizes = np.bincount(of_point)[1:].clip(1)
    means = sums_by(of_point, values)[1:] / sizes
    deviations = np.sqrt((sums_by(of_point, values**2)[1:] / sizes - means**2).clip(0))
    arcs, count = np.zeros(len(means), np.int32), 0
    for path in paths:
        if len(path) > 1 and path[0] == path[-1]:  # a ring is opened at its lowest
            path = np.roll(path[1:], -means[path[1:]].argmin()).tolist()
        least = float(np.median(deviations[path]))  # a lesser turn is lost in the sections' spread
        arcs[path] = count + _folds_before(means[path].tolist(), least)
        count = arcs[path[-1]] + 1
    return arcs[sections]


def _folds_before(values: list[float], least: float) -> Ints:
    """For each value, how often those before it have turned back by more than `least`."""
    folds, low, high, direction = np.zeros(len(values), np.int32), 0, 0, 0
    for at, value in enumerate(values):
        low, high = (at if value < values[low] else low), (at if value > values[high] else high)
        if direction <= 0 and value - values[low] > least:
            folds[low + 1 :] += direction != 0
            direction, high = 1, at
        elif direction >= 0 and values[high] - value > least:
            folds[high + 1 :] += direction != 0
            direction, low = -1, at
    return folds
