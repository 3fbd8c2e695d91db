"""Which nodes new rows fall in: in each of a row's sets, the node of its nearest fitted row."""

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Floats, Ints, offsets
from ..cover.sets import Sets
from ..neighbours.nearest import Neighbours
from .nodes import Nodes

_NEAR = (1.25, 2)  # the bounds of `_nearness`
_SAMPLE = 2000
_SAME = 1e-5


def locate(
    nodes: Nodes, neighbours: Neighbours, sets: Sets, positions: Ints, distances: Floats
) -> csr_array:
    """`sets`, `positions` and `distances` are those of the new rows."""
    row_of_slot = np.repeat(np.arange(len(positions)), np.diff(sets.starts))
    node_of_slot = np.full(len(row_of_slot), -1)
    radii, fitted_rows = neighbours.radii, neighbours.space.rows
    is_fitted = distances[:, 0] <= _SAME * radii[positions[:, 0]]
    waiting, near = np.arange(len(row_of_slot)), _nearness(neighbours)
    for nearest, distance in zip(positions.T, distances.T, strict=True):
        is_near = distance[row_of_slot[waiting]] <= near * radii[nearest[row_of_slot[waiting]]]
        asking = waiting[is_near]
        theirs = nodes.of_rows[fitted_rows[nearest[row_of_slot[asking]]]]
        slots = np.repeat(asking, np.diff(theirs.indptr))
        in_set = nodes.sets[theirs.indices] == sets.set_of_slot[slots]
        node_of_slot[slots[in_set]] = theirs.indices[in_set]
        # A fitted row has its own answer, even if that is no node.
        waiting = waiting[(node_of_slot[waiting] < 0) & ~is_fitted[row_of_slot[waiting]]]
    found = node_of_slot >= 0
    return csr_array(
        (np.ones(found.sum(), bool), node_of_slot[found], offsets(found)[sets.starts]),
        (len(positions), len(nodes.ids)),
    )


def _nearness(neighbours: Neighbours) -> float:
    """A new row further than this many ρ from a fitted row is not part of its cluster.

    It may lie as far beyond ρ as ρ lies beyond the nearest neighbour, where the data is about k
    times thinner. In many dimensions that is not far: there, even noise is within 2ρ.
    """
    sample = neighbours.distances[:: 1 + len(neighbours.distances) // _SAMPLE]
    sample = sample[sample[:, -1] > 0]
    share = np.median(sample[:, 1] / sample[:, -1]) if len(sample) else 0
    return float(1 / np.clip(share, 1 / _NEAR[1], 1 / _NEAR[0]))
