"""`to_matplotlib`: decides what a figure shows."""

from collections.abc import Iterable, Mapping
from io import BytesIO
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from ...arrays import Floats
from ...data.table import Table, table_of
from ...explain.labels import Label, branch_labels, place_labels
from ...explain.text import read_text
from ...graph import MapperGraph
from ...tuning.support import Support, node_support
from ..colours import NumberColouring, colour_by, is_per_node, row_values
from ..layout import LAYOUTS, checked_layout
from ..payload import moved_payload
from ..selection import Selection
from .axes import AS_TYPED, add_colour_bar, label_axis
from .picture import Picture
from .scene import Scene

_SIZE = (9, 5.5)  # inches
_FAINTEST = 0.2


class _Figure(Figure):
    """Unknown to pyplot, so a notebook shows it once: as the value of its cell."""

    def _repr_png_(self) -> bytes:
        self.savefig(png := BytesIO(), format="png")
        return png.getvalue()


def to_matplotlib(
    graph: MapperGraph,
    *,
    color: Any = "β",
    data: Any = None,
    aggregate: str = "auto",
    palette: Any = None,
    period: float | None = None,
    layout: str = "lens",
    positions: Any = None,
    labels: bool | Mapping[int, str] = True,
    text: Any = None,
    selected: Any = None,
    support: Iterable[Support] | None = None,
    min_node_size: float = 0,
    min_edge_weight: float = 0,
    legends: bool = True,
    ax: Axes | None = None,
) -> Any:
    """Draw the graph and return the figure.

    Parameters
    ----------
    color : "beta", "lens", "size", a column of `data`, or a value for each row or for each node
    data : table, optional
        The rows that were fitted, for colours and labels.
    aggregate : "auto", "mean", "median", "min", "max", "std", "shares" or "cyclic"
        How a node sums up its rows' numbers. "auto" shows a few whole numbers as categories.
    palette : a Matplotlib colour map or its name, a list of colours, or {category: colour}
    period : float, optional
        The length of a cyclic colour's cycle, such as 12 for months.
    layout : "lens" or "force"
    positions : array of nodes × 2, or a mapping from some node ids to (x, y)
        They replace the layout's own, in its units.
    labels : bool or {branch number: text}
        True names the branches from `color`, `text` and `data`. Labels that would overlap are
        left out, those of the smallest branches first.
    text : a column of `data`, or a string for each row
        Its keywords name the branches.
    selected : row positions or a mask
        Nodes fade as fewer of their rows are among these.
    support : the result of `mapper.support()`
        Branches fade as their support falls.
    min_node_size, min_edge_weight : float
        Smaller nodes and lighter edges are hidden.
    legends : bool
    ax : Axes, optional
        Where to draw. Without it the figure is a new one, which pyplot does not hold.
    """
    table = table_of(data, graph.n_rows)
    colouring = colour_by(graph, color, table, aggregate, palette, period)
    if ax is None:
        figure = _Figure(_SIZE, layout="constrained")
        ax = FigureCanvasAgg(figure).figure.add_subplot()
    width, height = ax.bbox.size
    points = LAYOUTS[checked_layout(layout)](graph, width / (0.9 * height))
    lens_x = points[:, 0].copy()
    for node, point in (
        moved := moved_payload(graph, {} if positions is None else positions)
    ).items():
        points[int(node)] = point
    if not graph.n_nodes:
        message = f"The graph is empty. {graph.unassigned.explain()}"
        ax.text(0.5, 0.5, message, ha="center", wrap=True, transform=ax.transAxes, **AS_TYPED)
        ax.set_axis_off()
        return ax.figure
    # Other places for every node are a layout of their own, which no axis describes.
    is_custom = len(moved) == graph.n_nodes and not np.allclose(points[:, 0], lens_x)
    n_axes = min(len(graph.lens.names), 2) if layout == "lens" and not is_custom else 0
    nodes = graph.node_sizes >= min_node_size
    edges = nodes[graph.edges].all(axis=1) & (graph.edge_weights >= min_edge_weight)
    opacity, notes = _fading(graph, selected, support)
    if not (nodes.all() and edges.all()):
        notes.append(f"hidden: {(~nodes).sum():,} nodes, {(~edges).sum():,} edges")
    is_category = not isinstance(colouring, NumberColouring)
    named = _labels(graph, labels, table, text, color if is_category else None)
    scene = Scene(graph, colouring, points, n_axes, nodes, edges, opacity, named, notes)
    _show_axes(ax, graph, n_axes)
    if legends and isinstance(colouring, NumberColouring):
        add_colour_bar(ax, colouring)
    Picture(ax, scene, legends)
    return ax.figure


def _fading(
    graph: MapperGraph, selected: Any, support: Iterable[Support] | None
) -> tuple[Floats, list[str]]:
    """Each node's opacity, and what the legend says of it."""
    strength, reasons = np.ones(graph.n_nodes), []
    if len((selection := Selection.of_rows(selected, graph.n_rows, graph.index)).rows):
        strength *= np.sqrt(selection.shares(graph))
        reasons.append("not selected")
    if support is not None:
        strength *= node_support(graph, support)
        reasons.append("low support")
    notes = [f"faded: {' or '.join(reasons)}"] if reasons else []
    return _FAINTEST + (1 - _FAINTEST) * strength, notes


def _labels(
    graph: MapperGraph, labels: Any, table: Table | None, text: Any, color: Any
) -> list[Label]:
    if labels is True:
        colour = (
            None if color is None or is_per_node(graph, color) else row_values(graph, color, table)
        )
        texts = read_text(text, table)
        if texts and len(texts.strings) != graph.n_rows:
            raise ValueError(
                f"text has {len(texts.strings):,} values, but the data has {graph.n_rows:,} rows."
            )
        labels = branch_labels(graph, table, texts, colour)
    elif not (labels is False or labels is None or isinstance(labels, Mapping)):
        raise ValueError("labels must be True, False or {branch number: text}.")
    return place_labels(graph, labels) if labels else []


def _show_axes(ax: Axes, graph: MapperGraph, n_axes: int) -> None:
    if not n_axes:
        ax.set_axis_off()
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines["left"].set_visible(n_axes > 1)
    ax.yaxis.set_visible(n_axes > 1)
    for axis, name, kind in zip(
        (ax.xaxis, ax.yaxis)[:n_axes], graph.lens.names, graph.lens.kinds, strict=False
    ):
        label_axis(axis, name, kind)
