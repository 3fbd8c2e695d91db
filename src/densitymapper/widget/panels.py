"""What each panel of the widget shows. Only the open one is computed and sent."""

from typing import Any

import numpy as np
from scipy.sparse import issparse

from ..arrays import Floats, Ints
from ..data.column import Numbers
from ..data.table import Table
from ..explain.contents import Shares
from ..explain.contrast import Contrast
from ..graph import MapperGraph
from ..view.colours import NODE_SCALE, row_values, scale_colours, value_range
from ..view.payload import Json, axes_payload, ramp
from ..view.selection import Selection

_BINS = 100
_MOST_INTERVALS = 1000
_SCATTER_ROWS = 4000
_SHADES = 24
_MOST_SHARES = 40


def contrast_payload(found: Contrast) -> Json:
    bars, q = found.histogram, found.q
    return {
        "column": found.column,
        "summary": found.summary,
        "q": None if q is None else "q < 0.001" if q < 0.001 else f"q = {q:.2g}",
        "plot": bars
        and {
            "inside": np.round(bars.inside, 3).tolist(),
            "outside": np.round(bars.outside, 3).tolist(),
            "isCategory": found.kind in ("category", "words"),
        },
    }


def shares_payload(found: Shares) -> Json:
    labels, shares = found.labels[:_MOST_SHARES], found.shares[:_MOST_SHARES]
    if more := found.shares[_MOST_SHARES:]:
        labels, shares = [*labels, f"{len(more):,} others"], [*shares, sum(more)]
    return {"column": found.column, "labels": labels, "shares": shares}


def cover_payload(graph: MapperGraph) -> list[Json]:
    columns = []
    for at, axis in enumerate(axes_payload(graph)):
        values = graph.lens.values[graph.fitted_rows, at]
        low, high = value_range(values)
        bins = ((values - low) / ((high - low) or 1) * _BINS).astype(int).clip(max=_BINS - 1)
        counts = np.bincount(bins, minlength=_BINS).tolist()
        extents, none = graph.extents, np.empty((0, 2))
        base, reach = (extents.base[at], extents.reach[at]) if extents else (none, none)
        every = 1 + (len(base) - 1) // _MOST_INTERVALS or 1
        sets = {
            "base": base[::every].clip(low - (high - low), high + (high - low)).tolist(),
            "reach": [None if np.isnan(ends).any() else ends.tolist() for ends in reach[::every]],
        }
        columns.append({**axis, "low": low, "high": high, "counts": counts, **sets})
    return columns


def _scatter_rows(graph: MapperGraph) -> Ints:
    rows = graph.fitted_rows
    return np.sort(np.random.default_rng(0).choice(rows, min(len(rows), _SCATTER_ROWS), False))


def scatter_payload(graph: MapperGraph, table: Table) -> Json:
    rows, axes = _scatter_rows(graph), axes_payload(graph)
    lens, names = graph.lens.values[rows], graph.columns.used if graph.columns else table.numeric
    # Two columns of measurements are drawn as they are, in their own units.
    is_pair = len(names) == 2 and set(names) <= set(table.numeric)
    points: Any = table.numbers(names, rows) if is_pair else np.full(1, np.nan)
    points = points.toarray() if issparse(points) else points
    if np.isfinite(points).all():
        axes = [{"name": name, "kind": "number"} for name in names]
    elif len(axes) > 1:
        points = lens[:, :2]
    else:
        points = np.c_[lens, np.zeros(len(rows)) if graph.across is None else graph.across[rows]]
        axes.append({"name": "main direction across the lens", "kind": "number"})
    x, y = (_steps(column, 1000) for column in np.asarray(points, float).T)
    beta = row_values(graph, "beta")
    assert isinstance(beta, Numbers)
    shade = beta.values[rows]
    return {
        "axes": axes[:2],
        "ranges": [value_range(column) for column in np.asarray(points, float).T],
        "x": x,
        "y": y,
        "shades": _steps(shade, _SHADES - 1),
        "palette": scale_colours(np.arange(float(_SHADES)), NODE_SCALE),
        "ramp": ramp(beta.name, beta.kind, *value_range(shade), NODE_SCALE),
        "rows": len(graph.fitted_rows),
    }


def lit_dots(graph: MapperGraph, selection: Selection | None) -> list[int] | None:
    if not selection:
        return None
    return list(np.flatnonzero(selection.mask(graph.n_rows)[_scatter_rows(graph)]).tolist())


def _steps(values: Floats, steps: int) -> list[int]:
    low, high = value_range(values)
    rounded: list[int] = np.rint((values - low) / ((high - low) or 1) * steps).astype(int).tolist()
    return rounded
