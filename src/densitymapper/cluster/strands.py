"""The default clusterer's nodes: the pieces of each set, divided by strand.

The pieces alone decide the graph's components and loops. Dividing them would leave the strands as
parallel paths that never meet, so each is tied to the one that it leans on most, at one of its ends
if possible. No more ties are made than the pieces call for, so a strand never adds a loop.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from ..arrays import Bools, Floats, Ints, packed, sums_by
from ..cover.sets import Sets
from ..forest import join, root
from . import constants
from .nodes import NOISE
from .places import Places
from .skeleton import Skeleton

_TIP = 0.1  # of a strand's rows


def label_slots(skeleton: Skeleton, sets: Sets, places: Places, place_of_slot: Ints) -> Ints:
    """The cluster that each point is in, in each of its sets."""
    nodes = places.pieces(skeleton.touching)
    if skeleton.leanings.nnz and len(nodes):
        nodes = _divided(skeleton, sets, places, place_of_slot, nodes)
    keys, node_of_place = np.unique(packed(places.sets, nodes), return_inverse=True)
    labels = np.arange(len(keys)) - np.searchsorted(keys, keys >> 32 << 32)
    return np.append(labels[node_of_place], NOISE).astype(np.int32)[place_of_slot]


class _Fragments(NamedTuple):
    """A fragment is one strand within one piece of a set. They are ordered by piece."""

    pieces: Ints
    strands: Ints
    sets: Ints
    sizes: Ints
    is_end: Bools
    pairs: Ints  # each fragment that has links to another of its piece, and that other
    shares: Floats  # of the first's links
    kinship: Floats  # the same share for their whole strands


def _divided(
    skeleton: Skeleton, sets: Sets, places: Places, place_of_slot: Ints, pieces: Ints
) -> Ints:
    """The node of each place."""
    keys, of_place = np.unique(packed(pieces, skeleton.strands[places.cells]), return_inverse=True)
    edges = _fragment_edges(skeleton, places, of_place, sets.shape)
    n, of_slot = len(keys), np.append(of_place, len(keys))[place_of_slot]
    pieces, strands = keys >> 32, keys.astype(np.int32)

    of_points = csr_array(
        (np.ones(len(of_slot)), of_slot, sets.starts), (len(skeleton.cells), n + 1)
    )
    sizes, pull = (
        np.bincount(of_slot, minlength=n + 1)[:n],
        (of_points.T @ skeleton.leanings)[:n].tocoo(),
    )
    wanted = packed(pieces[pull.row], pull.col)
    partners = np.searchsorted(keys, wanted).clip(max=n - 1)
    is_there = keys[partners] == wanted
    _, strand_pair = np.unique(packed(strands[pull.row], pull.col), return_inverse=True)
    kinship = (
        sums_by(strand_pair, pull.data)[strand_pair] / sums_by(strands, sizes)[strands[pull.row]]
    )
    fragments = _Fragments(
        pieces,
        strands,
        places.sets[pieces],
        sizes,
        np.bincount(edges[:, :2].ravel(), minlength=n) < 2 * len(sets.shape),
        np.column_stack([pull.row, partners])[is_there],
        (pull.data / sizes[pull.row])[is_there],
        kinship[is_there],
    )
    nodes = np.arange(n)
    _tie(_ties_by_merit(fragments), edges, nodes, np.arange(n), np.full(n, -1))
    if len(sets.shape) == 1:
        _zip(edges, _stubs(fragments), nodes)
    while (nodes != nodes[nodes]).any():
        nodes = nodes[nodes]
    return nodes[of_place]


def _ties_by_merit(fragments: _Fragments) -> Ints:
    """Pairs of fragments. The best join kindred strands at a small end, and so mix few rows."""
    pairs = fragments.pairs
    merit = (fragments.kinship + fragments.shares) / np.sqrt(fragments.sizes[pairs].min(axis=1))
    merit[~fragments.is_end[pairs[:, 0]]] /= 10
    # Strands that share a piece but no link there may still need a tie.
    firsts = np.flatnonzero(np.diff(fragments.pieces) == 0)
    return np.vstack([pairs[np.argsort(-merit, kind="stable")], np.c_[firsts, firsts + 1]])


def _stubs(fragments: _Fragments) -> Ints:
    """For a fragment in the frayed tail of its strand, the one that it has most links to; else -1.

    The first row is for the tails that are high in the lens, and the second for the low ones.
    """
    strands, sizes, pairs = fragments.strands, fragments.sizes, fragments.pairs
    by_share = np.argsort(fragments.shares, kind="stable")
    partners, is_frayed = np.full(len(sizes), -1), np.zeros(len(sizes), bool)
    partners[pairs[by_share, 0]] = pairs[by_share, 1]
    is_frayed[pairs[fragments.shares > constants.FRAYED, 0]] = True
    # The share of its strand's rows that lie below the middle of each fragment.
    order, totals, below = np.lexsort([fragments.sets, strands]), sums_by(strands, sizes), sizes / 2
    below[order] = np.cumsum(sizes[order]) - below[order]
    below = (below - (np.cumsum(totals) - totals)[strands]) / totals[strands]
    stubs = [
        (to_end < constants.TAIL) & np.isin(strands, strands[is_frayed & (to_end < _TIP)])
        for to_end in (1 - below, below)
    ]
    return np.where(stubs, partners, -1)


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
    """From each fork, close two branches up while one is a stub that leans on the other."""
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
                        if leans_on[side, frayed] >= 0 and root(
                            nodes, leans_on[side, frayed]
                        ) == target != root(nodes, frayed):
                            join(nodes, frayed, partner)
                            has_closed = True
