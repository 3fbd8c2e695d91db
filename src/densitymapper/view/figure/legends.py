"""Legends that fit along the top of the axes."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from ...data.column import format_value
from ..colours import (
    EDGE_SCALE,
    MISSING_COLOUR,
    OTHER_COLOUR,
    CategoryColouring,
    NumberColouring,
    edge_title,
    scale_colours,
    short_labels,
    size_key,
)
from .axes import AS_TYPED
from .scene import CONTACT, Scene

_MOST_OF_THE_HEIGHT = 0.35
# From roomy to tight: a font size, and the characters of a label.
_STYLES = (("small", 32), ("x-small", 22), ("xx-small", 14))


def category_legend(ax: Axes, colouring: CategoryColouring) -> Legend:
    """In smaller type if need be. What still does not fit is counted."""
    patches: list[Any] = [Patch(color=colour) for colour in colouring.colours]
    most = _MOST_OF_THE_HEIGHT * ax.bbox.height
    for font, width in _STYLES:
        labels = short_labels(colouring.labels, width)
        (title,) = short_labels([colouring.title], 2 * width)
        legend = _flowed(ax, patches, labels, title=title, fontsize=font, handlelength=1)
        if (height := legend.get_window_extent().height) <= most:
            return legend
    count = max(int(0.8 * len(labels) * most / height), 1)
    if count + 1 >= len(labels):
        return legend
    handles = [*patches[:count], Patch(visible=False)]
    labels = [*labels[:count], f"and {len(labels) - count} more"]
    return _flowed(ax, handles, labels, title=title, fontsize=font, handlelength=1)


def size_legend(ax: Axes, scene: Scene, scale: float, below: float) -> Legend:
    """Nodes and edges at the sizes drawn, and the notes. `below` is a share of the axes' height."""
    graph = scene.graph
    sizes = np.array(size_key(graph.node_sizes[scene.nodes_shown]), int)
    radii = scene.radii(sizes, scale)
    handles: list[Any] = [
        Line2D([], [], ls="", marker="o", ms=2 * radius, mew=0.8, mfc="none", color=OTHER_COLOUR)
        for radius in radii
    ]
    labels = [f"{size:,} {'row' if size == 1 else 'rows'}" for size in sizes]
    if len(shown := graph.edge_weights[scene.edges_shown]):
        weights = np.unique([shown.min(), shown.max()])
        ends = graph.edge_weights.min(), graph.edge_weights.max()
        colours, widths = scale_colours(weights, EDGE_SCALE, ends), scene.widths(weights, scale)
        handles += [Line2D([], [], color=c, lw=w) for c, w in zip(colours, widths, strict=True)]
        labels += [f"{edge_title(graph)} {format_value(weight, digits=3)}" for weight in weights]
    if len(scene.contacts_shown):
        handles.append(Line2D([], [], **CONTACT))
        labels.append("only touch")
    if isinstance(scene.colouring, NumberColouring) and scene.colouring.grey:
        handles.append(Patch(color=MISSING_COLOUR))
        labels.append(scene.colouring.grey)
    handles += [Patch(visible=False) for _ in scene.notes]
    font, points = ("small", 8.3) if ax.bbox.width > 5 * ax.figure.dpi else ("x-small", 6.9)
    across = 2 * radii.max(initial=0) / points
    style = {"handlelength": max(across, 1.5), "borderpad": max(across / 2 - 0.4, 0.3)}
    return _flowed(ax, handles, labels + scene.notes, below=below, fontsize=font, **style)


def _flowed(
    ax: Axes, handles: list[Any], labels: list[str], title: str = "", below: float = 0, **style: Any
) -> Legend:
    """A legend in as many columns as the axes are wide enough for."""
    columns = len(labels)
    while True:
        # The texts are set afterwards, as Matplotlib drops labels that start with an underscore.
        legend = Legend(
            ax,
            handles,
            ["x"] * len(labels),
            title=title,
            loc="upper left",
            bbox_to_anchor=(0, 1 - below),
            ncols=columns,
            frameon=False,
            alignment="left",
            title_fontsize=style["fontsize"],
            borderaxespad=0,
            columnspacing=1.2,
            handletextpad=0.5,
            labelspacing=0.35,
            **style,
        )
        for text, label in zip(
            [*legend.get_texts(), legend.get_title()], [*labels, title], strict=True
        ):
            text.set(text=label, **AS_TYPED)
        share = ax.bbox.width / legend.get_window_extent().width
        if share >= 1 or columns == 1:
            return legend
        columns = max(int(columns * share), 1)
