"""The layout that shows the graph's own shape."""

from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array, triu

from ...arrays import Floats, offsets
from ...forest import spanning
from ...graph import MapperGraph
from ..colours import node_radii
from .guide import ASPECT, depths, ranked_components, simple_edges, strengths
from .overlap import spread
from .settle import settled
from .stress import minimise_stress

_ROOM = 1.0
_MARGIN = 2.0
# A component with fewer ends keeps its plain shape, and one with more nodes would take too long.
_ENDS_OF_A_TREE = 7
_MOST_SETTLED = 800
_LEAST_PIVOTS = 64
_PAIRS = 90_000  # of a node and a pivot; so in a small graph, every node is a pivot
# An edge is heavy if, at one of its ends, it has this share of the heaviest edge's rows.
_HEAVY = 0.7
_LONGEST_EDGE = 2
_MOST_STRETCH = 1.5
_EVENING = 0.7
_AREA = 2.0  # the least for each node


def force_layout(graph: MapperGraph, aspect: float = ASPECT) -> Floats:
    """Nodes × 2, to fill a picture whose width over its height is `aspect`.

    Heavy edges are about 1 long and light ones longer, so that branches hold together and part from
    one another. The lens rises to the right where it can.
    """
    if not graph.n_nodes:
        return np.empty((0, 2))
    depth = depths(graph)
    labels = ranked_components(graph, depth)
    order = np.argsort(labels, kind="stable")
    place = np.argsort(order)
    edges, shared = simple_edges(graph)
    lengths = np.clip(_HEAVY / strengths(edges, shared).max(axis=1), 1, _LONGEST_EDGE)
    # Edges are longer between large nodes, or those would hide them.
    radii = node_radii(graph.node_sizes)
    lengths *= np.maximum(radii[edges].mean(axis=1) / np.median(radii), 1) ** 0.75
    links = csr_array((lengths, place[edges].T), (graph.n_nodes, graph.n_nodes))
    links = links + links.T
    bearing = _bearing(graph, depth)[order]
    closing = graph.edges[~spanning(graph.n_nodes, graph.edges), 0]
    has_loop = (np.bincount(labels[closing], minlength=labels.max() + 1) == 1)[labels[order]]
    bounds = offsets(np.bincount(labels))
    n_pivots = max(_LEAST_PIVOTS, _PAIRS // graph.n_nodes)
    parts: list[Floats] = []
    for first, stop in pairwise(bounds):
        if stop - first <= 2:
            parts.append(np.eye(2, k=-1)[: stop - first] * links[first, stop - 1].clip(min=1))
            continue
        wanted = bearing[first:stop] - bearing[first:stop].mean(axis=0)
        own = links[first:stop, first:stop]
        points = _turned_to(minimise_stress(own, n_pivots), wanted)
        is_tree = (np.diff(own.indptr) == 1).sum() >= _ENDS_OF_A_TREE and not has_loop[first]
        if is_tree and len(points) <= _MOST_SETTLED:
            springs = triu(own).tocoo()
            is_most = 2 * len(points) > graph.n_nodes
            shape = 0.85 * aspect if is_most else 1
            points = settled(points, np.column_stack(springs.coords), springs.data**0.75, shape)
        parts.append(_opened(points))
    points = _packed(parts, aspect)
    width, height = np.ptp(points, axis=0) + 1
    stretch = np.clip(aspect * height / width, 1 / _MOST_STRETCH, _MOST_STRETCH)
    return np.asarray(points * [max(stretch, 1), max(1 / stretch, 1)])[place]


def _bearing(graph: MapperGraph, depth: Floats) -> Floats:
    """Targets in which the lens decides the rotation, and depth only which way is up."""
    lens = graph.node_lens
    targets = np.column_stack([lens[:, 0], depth if lens.shape[1] == 1 else -lens[:, 1]])
    spreads = targets.std(axis=0)
    return np.asarray(targets / np.where(spreads > 0, spreads, 1) * [1, 0.01])


def _turned_to(points: Floats, targets: Floats) -> Floats:
    left, _, right = np.linalg.svd(points.T @ targets)
    return np.asarray(points @ left @ right)


def _opened(points: Floats) -> Floats:
    """With room for each node. Each axis moves towards its ranks: crowds grow, tails shrink."""
    spans = np.ptp(points, axis=0)
    ordered, ranks = np.sort(points, axis=0), np.linspace(0, 1, len(points))
    for axis, span in enumerate(spans):
        # Few steps, so that nodes in a row stay in one.
        knots = np.linspace(ordered[0, axis], ordered[-1, axis], 8)
        evened = span * np.interp(knots, ordered[:, axis], ranks)
        points[:, axis] += _EVENING * np.interp(points[:, axis], knots, evened - knots)
    crowding = _AREA * len(points) / (spans + _MARGIN).prod()
    return spread(points * max(1, np.sqrt(crowding)), _ROOM)


def _packed(parts: list[Floats], aspect: float) -> Floats:
    """Set the parts one below another, in as many columns as best fill the picture."""
    parts = [part - part.min(axis=0) for part in parts]
    boxes = np.array([part.max(axis=0) for part in parts]) + _MARGIN
    snug = np.sqrt(boxes.prod(axis=1).sum() / aspect)
    heights = np.maximum(boxes[:, 1].max(), snug * np.geomspace(1, 2, 8))
    corners = min(
        (_in_columns(boxes, height) for height in heights),
        key=lambda corners: ((corners + boxes).max(axis=0) / [aspect, 1]).max(),
    )
    return np.vstack([part + corner for part, corner in zip(parts, corners, strict=True)])


def _in_columns(boxes: Floats, height: float) -> Floats:
    """Each box's corner. Small boxes stand side by side under a wide one."""
    corners = []
    left = wall = x = top = bottom = 0.0
    for across, down in boxes.tolist():
        if x + across > wall or top + down > height:
            x, top = left, bottom
        if top + down > height:
            left, x, top, bottom = wall, wall, 0.0, 0.0
        corners.append((x, top))
        x, bottom = x + across, max(bottom, top + down)
        wall = max(wall, x)
    return np.array(corners)
