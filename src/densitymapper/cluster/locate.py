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
    radii, fitted_rows = neighbours.radii, neighbours.space.rows
    is_near = distances <= _nearness(neighbours) * radii[positions]
    is_fitted = distances[:, 0] <= _SAME * radii[positions[:, 0]]
    row_of_slot = np.repeat(np.arange(len(positions)), np.diff(sets.starts))
    node_of_slot = np.full(len(row_of_slot), -1)
    waiting = np.flatnonzero(~is_fitted[row_of_slot])
    for nearest, is_close in zip(positions.T, is_near.T, strict=True):
        asking = waiting[is_close[row_of_slot[waiting]]]
        theirs = nodes.of_rows[fitted_rows[nearest[row_of_slot[asking]]]]
        slots = np.repeat(asking, np.diff(theirs.indptr))
        in_set = nodes.sets[theirs.indices] == sets.set_of_slot[slots]
        node_of_slot[slots[in_set]] = theirs.indices[in_set]
        waiting = waiting[node_of_slot[waiting] < 0]
    found = node_of_slot >= 0
    located = csr_array(
        (np.ones(found.sum(), bool), node_of_slot[found], offsets(found)[sets.starts]),
        (len(positions), len(nodes.ids)),
    )
    # A fitted row has its own nodes. So has a row whose sets' nodes were contracted into others.
    is_left = (np.diff(located.indptr) == 0) & (np.diff(sets.starts) > 0) & is_near[:, 0]
    copying = np.flatnonzero(is_fitted | is_left)
    theirs = nodes.of_rows[fitted_rows[positions[copying, 0]]].tocoo()
    return located + csr_array(
        (np.ones(theirs.nnz, bool), (copying[theirs.row], theirs.col)), located.shape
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
