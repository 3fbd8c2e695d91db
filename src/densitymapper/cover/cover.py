"""The density-based cover: a grid over the lens, and how far each row reaches into it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats
from ..data.column import as_numbers
from ..data.scale import Scale
from .grid import Grid, cube_counts, make_axis, per_column
from .kernels import BUILT_IN, Kernel, read_kernel
from .sets import Sets, find_ranges, find_sets, require_room
from .widening import local, sigmoid

_SAMPLE = 1000
_CUBES_PER_ROW = 10


class Extents(NamedTuple):
    """For each lens column, an array of (least, most) for each interval, in the lens's units."""

    base: tuple[Floats, ...]
    reach: tuple[Floats, ...]  # over the rows of the widened sets; NaN where there are none


@dataclass(frozen=True)
class Cover:
    grid: Grid
    scale: Scale
    kernel: Kernel
    c_max: float
    ends: Floats  # (2, columns): values beyond these count as lying on them

    def sets(
        self, values: Floats, spans: Floats | None = None, extra: Floats | float = 0.0
    ) -> Sets:
        """The sets of rows with these scaled lens values. Without `spans`, they are not widened.

        `spans` is (2, columns, rows): how far below and above its value each row must reach.
        `extra` is a reach beyond the base radius that it has in any case.
        """
        columns = np.clip(values.T, *self.ends[:, :, None], order="C")
        margins = np.zeros((2, *columns.shape))
        if spans is not None:
            for j, axis in enumerate(self.grid):
                margins[:, j] = local(spans[:, j], axis)
            np.maximum(margins, extra, out=margins)
            # A row on a boundary stays inside in any units and at any offset.
            margins += [[1e-6 * a.radius + 4 * np.spacing(abs(a.centres).max())] for a in self.grid]
        return find_sets(columns, margins, self.grid, self.kernel.support)

    def base_sets(self, values: Floats) -> Sets:
        """The base intervals, whatever the kernel."""
        return replace(self, kernel=BUILT_IN["square"]).sets(values)

    def sigmoid(self, beta: Floats, fitted_beta: Floats) -> Floats:
        """The paper's `extra` reach, as lens columns × rows."""
        columns = zip(beta.T, fitted_beta.T, self.grid, strict=True)
        return np.array([sigmoid(*column, self.c_max) for column in columns])

    def extents(self, sets: Sets, lens: Floats) -> Extents:
        starts, rows, _ = sets.by_set()
        occupied = np.flatnonzero(np.diff(starts))
        base, reach = [], []
        for j, interval in enumerate(np.unravel_index(occupied, sets.shape)):
            axis = self.grid[j]
            base.append(self.scale.back(np.column_stack([axis.lower, axis.upper]), j))
            reach.append(np.full((len(axis.centres), 2), np.nan))
            values = lens[:, j][rows]
            for end, extreme in zip(reach[j].T, (np.fmin, np.fmax), strict=True):
                extreme.at(end, interval, extreme.reduceat(values, starts[occupied]))
        return Extents(tuple(base), tuple(reach))


def make_cover(scale: Scale, settings: Mapping[str, Any]) -> Cover:
    n_columns = scale.values.shape[1]
    counts = cube_counts(settings["n_cubes"], n_columns)
    overlaps = per_column("perc_overlap", settings["perc_overlap"], n_columns)
    is_plain = settings["widening"] == "none"
    if not is_plain and max(counts) > (most := max(_CUBES_PER_ROW * len(scale.values), 1000)):
        raise ValueError(
            f"n_cubes={settings['n_cubes']} would put each row in a long run of sets by itself; "
            f"for {len(scale.values):,} rows the limit is {most:,}. Lower n_cubes."
        )
    limits = _read_limits(settings["limits"], scale)
    is_free = np.isinf(limits)
    bounds = np.where(is_free, scale.range if is_plain else scale.bulk, limits)
    if (bounds[0] > bounds[1]).any():
        raise ValueError(
            f"limits must be (least, most) and overlap the lens; got {settings['limits']!r}."
        )
    grid = tuple(
        make_axis(least, most, count if is_plain or most > least else 1, overlap)
        for (least, most), count, overlap in zip(bounds.T, counts, overlaps, strict=True)
    )
    # The end intervals take the fitted outliers; new rows further out are outside the cover.
    ends = np.where(is_free & (bounds != scale.range), bounds, [[-np.inf], [np.inf]])
    kernel = read_kernel(settings["kernel"])
    # A sample of the base intervals' rows shows a hopeless cover before the neighbour search.
    sample = np.ascontiguousarray(scale.values[:: 1 + len(scale.values) // _SAMPLE].T)
    per_row = find_ranges(sample, np.zeros((2, *sample.shape)), grid)[1].prod(axis=0).mean()
    require_room(per_row * len(scale.values), len(scale.values))
    return Cover(grid, scale, kernel, settings["c_max"], ends)


def _read_limits(limits: Any, scale: Scale) -> Floats:
    """(2, columns) on the lens's scale; infinite where the data decides."""
    n_columns = scale.values.shape[1]
    if limits is None:
        return np.full((2, n_columns), np.inf)
    pairs = per_column("limits", [limits] if np.ndim(limits) == 1 else limits, n_columns)
    try:
        ends = np.array([[as_numbers([end])[0][0] for end in pair] for pair in pairs]).T
    except TypeError:
        raise ValueError(f"limits must hold numbers, dates or None; got {limits!r}.") from None
    return np.where(np.isfinite(ends), scale.forward(ends), np.inf)
