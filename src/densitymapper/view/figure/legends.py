"""Axes and legends in real units, for Matplotlib figures."""

from datetime import UTC
from typing import Any

import numpy as np
from matplotlib import dates
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter, Locator, MaxNLocator

from ...arrays import Floats, Ints
from ...graph import MapperGraph
from ..colours import (
    EDGE_SCALE,
    MISSING_COLOUR,
    NODE_SCALE,
    OTHER_COLOUR,
    CategoryColouring,
    Colouring,
    NumberColouring,
    edge_title,
    edge_widths,
    node_radii,
    scale_colours,
)
from ..table.column import duration_unit, format_value

# Without these, a name such as "cost in $ or $k" would be typeset as a formula.
AS_TYPED: dict[str, Any] = {"parse_math": False, "usetex": False}
_LONGEST_LABEL = 32
_LEGEND_STYLE: dict[str, Any] = {
    "frameon": False,
    "fontsize": "small",
    "title_fontsize": "small",
    "alignment": "left",
}


class _TimeTicks(Locator):
    """Ticks at round dates or durations, on an axis that is in seconds."""

    def __init__(self, kind: str, most: int) -> None:
        self.kind, self.most = kind, most

    def __call__(self) -> Any:
        assert self.axis is not None
        low, high = sorted(self.axis.get_view_interval())
        if self.kind == "duration":
            unit = duration_unit(max(abs(low), abs(high)))[0]
            return unit * np.asarray(MaxNLocator(self.most).tick_values(low / unit, high / unit))
        epoch = dates.date2num(np.datetime64(0, "s"))
        ends = [dates.num2date(epoch + end / 86400, UTC) for end in (low, high)]
        days = dates.AutoDateLocator(UTC, 3, self.most + 2).tick_values(*ends)
        return (np.asarray(days) - epoch) * 86400


def label_axis(axis: Axis, title: str, kind: str) -> None:
    axis.set_label_text(title, **AS_TYPED)
    if kind != "number":
        axis.set_major_locator(_TimeTicks(kind, 6))
        axis.set_major_formatter(FuncFormatter(lambda value, _: _tick_text(axis, value, kind)))


def _tick_text(axis: Axis, value: float, kind: str) -> str:
    if kind == "duration":
        seconds, unit = duration_unit(np.abs(axis.get_view_interval()).max())
        return f"{value / seconds:.6g} {unit}"
    text = format_value(value, kind).replace(" ", "\n")
    others = [format_value(tick, kind) for tick in axis.get_majorticklocs()]
    shared = next(end for end in ("-01-01", "-01", "") if all(t.endswith(end) for t in others))
    return text.removesuffix(shared)


def radii_in_points(sizes: Ints, scale: float) -> Floats:
    """However crowded the figure, the smallest node still shows its colour."""
    return (node_radii(sizes) * scale).clip(min=1.8)


def widths_in_points(weights: Floats, scale: float) -> Floats:
    return (edge_widths(weights) * scale).clip(min=0.7)


def add_legends(ax: Axes, graph: MapperGraph, colouring: Colouring, scale: float) -> None:
    """`scale` is the points drawn for each pixel of `node_radii` and `edge_widths`."""
    sizes = np.unique(np.sort(graph.node_sizes)[[0, -1]])
    handles: list[Any] = [
        Line2D([], [], ls="", marker="o", ms=2 * radius, mew=0, color=OTHER_COLOUR)
        for radius in radii_in_points(sizes, scale)
    ]
    labels = [f"{size:,} {'row' if size == 1 else 'rows'}" for size in sizes]
    if graph.n_edges:
        weights = np.unique(np.quantile(graph.edge_weights, [0, 1]))
        for colour, width in zip(
            scale_colours(weights, EDGE_SCALE), widths_in_points(weights, scale), strict=True
        ):
            handles.append(Line2D([], [], color=colour, lw=width))
        labels += [f"{edge_title(graph)} {format_value(weight, digits=3)}" for weight in weights]
    if isinstance(colouring, CategoryColouring):
        patches = [Patch(color=colour) for colour in colouring.colours]
        where = {"loc": "upper left", "bbox_to_anchor": (1, 1)}
        _legend(ax, patches, list(colouring.labels), colouring.title, **where)
    else:
        _colour_bar(ax, colouring)
        if np.isnan(colouring.values).any():
            handles.append(Patch(color=MISSING_COLOUR))
            labels.append("no value")
    # Below the axis, whose own height is in points and not a share of the plot.
    below = {
        "loc": "upper center",
        "bbox_to_anchor": (0.5, 0),
        "borderaxespad": 5 if ax.axison else 0,
    }
    _legend(ax, handles, labels, "", ncols=len(labels), columnspacing=1.2, **below)


def _legend(ax: Axes, handles: list[Any], labels: list[str], title: str, **place: Any) -> None:
    # The texts are set afterwards, as Matplotlib drops labels that start with an underscore.
    legend = Legend(ax, handles, ["x"] * len(labels), title=title, **_LEGEND_STYLE, **place)
    for text, label in zip(
        [*legend.get_texts(), legend.get_title()], [*labels, title], strict=True
    ):
        short = label if len(label) <= _LONGEST_LABEL else f"{label[: _LONGEST_LABEL - 1]}…"
        text.set(text=short, **AS_TYPED)
    ax.add_artist(legend).set_clip_on(False)


def _colour_bar(ax: Axes, colouring: NumberColouring) -> None:
    low, high = colouring.low, colouring.high
    pad = 0 if high > low else max(0.5, 1e-6 * abs(low))
    colours = LinearSegmentedColormap.from_list("nodes", NODE_SCALE)
    scale = ScalarMappable(Normalize(low - pad, high + pad), colours)
    bar = ax.figure.colorbar(scale, ax=ax, shrink=0.7, pad=0.02, aspect=25)
    label_axis(bar.ax.yaxis, colouring.title, colouring.kind)
