"""Which cycles of sections are loops: those that go round a valley."""

from collections import defaultdict, deque
from itertools import pairwise
from math import hypot

import numpy as np

from ..arrays import Bools, Floats, Ints, pair_keys
from ..forest import component_labels, spanning
from . import constants
from .links import grouped
from .valleys import Valleys

Graph = defaultdict[int, dict[int, int]]  # for each vertex, the number of its edge to each other


def drop_chance_loops(
    layers: Ints, depths: Ints, pairs: Ints, valleys: Valleys
) -> tuple[Ints, Bools]:
    """Each community's layer and which `pairs` stay, once every cycle left goes round a hole.

    A cycle through solid data is zipped up. One in doubt is opened, at its weakest border.
    """
    is_kept = np.ones(len(pairs), bool)
    while True:
        keys, graph, zipped, opened = pair_keys(layers[pairs]), Graph(dict), [], []
        edges = layers[pairs[is_kept]]
        edges = edges[_distinct(edges)]
        depth_of = dict(zip(layers.tolist(), depths.tolist(), strict=True))
        places = grouped(layers)
        for (a, b), is_new in zip(edges.tolist(), spanning(len(layers), edges), strict=True):
            if not is_new:
                ring = sorted(_shortest_way(graph, a, b), key=depth_of.__getitem__)
                plane = valleys.plane(places[each] for each in ring)
                facing = [(c, d) for c, d in pairwise(ring) if depth_of[c] == depth_of[d]]
                evidence = _hole([(places[c], places[d]) for c, d in facing], plane, valleys)
                if not evidence:
                    zipped += facing
                elif evidence < constants.HOLE:
                    opened.append((a, b))
                    continue
            graph[a][b] = graph[b][a] = 0
        if zipped:
            layers = component_labels(len(layers), np.array(zipped))[layers]
        elif opened:
            is_kept &= ~np.isin(keys, pair_keys(np.array(opened)))
        else:
            return layers, is_kept


def _hole(facing: list[tuple[list[int], list[int]]], plane: Floats, valleys: Valleys) -> float:
    """The evidence for a hole between these pairs of places, in standard errors."""
    found = [valleys.between(*pair, plane) for pair in facing]
    # The halves of a girdle round a hollow shell have a void between them, but their edges meet.
    edges = (valleys.between(*valleys.nearest(*pair), plane) for pair in facing)
    if max(found) < constants.HINT or all(depth < constants.HINT for depth in edges):
        return 0.0
    return hypot(*(max(depth, 0) for depth in found))


def spanning_with_loops(edges: Ints, images: Ints) -> tuple[Bools, Bools]:
    """A forest of `edges`, with one more for each loop that their `images` make.

    Also says which edges lie on those loops.
    """
    is_kept, is_on_loop = spanning(edges.max(initial=0) + 1, edges), np.zeros(len(edges), bool)
    firsts, keys = _distinct(images), pair_keys(images).tolist()
    closing = firsts[~spanning(images.max(initial=0) + 1, images[firsts])]
    if not len(closing):
        return is_kept, is_on_loop
    # A cycle goes round those loops whose closing edges it crosses an odd number of times.
    bits, forest = {keys[at]: 1 << bit for bit, at in enumerate(closing)}, Graph(dict)
    for at in np.flatnonzero(is_kept).tolist():
        a, b = edges[at].tolist()
        forest[a][b] = forest[b][a] = at
    others, basis = _distinct(edges), list[int]()
    for at in others[~is_kept[others]].tolist():
        cycle = [at, *(forest[a][b] for a, b in pairwise(_shortest_way(forest, *edges[at])))]
        winding = 0
        for each in cycle:
            winding ^= bits.get(keys[each], 0)
        for known in basis:
            winding = min(winding, winding ^ known)
        if winding:
            basis.append(winding)
            is_kept[at] = is_on_loop[cycle] = True
    return is_kept, is_on_loop


def _distinct(edges: Ints) -> Ints:
    """The position of the first edge between each two different vertices."""
    firsts = np.sort(np.unique(pair_keys(edges), return_index=True)[1])
    return np.asarray(firsts[edges[firsts, 0] != edges[firsts, 1]])


def _shortest_way(graph: Graph, start: int, end: int) -> list[int]:
    before, queue = {start: start}, deque([start])
    while end not in before:
        here = queue.popleft()
        for other in graph[here]:
            if other not in before:
                before[other] = here
                queue.append(other)
    way = [end]
    while way[-1] != start:
        way.append(before[way[-1]])
    return way
