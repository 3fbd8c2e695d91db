"""From a level's seams and contacts to pairs of nodes."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Ints
from ..cluster.nodes import Nodes
from ..nerve import Edges
from .meetings import Meeting, Side

_SHARED = 0.1  # of the smaller node, at most


def nodes_at(meetings: list[Meeting], nodes: Nodes, row_of_point: Ints) -> Ints:
    """The two nodes of each meeting; -1 for a side that lies outside the cover."""
    held = nodes.of_rows

    def node(side: Side) -> int:
        span = slice(*held.indptr[row_of_point[side.point] :][:2])
        own, weights = held.indices[span], held.data[span]
        return int(own[np.lexsort([weights, side.end * nodes.sets[own]])[-1]]) if len(own) else -1

    return np.array([list(map(node, each)) for each in meetings], np.int64).reshape(-1, 2)


def sew(
    seams: list[Meeting], pairs: Ints, nodes: Nodes, edges: Edges, point_of_row: Ints, least: int
) -> tuple[Nodes, Edges]:
    """With an edge at each seam, where the larger node takes in some of the other's border."""
    held, sizes, counts = nodes.rows, np.diff(nodes.rows.indptr), np.diff(nodes.of_rows.indptr)
    shared = {}
    for seam, pair in zip(seams, pairs, strict=True):
        if pair.min() < 0:
            continue
        side = int(sizes[pair].argmin())
        span = slice(*held.indptr[pair[side] :][:2])
        rows, points = held.indices[span], point_of_row[held.indices[span]]
        # A row that is in a further node would seem to join that one too.
        is_best = counts[rows] == counts[rows].min()
        border = np.intersect1d(points[is_best], seam[side].border)
        chosen = border[: 1 + int(_SHARED * len(np.unique(points)))]
        is_chosen = np.isin(points, chosen if len(chosen) else points[is_best].min())
        if is_chosen.sum() >= least:
            shared[tuple(np.sort(pair))] = (
                pair[1 - side],
                rows[is_chosen],
                held.data[span][is_chosen],
            )
    if not shared:
        return nodes, edges
    takers, taken, weights = zip(*shared.values(), strict=True)
    lengths = np.array([len(each) for each in taken])
    added = np.concatenate(weights), (np.concatenate(taken), np.repeat(takers, lengths))
    nodes = replace(nodes, of_rows=nodes.of_rows.maximum(csr_array(added, nodes.of_rows.shape)))
    ends, lengths = np.vstack([edges.ends, list(shared)]), np.r_[edges.shared, lengths]
    sums = np.r_[edges.weights, [each.sum() for each in weights]]
    order = np.lexsort(ends.T[::-1])
    place = np.argsort(order).tolist()
    parallel = {place[edge]: rows for edge, rows in (edges.parallel_rows or {}).items()}
    return nodes, Edges(ends[order], lengths[order], sums[order], parallel)
