"""A seam is the links between two groups of points, with the points at their ends."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints, offsets


class Seams(NamedTuple):
    groups: Ints  # (seams, 2), the lower number first
    links: Ints  # how many cross
    starts: Ints  # side j of seam i has points[starts[2i + j]:starts[2i + j + 1]]
    points: Ints
    saddles: Floats  # the spacing at the densest crossing


def find_seams(ends: Ints, sides: Ints, spacing: Floats) -> Seams:
    """`ends` holds the links' sources and targets, and `sides` their groups."""
    pairs, seam = np.unique(sides.min(axis=0) << 32 | sides.max(axis=0), return_inverse=True)
    saddles = np.full(len(pairs), np.inf, np.float32)
    np.minimum.at(saddles, seam, spacing[ends].max(axis=0))
    keys = np.sort((2 * seam + (sides > sides[::-1])) << 32 | ends, axis=None)
    keys = keys[np.diff(keys, prepend=-1) > 0]
    groups = np.column_stack([pairs >> 32, pairs & 0xFFFFFFFF])
    starts = offsets(np.bincount(keys >> 32))
    return Seams(groups, np.bincount(seam), starts, keys.astype(np.int32), saddles)
