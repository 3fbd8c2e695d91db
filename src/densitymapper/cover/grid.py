"""The base intervals: KeplerMapper's, to the last bit."""

from math import prod
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats

MAX_CUBES = 1_000_000


class Axis(NamedTuple):
    """The intervals of one lens column."""

    centres: Floats
    radius: float
    lower: Floats
    upper: Floats
    bounds: tuple[float, float]  # the range that they divide


Grid = tuple[Axis, ...]


def per_column(name: str, value: Any, n_columns: int) -> list[Any]:
    if np.ndim(value) == 0:
        return [value] * n_columns
    if len(value) != n_columns:
        raise ValueError(
            f"{name} has {len(value)} entries but the lens has {n_columns} column(s). "
            "Pass one number, or one for each column."
        )
    return list(value)


def cube_counts(n_cubes: Any, n_columns: int) -> list[int]:
    counts = [int(count) for count in per_column("n_cubes", n_cubes, n_columns)]
    if prod(counts) > MAX_CUBES:
        raise ValueError(
            f"n_cubes={n_cubes} on {n_columns} lens column(s) makes {prod(counts):,} cubes; the "
            f"limit is {MAX_CUBES:,}. Lower n_cubes, or use fewer lens columns."
        )
    return counts


def shape(grid: Grid) -> tuple[int, ...]:
    return tuple(len(axis.centres) for axis in grid)


def make_axis(least: float, most: float, count: int, overlap: float) -> Axis:
    extent = most - least
    inset = (extent - (count - 1) / count * extent) / 2
    radius = extent / (2 * count * (1 - overlap))
    centres = np.linspace(least + inset, most - inset, count)
    lower, upper = centres - radius, centres + radius
    # Without overlap, rounding can leave slivers between the intervals and at the ends.
    lower[0], upper[-1] = min(lower[0], least), max(upper[-1], most)
    upper[:-1] = np.maximum(upper[:-1], np.nextafter(lower[1:], -np.inf))
    return Axis(centres, radius, lower, upper, (least, most))
