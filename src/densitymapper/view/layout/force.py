"""The layout that shows the graph's own shape."""

from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from ...arrays import Floats, offsets
from ...graph import MapperGraph
from .guide import depths, ranked_components
from .overlap import spread
from .stress import minimise_stress

_ROOM = 0.6
_MARGIN = 1.5
_ASPECT = 1.6


def force_layout(graph: MapperGraph, start: Floats | None = None) -> Floats:
    """Nodes × 2, with edges about 1 long and the lens rising to the right where it can.

    With `start` (nodes × 2, at any scale), each component relaxes from there and keeps its bearing.
    """
    if start is not None and (
        np.shape(start) != (graph.n_nodes, 2) or not np.isfinite(start).all()
    ):
        raise ValueError(f"start must have a finite x and y for each of {graph.n_nodes:,} nodes.")
    if not graph.n_nodes:
        return np.empty((0, 2))
    depth = depths(graph)
    labels = ranked_components(graph, depth)
    order = np.argsort(labels, kind="stable")
    place = np.argsort(order)
    ends = place[graph.edges]
    links = csr_array((np.ones(len(ends)), ends.T), (graph.n_nodes, graph.n_nodes))
    links = links + links.T
    bearing = (_bearing(graph, depth) if start is None else np.asarray(start, float))[order]
    bounds = offsets(np.bincount(labels))
    parts: list[Floats] = []
    for first, stop in pairwise(bounds):
        if stop - first <= 2:
            parts.append(np.eye(2, k=-1)[: stop - first])
            continue
        wanted = bearing[first:stop] - bearing[first:stop].mean(axis=0)
        points = minimise_stress(links[first:stop, first:stop], None if start is None else wanted)
        parts.append(_turned_to(points, wanted))
    return spread(_on_shelves(parts), _ROOM)[place]


def _bearing(graph: MapperGraph, depth: Floats) -> Floats:
    """Targets in which the lens decides the rotation, and depth only which way is up."""
    lens = graph.node_lens
    targets = np.column_stack([lens[:, 0], depth if lens.shape[1] == 1 else -lens[:, 1]])
    spreads = targets.std(axis=0)
    return np.asarray(targets / np.where(spreads > 0, spreads, 1) * [1, 0.01])


def _turned_to(points: Floats, targets: Floats) -> Floats:
    left, _, right = np.linalg.svd(points.T @ targets)
    return np.asarray(points @ left @ right)


def _on_shelves(parts: list[Floats]) -> Floats:
    """Set the parts side by side in rows, like words on a page."""
    parts = [part - part.min(axis=0) for part in parts]
    boxes = np.array([part.max(axis=0) for part in parts]) + _MARGIN
    width = max(boxes[:, 0].max(), np.sqrt(1.5 * _ASPECT * boxes.prod(axis=1).sum()))
    x = y = floor = 0.0
    for part, (across, down) in zip(parts, boxes, strict=True):
        if x + across > width:
            x, y = 0.0, floor
        part += (x, y)
        x, floor = x + across, max(floor, y + down)
    return np.vstack(parts)
