"""The multinerve: one parallel edge for each piece of the rows that two nodes share."""

import numpy as np
from numba import njit

from .arrays import Ints
from .cluster.nodes import Nodes
from .forest import join, root
from .linking.links import Links
from .nerve import Edges

# Shared rows form a thin slice, which chance breaks up. Pieces are apart only if they stay apart
# when each grows by this many links.
_HALO = 2
_MIN_PIECE = 3  # points; a smaller piece counts with the largest


def split_edges(
    edges: Edges, nodes: Nodes, links: Links, point_of_row: Ints, min_intersection: int
) -> Edges:
    one_way = links.matrix()
    both_ways = (one_way + one_way.T).tocsr()
    scratch = np.full((2, both_ways.shape[0]), -1, np.int32)
    held = nodes.rows
    ends: list[Ints] = []
    weights, shared, parallel_rows = [], [], {}
    for pair in edges.ends:
        first, second = (slice(*held.indptr[node : node + 2]) for node in pair)
        rows, at, _ = np.intersect1d(held.indices[first], held.indices[second], True, True)
        points, point_at = np.unique(point_of_row[rows], return_inverse=True)
        piece = _pieces(both_ways.indptr, both_ways.indices, points, *scratch)
        sizes = np.bincount(piece)
        is_small = (sizes < _MIN_PIECE) | (np.bincount(piece[point_at]) < min_intersection)
        piece = np.where(is_small[piece], sizes.argmax(), piece)[point_at]
        for label in (labels := np.unique(piece)):
            if len(labels) > 1:
                parallel_rows[len(ends)] = rows[piece == label]
            ends.append(pair)
            shared.append(np.count_nonzero(piece == label))
            weights.append(held.data[first][at[piece == label]].sum())
    return Edges(
        np.array(ends, np.int64).reshape(-1, 2),
        np.array(shared, np.int64),
        np.array(weights),
        parallel_rows,
    )


@njit(cache=True, nogil=True)
def _pieces(starts: Ints, targets: Ints, points: Ints, source: Ints, queue: Ints) -> Ints:
    """`source` is all -1, before and after."""
    parent = np.empty(len(points), np.int64)
    for i in range(len(points)):
        parent[i], source[points[i]], queue[i] = i, i, points[i]
    head, tail = 0, len(points)
    for _ in range(_HALO):
        for at in range(head, tail):
            point = queue[at]
            head += 1
            for link in range(starts[point], starts[point + 1]):
                other = targets[link]
                if source[other] < 0:
                    source[other], queue[tail] = source[point], other
                    tail += 1
                else:
                    join(parent, source[point], source[other])
    for at in range(tail):
        source[queue[at]] = -1
    for i in range(len(points)):
        parent[i] = root(parent, i)
    return parent
