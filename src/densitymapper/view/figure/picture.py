"""Draws a scene, and fits it to its axes whenever their size or their limits change."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PathCollection
from matplotlib.colors import to_rgb, to_rgba_array
from matplotlib.path import Path
from matplotlib.transforms import IdentityTransform
from scipy.spatial import KDTree

from ...arrays import Floats, Ints
from ..colours import EDGE_SCALE, CategoryColouring, node_radii, scale_colours
from .labels import placed_labels
from .legends import category_legend, size_legend
from .scene import CONTACT, Scene

# Lengths are in points.
_MARGIN = 18
_WIDEST_LANE = 50
_SCALES = (0.25, 0.9)  # the least and most points for each pixel of `node_radii`
_MOST_STRETCH = 2
_ROOM_AT_FULL_SCALE = 100  # the side of each node's share of the area


class Picture(Artist):
    """Adds nodes and edges to `ax`, and holds the labels and legends.

    Layout engines settle the size of the axes only as a figure is drawn, so this is drawn first
    and fits the rest then. All of it stays inside the axes, with the legends along the top.
    """

    def __init__(self, ax: Axes, scene: Scene, has_legends: bool) -> None:
        super().__init__()
        self._ax, self._scene, self._has_legends = ax, scene, has_legends
        self._texts: list[Artist] = []
        self._state: tuple[float, ...] = ()
        self._own_limits: tuple[float, ...] | None = None
        self._owners, self._nodes = _node_marks(ax, scene)
        colours = to_rgba_array(scale_colours(scene.graph.edge_weights, EDGE_SCALE))
        colours[:, 3] = scene.opacity[scene.graph.edges].min(axis=1)
        self._edges = LineCollection([], colors=colours[scene.edges_shown], zorder=2)
        ax.add_collection(self._edges, autolim=False)
        if len(contacts := scene.contacts_shown):
            ax.add_collection(
                LineCollection(list(scene.points[contacts]), **CONTACT), autolim=False
            )
        ax.add_collection(self._nodes, autolim=False)
        self.set(zorder=-np.inf, in_layout=False)
        ax.add_artist(self)
        ax.add_artist(_Overlay(self._texts))
        self._fit()

    def draw(self, renderer: Any) -> None:
        if self._state != (*self._ax.bbox.bounds, *self._ax.viewLim.bounds):
            self._fit()

    def _fit(self) -> None:
        ax, scene = self._ax, self._scene
        per_point = ax.figure.dpi / 72
        width, height = np.array(ax.bbox.size) / per_point
        legends = []
        if self._has_legends and isinstance(scene.colouring, CategoryColouring):
            legends.append(category_legend(ax, scene.colouring))
        above = sum(each.get_window_extent().height for each in legends) / per_point
        # The size key shows nodes as they are drawn, so it is first measured at a likely scale.
        scale, taken = 0.6, above
        for _ in range(1 + self._has_legends):
            if self._has_legends:
                taken = (
                    above + size_legend(ax, scene, scale, 0).get_window_extent().height / per_point
                )
            # Limits that the user has set, or zoomed to, are theirs.
            if self._own_limits in (None, ax.viewLim.bounds):
                _frame(ax, scene, width, height, min(taken, 0.7 * height))
                self._own_limits = ax.viewLim.bounds
            on_page = ax.transData.transform(scene.points) / per_point
            scale = _scale_to_fit(on_page, node_radii(scene.graph.node_sizes), width * height)
        if self._has_legends:
            legends.append(size_legend(ax, scene, scale, above / height))
        radii = scene.radii(scene.graph.node_sizes, scale)
        self._nodes.set_sizes(radii[self._owners] ** 2)
        lines = _edge_lines(ax, scene)
        self._edges.set_segments([lines[edge] for edge in np.flatnonzero(scene.edges_shown)])
        self._edges.set_linewidth(
            scene.widths(scene.graph.edge_weights, scale)[scene.edges_shown].tolist()
        )
        self._texts[:] = [*legends, *placed_labels(ax, scene, radii, legends)]
        self._state = (*ax.bbox.bounds, *ax.viewLim.bounds)


class _Overlay(Artist):
    """Draws a list of artists on top. The list may change until then."""

    def __init__(self, artists: list[Artist]) -> None:
        super().__init__()
        self._artists = artists
        self.set(zorder=5, in_layout=False)

    def get_children(self) -> list[Artist]:
        return list(self._artists)

    def draw(self, renderer: Any) -> None:
        for artist in self._artists:
            artist.draw(renderer)


def _frame(ax: Axes, scene: Scene, width: float, height: float, taken: float) -> None:
    """Set limits at which the graph fills the axes, but for `taken` points along the top."""
    low, high = scene.points.min(axis=0), scene.points.max(axis=0)
    span = np.where(high > low, high - low, np.maximum(1, 1e-6 * abs(high)))
    room = np.array([width, height - taken])
    stretch = np.maximum(room - 2 * _MARGIN, 0.6 * room) / span
    if scene.n_axes == 1:
        stretch[1] = min(stretch[1], _WIDEST_LANE)
    elif not scene.n_axes:
        stretch = stretch.clip(max=_MOST_STRETCH * stretch.min())
    x, y = (low + high) / 2
    ax.set_xlim(x + np.array([-0.5, 0.5]) * width / stretch[0])
    # A second lens column runs up the page, as axes do. Layouts run down it.
    sense = 1 if scene.n_axes == 2 else -1
    ax.set_ylim(y + sense * np.array([-room[1] / 2, room[1] / 2 + taken]) / stretch[1])


def _scale_to_fit(on_page: Floats, radii: Floats, area: float) -> float:
    """The scale at which most nodes clear their nearest neighbour, unless that wastes the area."""
    if len(on_page) < 2:
        return _SCALES[1]
    distances, nearest = KDTree(on_page).query(on_page, 2)
    room = distances[:, 1] / (radii + radii[nearest[:, 1]])
    typical = np.quantile(room, 0.15, weights=radii**2, method="inverted_cdf")
    least = min(np.sqrt(area / len(radii)) / _ROOM_AT_FULL_SCALE, 0.55)
    return float(np.clip(max(0.87 * typical, least), *_SCALES))


def _edge_lines(ax: Axes, scene: Scene) -> list[Floats]:
    """Straight lines, but for parallel edges, which bow apart."""
    edges = scene.graph.edges
    lines = list(scene.points[edges])
    _, first, group, counts = np.unique(
        edges, return_index=True, return_inverse=True, return_counts=True, axis=0
    )
    along = np.linspace(0, 1, 15)[:, None]
    for edge in np.flatnonzero(counts[group] > 1):
        start, end = ax.transData.transform(lines[edge])
        bow = (edge - first[group[edge]]) / (counts[group[edge]] - 1) - 0.5
        sideways = (end - start)[::-1] * [-1, 1]
        curve = start + along * (end - start) + 1.5 * bow * along * (1 - along) * sideways
        lines[edge] = ax.transData.inverted().transform(curve)
    return lines


def _node_marks(ax: Axes, scene: Scene) -> tuple[Ints, PathCollection]:
    """Discs, or the slices of pies, and the node of each."""
    colouring = scene.colouring
    if isinstance(colouring, CategoryColouring):
        nodes, labels = np.nonzero(colouring.shares * scene.nodes_shown[:, None])
        stops = 360 * colouring.shares.cumsum(axis=1)[nodes, labels]
        angles = 360 * colouring.shares[nodes, labels]
        shapes = [
            Path.wedge(90 - stop, 90 - stop + angle) if angle < 360 else Path.unit_circle()
            for stop, angle in zip(stops, angles, strict=True)
        ]
        colours = to_rgba_array(colouring.colours)[labels]
    else:
        nodes, shapes = np.flatnonzero(scene.nodes_shown), [Path.unit_circle()]
        colours = to_rgba_array(colouring.colours)[nodes]
    # Mixed with the background, since edges would show through a transparent node.
    paper = to_rgb(ax.get_facecolor())
    marks = PathCollection(
        shapes,
        offsets=scene.points[nodes],
        offset_transform=ax.transData,
        transform=IdentityTransform(),
        facecolors=(paper + (colours[:, :3] - paper) * scene.opacity[nodes, None]).clip(0, 1),
        linewidths=0,
        zorder=3,
    )
    return nodes, marks
