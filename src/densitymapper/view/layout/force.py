"""The layout that shows the graph's own shape."""

from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from ...arrays import Floats, offsets
from ...graph import MapperGraph
from .guide import ASPECT, depths, ranked_components
from .overlap import spread
from .stress import minimise_stress

_ROOM = 0.6
_MARGIN = 1.5


def force_layout(graph: MapperGraph) -> Floats:
    """Nodes × 2, with edges about 1 long and the lens rising to the right where it can."""
    if not graph.n_nodes:
        return np.empty((0, 2))
    depth = depths(graph)
    labels = ranked_components(graph, depth)
    order = np.argsort(labels, kind="stable")
    place = np.argsort(order)
    ends = place[graph.edges]
    links = csr_array((np.ones(len(ends)), ends.T), (graph.n_nodes, graph.n_nodes))
    links = links + links.T
    bearing = _bearing(graph, depth)[order]
    bounds = offsets(np.bincount(labels))
    parts: list[Floats] = []
    for first, stop in pairwise(bounds):
        if stop - first <= 2:
            parts.append(np.eye(2, k=-1)[: stop - first])
            continue
        wanted = bearing[first:stop] - bearing[first:stop].mean(axis=0)
        points = minimise_stress(links[first:stop, first:stop])
        parts.append(_turned_to(points, wanted))
    return spread(_packed(parts), _ROOM)[place]


def _bearing(graph: MapperGraph, depth: Floats) -> Floats:
    """Targets in which the lens decides the rotation, and depth only which way is up."""
    lens = graph.node_lens
    targets = np.column_stack([lens[:, 0], depth if lens.shape[1] == 1 else -lens[:, 1]])
    spreads = targets.std(axis=0)
    return np.asarray(targets / np.where(spreads > 0, spreads, 1) * [1, 0.01])


def _turned_to(points: Floats, targets: Floats) -> Floats:
    left, _, right = np.linalg.svd(points.T @ targets)
    return np.asarray(points @ left @ right)


def _packed(parts: list[Floats]) -> Floats:
    """Set the parts one below another, in as many columns as fill a wide picture."""
    parts = [part - part.min(axis=0) for part in parts]
    boxes = np.array([part.max(axis=0) for part in parts]) + _MARGIN
    widest, tallest = boxes.max(axis=0)
    height = max(tallest, widest / ASPECT, np.sqrt(1.3 * boxes.prod(axis=1).sum() / ASPECT))
    x = y = wall = 0.0
    for part, (across, down) in zip(parts, boxes, strict=True):
        if y + down > height:
            x, y = wall, 0.0
        part += (x, y)
        y, wall = y + down, max(wall, x + across)
    return np.vstack(parts)
