"""The sweeps behind extended persistence. A vertex here is its rank by value."""

from typing import NamedTuple

import numpy as np
from numba import njit

from ..arrays import Bools, Ints, offsets


class Ascent(NamedTuple):
    """The edges in the order that a rising level meets them, and what each joins."""

    order: Ints  # the original number of each edge
    low: Ints
    high: Ints
    younger: Ints  # the lowest vertex of the component that the edge ends; -1 if it closes a cycle
    elder: Ints  # the lowest vertex of the component that goes on

    @property
    def merges(self) -> Ints:
        return np.flatnonzero(self.younger >= 0)

    @property
    def closes(self) -> Ints:
        return np.flatnonzero(self.younger < 0)


class Cycles(NamedTuple):
    """Cycle i runs through vertices[starts[i]:starts[i + 1]] and along those entries of edges."""

    starts: Ints
    vertices: Ints
    edges: Ints


def ascend(n_vertices: int, edges: Ints) -> Ascent:
    """Join components from the lowest vertex up, by the elder rule."""
    low, high = np.minimum(*edges.T), np.maximum(*edges.T)
    order = np.argsort(high * n_vertices - low, kind="stable")
    ascent = Ascent(order, low[order], high[order], np.full(len(low), -1), np.full(len(low), -1))
    _join(*ascent[1:], np.arange(n_vertices))
    return ascent


def loop_bottoms(n_vertices: int, ascent: Ascent) -> Ints:
    """For each edge that closes a cycle, the vertex that extended persistence pairs it with."""
    return _close(n_vertices, ascent, np.empty((0, 2), np.int64))[0]


def loop_cycles(n_vertices: int, ascent: Ascent) -> Cycles:
    """For each edge that closes a cycle, a simple cycle from that edge down to its bottom."""
    starts = offsets(_close(n_vertices, ascent, np.empty((0, 2), np.int64))[1])
    trace = np.empty((starts[-1], 2), np.int64)
    _close(n_vertices, ascent, trace)
    return Cycles(starts, trace[:, 0], ascent.order[trace[:, 1]])


def _close(n_vertices: int, ascent: Ascent, trace: Ints) -> tuple[Ints, Ints]:
    closes = ascent.younger < 0
    bottoms, lengths = np.empty((2, len(closes)), np.int64)
    parent, via, seen = np.full((3, n_vertices), -1)
    _swap_lowest(ascent.low, ascent.high, closes, parent, via, seen, bottoms, lengths, trace)
    return bottoms[closes], lengths[closes]


@njit(cache=True, nogil=True)
def _join(low: Ints, high: Ints, younger: Ints, elder: Ints, root: Ints) -> None:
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
def _swap_lowest(
    low: Ints,
    high: Ints,
    closes: Bools,
    parent: Ints,
    via: Ints,
    seen: Ints,
    bottoms: Ints,
    lengths: Ints,
    trace: Ints,
) -> None:
    """Keep the spanning forest that stays highest: each new cycle gives up its lowest edge.

    The forest is parent pointers, `via` being the edge to the parent. Both ends of an edge climb
    in turn, so the work is the length of the cycle, not the depth of the tree.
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
            meet, lowest, cut, length = a, low[edge], -1, 1
            for end in (low[edge], high[edge]):
                at = end
                while at != meet:
                    if low[via[at]] < lowest:
                        lowest, cut, start = low[via[at]], at, end
                    at, length = parent[at], length + 1
            bottoms[edge], lengths[edge] = lowest, length
            if len(trace):
                first, last = traced, traced + length - 1
                a, b = low[edge], high[edge]
                while a != meet:
                    trace[first, 0], trace[first, 1] = a, via[a]
                    a, first = parent[a], first + 1
                while b != meet:
                    trace[last, 0], trace[last, 1] = b, via[b]
                    b, last = parent[b], last - 1
                trace[first, 0], trace[first, 1] = meet, edge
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
            following, next_edge = parent[start], via[start]
            parent[start], via[start] = above, along
            above, along, start = start, next_edge, following
