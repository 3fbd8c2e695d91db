"""The layout that follows the lens."""

from typing import Any

import numpy as np

from ...arrays import Floats, Ints, offsets
from ...graph import MapperGraph
from ...topology.branches import main_edges
from .guide import ASPECT, depths, ranked_components, simple_edges
from .lanes import lane_heights
from .order import order_layers
from .overlap import spread, spread_heights

_BAND_GAP = 1.5
_LONGEST_EDGE = 12  # layers; a longer one goes where it will
_SKYLINE_CELLS = 400


def lens_layout(graph: MapperGraph, aspect: float = ASPECT) -> Floats:
    """Nodes × 2. x is the mean lens; y is in lanes, each with room for one node.

    With several lens columns these are the means of the first two, with stacked nodes spread out
    for a picture whose width over its height is `aspect`.
    """
    if not graph.n_nodes:
        return np.empty((0, 2))
    means = graph.node_lens[:, :2]
    low, span = means.min(axis=0), np.ptp(means, axis=0)
    span = np.where(span > 0, span, 1)
    unit = (means - low) / span
    if means.shape[1] == 2:
        room = min(0.08, 0.45 * np.sqrt(aspect / graph.n_nodes))
        return np.asarray(low + span * spread(unit * [aspect, 1], room) / [aspect, 1])
    return np.column_stack([means, _heights(graph, unit[:, 0])])


def _heights(graph: MapperGraph, x: Floats) -> Floats:
    depth = depths(graph)
    labels = ranked_components(graph, depth)
    columns = _columns(graph, x)
    width = columns.max() + 1
    edges, shared = simple_edges(graph, main_edges(graph))
    # Two branches may meet within one set. The later node then has a layer of its own.
    level = edges[columns[edges[:, 0]] == columns[edges[:, 1]]]
    is_later = np.isin(np.arange(len(x)), np.where(x[level[:, 0]] > x[level[:, 1]], *level.T))
    layers = np.unique(2 * (labels * width + columns) + is_later, return_inverse=True)[1]
    edges, shared, (ends, along) = _through_every_layer(edges, shared, layers)

    def with_bends(values: Any) -> Any:
        first, second = values[ends.T]
        return np.r_[values, first + along * (second - first)]

    x, depth = with_bends(x), with_bends(depth)
    layers, labels = (np.rint(with_bends(each)).astype(np.int64) for each in (layers, labels))
    order = order_layers(layers, labels, edges, np.sqrt(shared), depth)
    place = np.argsort(order)
    y = lane_heights(x[order], layers[order], place[edges], shared, np.bincount(columns).max())
    room = min(0.02, 0.4 / width)
    y = spread_heights(x[order] / room, y, labels[order])[place]
    return _stack_bands(x, y, labels, 1.5 * room)[: graph.n_nodes]


def _columns(graph: MapperGraph, x: Floats) -> Ints:
    """The cover sets in order; slices of x if the sets are not along this lens (an import)."""
    columns = np.unique(graph.node_sets, return_inverse=True)[1]
    steps = np.diff(np.bincount(columns, x) / np.bincount(columns))
    if abs(steps).sum() > 2:
        return np.asarray(x * np.sqrt(graph.n_nodes), np.int64)
    return columns


def _through_every_layer(
    edges: Ints, shared: Floats, layers: Ints
) -> tuple[Ints, Floats, tuple[Ints, Floats]]:
    """Edges from each layer to the next. One that skips layers gets a stand-in node in each.

    Stand-ins are numbered after the nodes. Also gives each one's edge, and how far along it is.
    """
    edges = np.take_along_axis(edges, np.argsort(layers[edges], axis=1), axis=1)
    spans = np.diff(layers[edges]).ravel()
    spans[spans > _LONGEST_EDGE] = 0
    of_edge = np.arange(len(edges)).repeat(spans)
    step = np.arange(len(of_edge)) - offsets(spans)[of_edge]
    pieces, inner = edges[of_edge], np.flatnonzero(step)
    pieces[inner, 0] = pieces[inner - 1, 1] = len(layers) + np.arange(len(inner))
    return pieces, shared[of_edge], (edges[of_edge[inner]], step[inner] / spans[of_edge[inner]])


def _stack_bands(x: Floats, y: Floats, labels: Ints, margin: float) -> Floats:
    """Give each component a band below the earlier ones that share its stretch of the lens."""
    order = np.argsort(labels, kind="stable")
    starts = np.flatnonzero(np.diff(labels[order], prepend=-1))
    left, top = (np.minimum.reduceat(values[order], starts) for values in (x, y))
    right, bottom = (np.maximum.reduceat(values[order], starts) for values in (x, y))
    firsts, lasts = (np.array([left, right + margin]) * _SKYLINE_CELLS).astype(int)
    skyline, shift = np.zeros(2 * _SKYLINE_CELLS), np.empty(len(starts))
    for band, (first, last) in enumerate(zip(firsts, lasts, strict=True)):
        shift[band] = skyline[first : last + 1].max() - top[band]
        skyline[first : last + 1] = shift[band] + bottom[band] + _BAND_GAP
    return np.asarray(y + shift[labels])
