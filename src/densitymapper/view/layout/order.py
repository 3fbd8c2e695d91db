"""Order the nodes of each layer so that few edges cross, and heavy edges least of all.

Nodes are linked into chains along their heaviest edges, and whole chains are moved up and down,
so two chains never cross. This is known as global sifting.
"""

from typing import Any

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from ...arrays import Floats, Ints, offsets
from ...forest import component_labels
from .guide import centred

_ROUNDS = 6
_FARTHEST_MOVE = 120
# Small graphs can afford to try several starting orders.
_MOST_STARTS = 12
_CHAINS_IN_ALL_STARTS = 800


def order_layers(layers: Ints, labels: Ints, edges: Ints, weights: Floats, depth: Floats) -> Ints:
    """The nodes by layer, and from top to bottom within each.

    A layer is one component's nodes in one cover set; `edges` run from a layer to the next. The
    data's own order, `depth`, is kept unless another has fewer crossings.
    """
    count = len(layers)
    chains = _chains(count, edges, weights)
    members, starts = np.lexsort((layers, chains)), offsets(np.bincount(chains))
    first = members[starts[:-1]]
    # Row n has node n's edges to the next layer, and row count + n those to the layer before.
    ends = np.vstack([edges, edges[:, ::-1] + [count, 0]])
    links = csr_array((np.tile(weights, 2), ends.T), (2 * count, count))
    arrays = starts, members, layers[first], labels[first], links.indptr, chains[links.indices]
    graph: Any = (*(each.astype(np.int64) for each in arrays), links.data.astype(float))

    key: Floats = np.bincount(chains, depth) / np.diff(starts)
    best, fewest = np.zeros(count), np.full(labels.max() + 1, np.inf)
    rng = np.random.default_rng(0)
    for _ in range(np.clip(_CHAINS_IN_ALL_STARTS // len(first), 1, _MOST_STARTS)):
        order = np.lexsort((key, labels[first]))
        rank = np.argsort(order)
        for _ in range(_ROUNDS):
            if not _sift(order, rank, graph):
                break
        crossings = _crossings(np.lexsort((rank[chains], layers)), edges, weights, labels)
        is_better = crossings < 0.95 * fewest
        best = np.where(is_better[labels], rank[chains], best)
        fewest = np.where(is_better, crossings, fewest)
        if not fewest.any():
            break
        key = _smoothed(rng.normal(size=len(first)), chains[edges], weights)
    # Sifting may have turned a component over.
    agreement = np.bincount(labels, centred(best, layers) * centred(depth, layers))
    return np.lexsort((np.where(agreement[labels] < 0, -best, best), layers))


def _chains(count: int, edges: Ints, weights: Floats) -> Ints:
    """Each node's chain. Heavier edges choose first, and a node has one at most on each side."""
    has_next, has_previous, chosen = set(), set(), []
    for a, b in edges[np.argsort(-weights, kind="stable")].tolist():
        if a not in has_next and b not in has_previous:
            has_next.add(a)
            has_previous.add(b)
            chosen.append((a, b))
    return component_labels(count, np.array(chosen, int).reshape(-1, 2))


def _smoothed(values: Floats, pairs: Ints, weights: Floats) -> Floats:
    """Values averaged again and again with their neighbours', so that linked ones are near."""
    ends, weights = np.vstack([pairs, pairs[:, ::-1]]), np.tile(weights, 2)
    totals = np.maximum(np.bincount(ends[:, 0], weights, len(values)), 1e-12)
    for _ in range(20):
        values = (
            values + np.bincount(ends[:, 0], weights * values[ends[:, 1]], len(values)) / totals
        )
    return values


def _crossings(order: Ints, edges: Ints, weights: Floats, labels: Ints) -> Floats:
    """For each component, the sum over pairs of crossing edges of their weights' product."""
    ends = np.argsort(order)[edges]
    by_start = np.lexsort(ends.T[::-1])
    crossed = _weight_of_larger(ends[by_start, 1], weights[by_start], np.zeros(len(order) + 1))
    costs = crossed * weights[by_start]
    return np.bincount(labels[edges[by_start, 0]], costs, labels.max() + 1).astype(float)


@njit(cache=True, nogil=True)
def _weight_of_larger(values: Ints, weights: Floats, tree: Floats) -> Floats:
    """For each value, the weight of earlier, larger ones, by a Fenwick tree that starts at zero."""
    found = np.zeros(len(values))
    for i in range(len(values)):
        slot = len(tree) - 1 - values[i]
        at = slot - 1
        while at:
            found[i] += tree[at]
            at -= at & -at
        while slot < len(tree):
            tree[slot] += weights[i]
            slot += slot & -slot
    return found


_Graph = tuple[Ints, Ints, Ints, Ints, Ints, Ints, Floats]


@njit(cache=True, nogil=True)
def _sift(order: Ints, rank: Ints, graph: _Graph) -> bool:
    """Try each chain at every place nearby, and leave it at the best. Says whether any moved."""
    component, has_moved = graph[3], False
    for chain in range(len(order)):
        home = best = rank[chain]
        least = -1e-9
        for step in (-1, 1):
            cost = 0.0
            for _ in range(_FARTHEST_MOVE):
                to = rank[chain] + step
                if not 0 <= to < len(order) or component[order[to]] != component[chain]:
                    break
                upper = min(to, rank[chain])
                cost += _cost_of_swap(order[upper], order[upper + 1], rank, graph)
                _move(chain, to, order, rank)
                if cost < least:
                    least, best = cost - 1e-9, to
            _move(chain, home, order, rank)
        _move(chain, best, order, rank)
        has_moved |= best != home
    return has_moved


@njit(cache=True, nogil=True, inline="always")
def _move(chain: int, to: int, order: Ints, rank: Ints) -> None:
    step = 1 if to > rank[chain] else -1
    for at in range(rank[chain], to, step):
        order[at] = order[at + step]
        rank[order[at]] = at
    order[to], rank[chain] = chain, to


@njit(cache=True, nogil=True, inline="always")
def _cost_of_swap(upper: int, lower: int, rank: Ints, graph: _Graph) -> float:
    """The weight of the crossings gained if two chains that are next in the order swap."""
    starts, members, first, _, link_starts, targets, weights = graph
    last_upper = first[upper] + starts[upper + 1] - starts[upper]
    last_lower = first[lower] + starts[lower + 1] - starts[lower]
    cost = 0.0
    for layer in range(max(first[upper], first[lower]), min(last_upper, last_lower)):
        for side in (0, len(members)):
            a = side + members[starts[upper] + layer - first[upper]]
            b = side + members[starts[lower] + layer - first[lower]]
            for i in range(link_starts[a], link_starts[a + 1]):
                for j in range(link_starts[b], link_starts[b + 1]):
                    p, q = targets[i], targets[j]
                    # Edges that end on these two chains have both their ends swapped.
                    if p != q and (p, q) != (upper, lower) and (p, q) != (lower, upper):
                        cost += weights[i] * weights[j] * (1 if rank[p] < rank[q] else -1)
    return cost
