"""The multinerve: one parallel edge for each piece of the rows that two nodes share."""

import numpy as np

from .arrays import Ints, offsets
from .cluster.nodes import Nodes
from .nerve import Edges
from .skeleton.links import Links
from .skeleton.places import Places


def split_edges(
    edges: Edges, nodes: Nodes, places: Places, touching: Links, cell_of_row: Ints, least: int
) -> Edges:
    """Shared rows are in one piece if their cells touch, through cells that lie in both sets.

    A piece of under `least` rows counts with the largest, as do rows whose cell is -1.
    """
    first_sets, steps = nodes.sets[edges.ends[:, 0]], np.diff(nodes.sets[edges.ends])[:, 0]
    held, parts = nodes.rows, {}
    for step in np.unique(steps):
        before, _, pieces = places.overlaps(step, touching)
        overlap = Places(places.cells[before], places.sets[before])
        n_pieces = np.bincount(overlap.sets[np.unique(pieces)], minlength=nodes.sets.max() + 1)
        asked = np.flatnonzero((steps == step) & (n_pieces[first_sets] > 1))
        # The piece of each row of each edge's first node. Most nodes reach only one.
        theirs = held[edges.ends[asked, 0]]
        sets = np.repeat(first_sets[asked], np.diff(theirs.indptr))
        found = np.append(pieces, -1)[overlap.find(cell_of_row[theirs.indices], sets)]
        highest = np.maximum.reduceat(found, theirs.indptr[:-1])
        lowest = np.minimum.reduceat(np.where(found < 0, len(pieces), found), theirs.indptr[:-1])
        for number in np.flatnonzero(lowest < highest):
            edge = int(asked[number])
            first, second = (slice(*held.indptr[node : node + 2]) for node in edges.ends[edge])
            rows, at, _ = np.intersect1d(held.indices[first], held.indices[second], True, True)
            labels, piece, sizes = np.unique(found[theirs.indptr[number] + at], False, True, True)
            sizes[(labels < 0) | (sizes < least)] = 0
            if np.count_nonzero(sizes) > 1:
                piece = np.where(sizes[piece], piece, sizes.argmax())
                weights = held.data[first][at]
                parts[edge] = [
                    (rows[piece == p], weights[piece == p].sum()) for p in np.flatnonzero(sizes)
                ]

    counts = np.ones(len(edges.ends), np.int64)
    counts[list(parts)] = [len(each) for each in parts.values()]
    old = np.repeat(np.arange(len(counts)), counts)
    ends, shared, weights = edges.ends[old], edges.shared[old], edges.weights[old]
    starts, parallel_rows = offsets(counts), {}
    for edge, each in parts.items():
        for new, (rows, weight) in enumerate(each, int(starts[edge])):
            parallel_rows[new], shared[new], weights[new] = rows, len(rows), weight
    return Edges(ends, shared, weights, parallel_rows)
