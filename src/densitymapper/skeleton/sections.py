"""Cross-sections: the data sliced by its distance from one end.

Their graph is a Reeb graph that needs no lens. It has the data's forks and loops, however thick or
noisy the arms are.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from ..arrays import Bools, Floats, Ints, packed, pair_keys
from ..forest import component_labels, spanning
from . import constants
from .loops import drop_chance_loops, spanning_with_loops
from .valleys import Valleys


class Borders(NamedTuple):
    """The pairs of communities that have links, strongest first."""

    pairs: Ints
    cuts: Floats
    strengths: Floats  # the cut, over the root of both volumes


class Sections(NamedTuple):
    depths: Ints  # of each community: how many borders lie between it and the end
    labels: Ints  # of each community
    pairs: Ints  # of communities: one border for each two sections that are joined
    is_on_loop: Bools  # of each of those


def find_sections(borders: Borders, clusters: Ints, seams: Ints, valleys: Valleys) -> Sections:
    """`clusters` is each community's, and `seams` the pairs of those that run into each other."""
    n, pairs = len(clusters), borders.pairs
    keys, is_inner = pair_keys(clusters[pairs]), np.equal(*clusters[pairs].T)
    is_open = is_inner | np.isin(keys, pair_keys(seams))
    strongest = np.zeros(n)
    np.maximum.at(strongest, pairs, borders.strengths[:, None])
    shares = borders.strengths / strongest[pairs].min(axis=1)
    # Noise lays a few links across any hole or fork, so a border must be strong, or else needed.
    is_way = shares >= constants.STRONG
    is_way[np.unique(keys, return_index=True)[1]] = True
    order = np.lexsort([~is_open, ~is_inner])
    is_needed = np.zeros(len(pairs), bool)
    is_needed[order] = spanning(n, pairs[order])
    is_way = _with_long_ways(n, pairs, shares, (is_way | is_needed) & is_open)

    # Depth also runs through contacts, which sets the clusters that only touch side by side.
    depths = _depths(n, pairs[is_way | is_needed], borders.strengths[is_way | is_needed])
    ways = pairs[is_way]
    sideways = pairs[is_way | (is_open & (shares >= constants.SIDEWAYS))]
    layers = component_labels(n, sideways[np.equal(*depths[sideways].T)])
    layers, is_way[is_way] = drop_chance_loops(layers, depths, ways, valleys)
    labels = np.unique(packed(layers, clusters), return_inverse=True)[1].astype(np.int32)
    ways = pairs[order[is_way[order]]]
    is_kept, is_on_loop = spanning_with_loops(labels[ways], layers[ways])
    return Sections(depths, labels, ways[is_kept], is_on_loop[is_kept])


def _with_long_ways(n: int, pairs: Ints, shares: Floats, is_way: Bools) -> Bools:
    """The weakest border of a long ring is weak by chance, so a long way round makes up for it."""
    while len(weak := np.flatnonzero(~is_way)):
        graph = csr_array((np.ones(is_way.sum()), tuple(pairs[is_way].T)), (n, n))
        starts, start = np.unique(pairs[weak, 0], return_inverse=True)
        steps = dijkstra(graph, False, starts, unweighted=True)[start, pairs[weak, 1]]
        merits = shares[weak] * np.where((steps >= constants.LONG_WAY) & (steps < n), steps, 0)
        if merits.max() < 3 * constants.SIDEWAYS:  # the merit of a triangle's weakest border
            break
        is_way[weak[merits.argmax()]] = True
    return is_way


def _depths(n: int, pairs: Ints, strengths: Floats) -> Ints:
    """The furthest community from any other is near an end, and the furthest from that is one."""
    graph = csr_array((strengths**-0.5, tuple(pairs.T)), (n, n))
    parts, distances = component_labels(n, pairs), np.zeros(n)
    for is_last in (False, False, True):
        order = np.argsort(-distances, kind="stable")
        ends = order[np.unique(parts[order], return_index=True)[1]]
        distances = dijkstra(graph, False, ends, unweighted=is_last, min_only=True)
    return distances.astype(np.int32)
