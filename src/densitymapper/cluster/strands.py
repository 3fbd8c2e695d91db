"""The default clusterer's nodes: the pieces of each set, divided by strand.

The pieces alone decide the graph's components and loops. Dividing them would leave the strands as
parallel paths that never meet, so each is tied to the one that it leans on most, at one of its ends
if possible. No more ties are made than the pieces call for, so a strand never adds a loop.
"""

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from ..arrays import Ints, packed
from ..cover.sets import Sets
from ..forest import join, root
from . import constants
from .nodes import NOISE
from .places import Places
from .skeleton import Skeleton


def label_slots(skeleton: Skeleton, sets: Sets, places: Places, place_of_slot: Ints) -> Ints:
    """The cluster that each point is in, in each of its sets."""
    nodes = places.pieces(skeleton.touching)
    if skeleton.leanings.nnz and len(nodes):
        nodes = _divided(skeleton, sets, places, place_of_slot, nodes)
    keys, node_of_place = np.unique(packed(places.sets, nodes), return_inverse=True)
    labels = np.arange(len(keys)) - np.searchsorted(keys, keys >> 32 << 32)
    return np.append(labels[node_of_place], NOISE).astype(np.int32)[place_of_slot]


def _divided(
    skeleton: Skeleton, sets: Sets, places: Places, place_of_slot: Ints, pieces: Ints
) -> Ints:
    """The node of each place. A fragment is one strand within one piece."""
    keys, fragments = np.unique(packed(pieces, skeleton.strands[places.cells]), return_inverse=True)
    n, strands = len(keys), keys.astype(np.int32)
    edges = _fragment_edges(skeleton, places, fragments, sets.shape)

    # The share of each fragment's links that go to each other strand in its piece.
    of_points = csr_array(
        (np.ones(len(place_of_slot)), np.append(fragments, n)[place_of_slot], sets.starts),
        (len(sets.starts) - 1, n + 1),
    )
    sizes = np.bincount(of_points.indices, minlength=n + 1)[:n]
    pull = (of_points.T @ skeleton.leanings)[:n].tocoo()
    wanted = packed(keys[pull.row] >> 32, pull.col)
    partners = np.searchsorted(keys, wanted).clip(max=n - 1)
    is_there = keys[partners] == wanted
    pairs = np.column_stack([pull.row, partners])[is_there]
    shares = (pull.data / sizes[pull.row])[is_there]

    # A tip has few rows, so the whole strand has a say in where it belongs.
    overall = csr_array((pull.data, (strands[pull.row], pull.col)), (pull.shape[1],) * 2)
    kinship = (
        overall.toarray()[tuple(strands[pairs].T)]
        / np.bincount(strands, sizes)[strands[pairs[:, 0]]]
    )
    is_end = np.bincount(edges[:, :2].ravel(), minlength=n) < 2 * len(sets.shape)
    merit = (
        (kinship + shares) * np.where(is_end[pairs[:, 0]], 1, 0.1) / sizes[pairs].min(axis=1) ** 0.5
    )
    # Strands that share a piece but no link there still need a tie.
    in_order = np.flatnonzero(np.diff(keys >> 32) == 0)
    ties = np.vstack(
        [pairs[np.argsort(-merit, kind="stable")], np.column_stack([in_order, in_order + 1])]
    )

    is_frayed = np.bincount(pairs[:, 0], shares, n) > constants.FRAYED / (1 + is_end)
    leans_on = np.full(n, -1)
    by_share = pairs[np.argsort(shares, kind="stable")]
    leans_on[by_share[:, 0]] = np.where(is_frayed[by_share[:, 0]], by_share[:, 1], -1)

    nodes = np.arange(n)
    _tie(ties, edges, nodes, np.arange(n), np.full(n, -1))
    _zip(edges, leans_on, nodes)
    return nodes[fragments]


def _fragment_edges(
    skeleton: Skeleton, places: Places, fragments: Ints, shape: tuple[int, ...]
) -> Ints:
    """Rows of (fragment, fragment in the next set, piece of their overlap), ordered by piece."""
    found, stride = [], 1
    for column, size in enumerate(shape[::-1]):
        before, after, pieces = places.overlaps(stride, skeleton.near)
        pieces = pieces + column * len(fragments)
        # One strand has one edge in each piece of an overlap.
        first = np.unique(packed(pieces, fragments[before]), return_index=True)[1]
        first = first[places.sets[before[first]] // stride % size < size - 1]
        found.append(
            np.column_stack([fragments[before[first]], fragments[after[first]], pieces[first]])
        )
        stride *= size
    return np.vstack(found)


@njit(cache=True, nogil=True)
def _tie(ties: Ints, edges: Ints, nodes: Ints, tied: Ints, seen: Ints) -> None:
    """Join each pair of fragments, unless a tie further along their strands already holds them."""
    for first, second in ties:
        if root(tied, first) == root(tied, second):
            continue
        join(nodes, first, second)
        join(tied, first, second)
        has_spread = True
        while has_spread:
            has_spread = False
            for side in range(2):
                for step in range(len(edges)):
                    edge = len(edges) - 1 - step if side else step
                    here = root(tied, edges[edge, side])
                    other, seen[here] = seen[here], edge
                    if other < 0 or edges[other, 2] != edges[edge, 2]:
                        continue
                    ours, theirs = edges[edge, 1 - side], edges[other, 1 - side]
                    if root(tied, edges[other, side]) == here and root(tied, ours) != root(
                        tied, theirs
                    ):
                        join(tied, ours, theirs)
                        has_spread = True


@njit(cache=True, nogil=True)
def _zip(edges: Ints, leans_on: Ints, nodes: Ints) -> None:
    """From each fork, close the two branches up for as long as one is too frayed to stand alone."""
    has_closed = True
    while has_closed:
        has_closed, start = False, 0
        for edge in range(len(edges)):
            if edges[edge, 2] != edges[start, 2]:
                start = edge
            for other in range(start, edge):
                for side in range(2):
                    if root(nodes, edges[edge, side]) != root(nodes, edges[other, side]):
                        continue
                    ours, theirs = edges[edge, 1 - side], edges[other, 1 - side]
                    for frayed, partner in ((ours, theirs), (theirs, ours)):
                        target = root(nodes, partner)
                        if leans_on[frayed] >= 0 and root(
                            nodes, leans_on[frayed]
                        ) == target != root(nodes, frayed):
                            join(nodes, frayed, partner)
                            has_closed = True
    for fragment in range(len(nodes)):
        nodes[fragment] = root(nodes, fragment)
