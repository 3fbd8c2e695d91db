"""What each panel of the widget shows. Only the open one is computed and sent."""

from typing import Any

import numpy as np
from scipy.sparse import issparse

from ..arrays import Floats, Ints
from ..data.principal import direction_across
from ..explain.contrast import contrast
from ..graph import MapperGraph
from ..view.colours import NODE_SCALE, row_values, scale_colours, value_range
from ..view.payload import Json, axes_payload, ramp
from ..view.table import UserTable
from ..view.table.column import Numbers

_BINS = 100
_MOST_INTERVALS = 1000
_SCATTER_ROWS = 4000
_SHADES = 24


def summary_payload(table: UserTable, rows: Ints) -> Json:
    return {
        "contrast": [
            {"column": each.column, "summary": each.summary, "score": each.score}
            for each in contrast(table, rows)
        ],
        "preview": table.preview(rows),
    }


def cover_payload(graph: MapperGraph) -> list[Json]:
    columns = []
    for at, axis in enumerate(axes_payload(graph)):
        values = graph.lens.values[:, at]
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


def scatter_rows(n_rows: int) -> Ints:
    rng = np.random.default_rng(0)
    return np.sort(rng.choice(n_rows, min(n_rows, _SCATTER_ROWS), replace=False))


def scatter_payload(graph: MapperGraph, features: Any, names: list[str]) -> Json:
    """`features` holds the rows of `scatter_rows`. With `names`, its columns are the axes."""
    rows = scatter_rows(graph.n_rows)
    lens, axes = graph.lens.values[rows], axes_payload(graph)
    if names:
        points = features.toarray() if issparse(features) else features
        axes = [{"name": name, "kind": "number"} for name in names]
    elif len(axes) > 1:
        points = lens[:, :2]
    else:
        points = np.c_[lens, features @ direction_across(features, lens[:, 0])]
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
        "rows": graph.n_rows,
    }


def _steps(values: Floats, steps: int) -> list[int]:
    low, high = value_range(values)
    rounded: list[int] = np.rint((values - low) / ((high - low) or 1) * steps).astype(int).tolist()
    return rounded
