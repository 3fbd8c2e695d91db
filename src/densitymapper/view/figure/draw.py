"""Draws the nodes and edges."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.path import Path
from matplotlib.transforms import IdentityTransform
from scipy.spatial import KDTree

from ...arrays import Floats
from ...graph import MapperGraph
from ..colours import (
    EDGE_SCALE,
    CategoryColouring,
    Colouring,
    colour_by,
    node_radii,
    scale_colours,
)
from ..layout import LAYOUTS, checked_layout
from ..payload import moved_payload
from ..table import table_of
from .legends import AS_TYPED, add_legends, label_axis, radii_in_points, widths_in_points

_POINTS_PER_PIXEL = 0.75
_LEAST_LANES = 6


def to_matplotlib(
    graph: MapperGraph,
    *,
    color: Any = "β",
    data: Any = None,
    aggregate: str = "mean",
    layout: str = "lens",
    positions: Any = None,
    legends: bool = True,
    ax: Axes | None = None,
) -> Any:
    """Draw the graph, on `ax` or a new figure, and return the figure.

    `color` is "beta", "lens", "size", a column of the table `data`, or a value for each row.
    `layout` is "lens" or "force". `positions` replace its own, in its units: an array of
    nodes × 2, or a mapping from some node ids to (x, y).
    """
    colouring = colour_by(graph, color, table_of(data, graph.n_rows), aggregate)
    points = _positions(graph, layout, positions)
    if ax is None:
        ax = plt.subplots(figsize=(9, 5), layout="constrained")[1]
    if not graph.n_nodes:
        message = f"The graph is empty. {graph.unassigned.explain()}"
        ax.text(0.5, 0.5, message, ha="center", wrap=True, transform=ax.transAxes, **AS_TYPED)
        ax.set_axis_off()
        return ax.figure
    _frame(ax, graph, points, layout)
    radii = node_radii(graph.node_sizes) * _POINTS_PER_PIXEL
    scale = _shrink_to_fit(ax, points, radii) * _POINTS_PER_PIXEL
    widths = widths_in_points(graph.edge_weights, scale)
    colours = scale_colours(graph.edge_weights, EDGE_SCALE)
    edges = LineCollection(_edge_lines(ax, graph, points), colors=colours, linewidths=widths)
    ax.add_collection(edges, autolim=False)
    _draw_nodes(ax, points, radii_in_points(graph.node_sizes, scale), colouring)
    if legends:
        add_legends(ax, graph, colouring, scale)
    return ax.figure


def _positions(graph: MapperGraph, layout: str, given: Any) -> Floats:
    points = LAYOUTS[checked_layout(layout)](graph)
    for node, point in moved_payload(graph, {} if given is None else given).items():
        points[int(node)] = point
    return points


def _frame(ax: Axes, graph: MapperGraph, points: Floats, layout: str) -> None:
    low, high = points.min(axis=0), points.max(axis=0)
    span = np.where(high > low, high - low, np.maximum(1, 1e-6 * abs(high)))
    on_lens = layout == "lens"
    has_y_axis = on_lens and len(graph.lens.names) > 1
    if on_lens and not has_y_axis:
        span[1] = max(span[1], _LEAST_LANES)
    limits = (low + high) / 2 + np.outer([-0.56, 0.56], span)
    ax.set(xlim=limits[:, 0], ylim=limits[:: 1 if has_y_axis else -1, 1])
    if not on_lens:
        ax.set_aspect("equal")
        ax.set_axis_off()
        return
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines["left"].set_visible(has_y_axis)
    ax.yaxis.set_visible(has_y_axis)
    for axis, name, kind in zip(
        (ax.xaxis, ax.yaxis), graph.lens.names, graph.lens.kinds, strict=False
    ):
        label_axis(axis, name, kind)


def _shrink_to_fit(ax: Axes, points: Floats, radii: Floats) -> float:
    """The scale at which most nodes clear their nearest neighbour."""
    if len(points) < 2:
        return 1.0
    ax.apply_aspect()
    on_page = ax.transData.transform(points) * 72 / ax.figure.dpi
    distances, nearest = KDTree(on_page).query(on_page, 2)
    room = distances[:, 1] / (radii + radii[nearest[:, 1]])
    typical = np.quantile(room, 0.15, weights=radii**3, method="inverted_cdf")
    return float(np.clip(0.9 * typical, 0.3, 1))


def _edge_lines(ax: Axes, graph: MapperGraph, points: Floats) -> list[Floats]:
    """Straight lines, but for parallel edges, which bow apart."""
    lines = list(points[graph.edges])
    _, first, group, counts = np.unique(
        graph.edges, return_index=True, return_inverse=True, return_counts=True, axis=0
    )
    along = np.linspace(0, 1, 15)[:, None]
    for edge in np.flatnonzero(counts[group] > 1):
        start, end = ax.transData.transform(lines[edge])
        bow = (edge - first[group[edge]]) / (counts[group[edge]] - 1) - 0.5
        sideways = (end - start)[::-1] * [-1, 1]
        curve = start + along * (end - start) + 1.5 * bow * along * (1 - along) * sideways
        lines[edge] = ax.transData.inverted().transform(curve)
    return lines


def _draw_nodes(ax: Axes, points: Floats, radii: Floats, colouring: Colouring) -> None:
    if isinstance(colouring, CategoryColouring):
        nodes, labels = np.nonzero(colouring.shares)
        stops = 360 * colouring.shares.cumsum(axis=1)[nodes, labels]
        angles = 360 * colouring.shares[nodes, labels]
        shapes = [
            Path.wedge(90 - stop, 90 - stop + angle) if angle < 360 else Path.unit_circle()
            for stop, angle in zip(stops, angles, strict=True)
        ]
        colours = [colouring.colours[label] for label in labels]
    else:
        nodes, shapes, colours = np.arange(len(points)), [Path.unit_circle()], colouring.colours
    marks = PathCollection(
        shapes,
        radii[nodes] ** 2,
        offsets=points[nodes],
        offset_transform=ax.transData,
        transform=IdentityTransform(),
        facecolors=colours,
        linewidths=0,
        zorder=3,
    )
    ax.add_collection(marks, autolim=False)
