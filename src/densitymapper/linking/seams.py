"""A seam is the links between two groups of points, with the points at their ends."""

from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints, offsets, packed, ranking_keys

_LOW_HALF = 0xFFFFFFFF


class Seams(NamedTuple):
    groups: Ints  # (seams, 2), the lower number first
    links: Ints  # how many cross
    starts: Ints  # side j of seam i has points[starts[2i + j]:starts[2i + j + 1]]
    points: Ints
    saddles: Ints  # (seams, 2): on each side, the end of the densest link


def find_seams(ends: Ints, sides: Ints, spacing: Floats) -> Seams:
    """`ends` holds the links' sources and targets, and `sides` their groups."""
    pairs, seam = np.unique(packed(sides.min(axis=0), sides.max(axis=0)), return_inverse=True)
    densest = np.full(len(pairs), np.iinfo(np.int64).max)
    np.minimum.at(densest, seam, ranking_keys(np.maximum(spacing[ends[0]], spacing[ends[1]])))
    densest &= _LOW_HALF
    saddles = np.take_along_axis(ends[:, densest], sides[:, densest].argsort(axis=0), 0).T.copy()

    keys = packed(2 * seam.astype(np.int32) + (sides > sides[::-1]), ends).ravel()
    keys.sort()
    keys = keys[np.r_[True, keys[1:] != keys[:-1]]]
    groups = np.column_stack([pairs >> 32, pairs & _LOW_HALF])
    starts = offsets(np.bincount(keys >> 32))
    return Seams(groups, np.bincount(seam), starts, keys.astype(np.int32), saddles)
