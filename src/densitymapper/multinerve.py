"""The multinerve: one parallel edge for each piece of the rows that two nodes share."""

import numpy as np

from .arrays import Ints
from .cluster.links import Links
from .cluster.nodes import Nodes
from .cluster.places import Places
from .nerve import Edges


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
        piece_of_cell = np.empty(len(touching.starts), np.int64)
        for edge in np.flatnonzero((steps == step) & (n_pieces[first_sets] > 1)):
            first, second = (slice(*held.indptr[node : node + 2]) for node in edges.ends[edge])
            rows, at, _ = np.intersect1d(held.indices[first], held.indices[second], True, True)
            is_here = overlap.sets == first_sets[edge]
            piece_of_cell[:] = -1
            piece_of_cell[overlap.cells[is_here]] = pieces[is_here]
            labels, piece, sizes = np.unique(piece_of_cell[cell_of_row[rows]], False, True, True)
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
    parallel_rows = {}
    for edge, each in parts.items():
        for number, (rows, weight) in enumerate(each, int(counts[:edge].sum())):
            parallel_rows[number], shared[number], weights[number] = rows, len(rows), weight
    return Edges(ends, shared, weights, parallel_rows)
