"""A seam is the links between two groups of points, with the points at their ends."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints, offsets, ranking_keys


class Seams(NamedTuple):
    groups: Ints  # (seams, 2), the lower number first
    links: Ints  # how many cross
    starts: Ints  # side j of seam i has points[starts[2i + j]:starts[2i + j + 1]]
    points: Ints
    saddles: Ints  # (seams, 2): on each side, the end of the densest link


def find_seams(ends: Ints, sides: Ints, spacing: Floats) -> Seams:
    """`ends` holds the links' sources and targets, and `sides` their groups."""
    pairs, seam = np.unique(sides.min(axis=0) << 32 | sides.max(axis=0), return_inverse=True)
    densest, link_spacing = np.full(len(pairs), np.iinfo(np.int64).max), spacing[ends].max(axis=0)
    np.minimum.at(densest, seam, ranking_keys(link_spacing))
    densest &= 0xFFFFFFFF
    saddles = np.take_along_axis(ends[:, densest], sides[:, densest].argsort(axis=0), 0).T.copy()
    keys = np.sort((2 * seam + (sides > sides[::-1])) << 32 | ends, axis=None)
    keys = keys[np.diff(keys, prepend=-1) > 0]
    groups = np.column_stack([pairs >> 32, pairs & 0xFFFFFFFF])
    starts = offsets(np.bincount(keys >> 32))
    return Seams(groups, np.bincount(seam), starts, keys.astype(np.int32), saddles)
