"""The births and deaths of extended persistence, found by adding edges from the lowest up.

Vertices are numbered in the order of their values, so the lower of two is the smaller number.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from ..arrays import Bools, Ints, offsets


class Filtration(NamedTuple):
    """The edges in the order that a rising level meets them, and what each joins."""

    order: Ints  # the original number of each edge
    low: Ints
    high: Ints
    younger: Ints  # the lowest vertex of the component that the edge ends; -1 if it closes a cycle
    elder: Ints  # the lowest vertex of the component that goes on

    @property
    def merges(self) -> Ints:
        """The edges that join two components."""
        return np.flatnonzero(self.younger >= 0)

    @property
    def closes(self) -> Ints:
        """The edges that close a cycle."""
        return np.flatnonzero(self.younger < 0)


class Cycles(NamedTuple):
    """Cycle i runs through vertices[starts[i]:starts[i + 1]] and along those entries of edges."""

    starts: Ints
    vertices: Ints
    edges: Ints


def sublevel_filtration(n_vertices: int, edges: Ints) -> Filtration:
    """Add edges from the lowest up. When two components meet, the one born later ends."""
    low, high = np.minimum(*edges.T), np.maximum(*edges.T)
    order = np.argsort(high * n_vertices - low, kind="stable")
    filtration = Filtration(
        order, low[order], high[order], np.full(len(low), -1), np.full(len(low), -1)
    )
    _apply_elder_rule(*filtration[1:], np.arange(n_vertices))
    return filtration


def loop_bottoms(n_vertices: int, filtration: Filtration) -> Ints:
    """For each edge that closes a cycle, the vertex that extended persistence pairs it with."""
    return _follow_cycles(n_vertices, filtration, np.empty((0, 2), np.int64))[0]


def loop_cycles(n_vertices: int, filtration: Filtration) -> Cycles:
    """For each edge that closes a cycle, a simple cycle from that edge down to its bottom."""
    starts = offsets(_follow_cycles(n_vertices, filtration, np.empty((0, 2), np.int64))[1])
    trace = np.empty((starts[-1], 2), np.int64)
    _follow_cycles(n_vertices, filtration, trace)
    return Cycles(starts, trace[:, 0], filtration.order[trace[:, 1]])


def _follow_cycles(n_vertices: int, filtration: Filtration, trace: Ints) -> tuple[Ints, Ints]:
    """Each cycle's lowest vertex and length. A `trace` with room gets its vertices and edges."""
    closes = filtration.younger < 0
    bottoms, lengths = np.empty((2, len(closes)), np.int64)
    parent, parent_edge, seen = np.full((3, n_vertices), -1)
    _pair_cycles(
        filtration.low, filtration.high, closes, parent, parent_edge, seen, bottoms, lengths, trace
    )
    return bottoms[closes], lengths[closes]


@njit(cache=True, nogil=True)
def _apply_elder_rule(low: Ints, high: Ints, younger: Ints, elder: Ints, root: Ints) -> None:
    """Union-find in which a component's root is its lowest vertex. Fills `younger` and `elder`."""
    for edge in range(len(low)):
        a, b = low[edge], high[edge]
        while root[a] != a:
            root[a] = root[root[a]]
            a = root[a]
        while root[b] != b:
            root[b] = root[root[b]]
            b = root[b]
        if a != b:
            elder[edge], younger[edge] = (a, b) if a < b else (b, a)
            root[younger[edge]] = elder[edge]


@njit(cache=True, nogil=True)
def _pair_cycles(
    low: Ints,
    high: Ints,
    closes: Bools,
    parent: Ints,
    parent_edge: Ints,
    seen: Ints,
    bottoms: Ints,
    lengths: Ints,
    trace: Ints,
) -> None:
    """Maintain a maximum spanning forest: when an edge closes a cycle, drop its lowest edge.

    The lower end of the dropped edge is where that loop dies. The forest is stored as parent
    pointers. To find the common ancestor of a new edge's ends, both climb in turn, so the work is
    the length of the cycle and not the depth of the tree.
    """
    traced = 0
    for edge in range(len(low)):
        a, b = low[edge], high[edge]
        start, other = a, b
        if closes[edge]:
            while a < 0 or seen[a] != edge:
                if a >= 0:
                    seen[a] = edge
                    a = parent[a]
                a, b = b, a
            ancestor, lowest, cut, length = a, low[edge], -1, 1
            for end in (low[edge], high[edge]):
                at = end
                while at != ancestor:
                    if low[parent_edge[at]] < lowest:
                        lowest, cut, start = low[parent_edge[at]], at, end
                    at, length = parent[at], length + 1
            bottoms[edge], lengths[edge] = lowest, length
            if len(trace):
                first, last = traced, traced + length - 1
                a, b = low[edge], high[edge]
                while a != ancestor:
                    trace[first, 0], trace[first, 1] = a, parent_edge[a]
                    a, first = parent[a], first + 1
                while b != ancestor:
                    trace[last, 0], trace[last, 1] = b, parent_edge[b]
                    b, last = parent[b], last - 1
                trace[first, 0], trace[first, 1] = ancestor, edge
                traced += length
            if cut < 0:
                continue
        else:
            while parent[a] >= 0:
                a, b, start, other = b, parent[a], other, start
            cut = a
        # Hang the part below `cut` from the new edge, reversing the pointers on the way.
        above, along = low[edge] + high[edge] - start, edge
        while above != cut:
            following, next_edge = parent[start], parent_edge[start]
            parent[start], parent_edge[start] = above, along
            above, along, start = start, next_edge, following
