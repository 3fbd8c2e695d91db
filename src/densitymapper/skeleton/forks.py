"""Branches: the sections of a cluster between its ends and the forks that valleys confirm."""

from typing import NamedTuple

import numpy as np

from ..arrays import Ints
from . import constants
from .links import grouped
from .sections import Sections
from .valleys import Valleys

Graph = list[list[int]]  # each section's neighbours
_ARM = 3  # sections: how far from a fork two arms are compared, at most


class Branches(NamedTuple):
    paths: list[list[int]]  # the sections of each, in order; a ring ends with its first again
    sections: Ints  # of each community: its own, or the fork that its bulge grew from
    labels: Ints  # of each community


def find_branches(sections: Sections, clusters: Ints, sizes: Ints, valleys: Valleys) -> Branches:
    """`clusters` and `sizes` are those of the communities."""
    places = grouped(sections.labels)
    graph: Graph = [[] for _ in places]
    for a, b in sections.labels[sections.pairs[np.equal(*clusters[sections.pairs].T)]].tolist():
        graph[a].append(b)
        graph[b].append(a)
    weights, hosts = np.bincount(sections.labels, sizes).tolist(), np.arange(len(graph))

    on_loops = set(sections.labels[sections.pairs[sections.is_on_loop]].ravel().tolist())

    def stands_out(twig: list[int]) -> bool:
        """Whether valleys part its tip from the other arms, but for one that it continues."""
        tip, fork, has_valley = places[twig[0]], twig[-1], False
        for step in graph[fork]:
            way = [fork, step]
            while len(way) < len(twig) and (ahead := sorted(set(graph[way[-1]]) - set(way))):
                way.append(max(ahead, key=weights.__getitem__))
            if step == twig[-2]:
                continue
            if valleys.depth(tip, other := places[way[-1]]) > constants.VALLEY:
                has_valley = True
                continue
            middle = valleys.centre(places[fork])
            if (valleys.centre(tip) - middle) @ (valleys.centre(other) - middle) >= 0:
                return False
        return has_valley

    def is_bulge(twig: list[int]) -> bool:
        """A long arm may bend back, so it is also tried near the fork."""
        if twig[-1] in on_loops and len(twig) == 2:  # the cap at which its two sides meet
            return True
        return not stands_out(twig) and not stands_out(twig[-_ARM - 1 :])

    while twig := next(filter(is_bulge, _twigs(graph, weights)), None):
        graph[twig[-1]].remove(twig[-2])
        hosts[np.isin(hosts, twig)] = twig[-1]
        for section in twig[:-1]:
            graph[section] = []

    # Another cluster's arm makes a fork too, if this one bends there and so has two arms itself.
    outer = hosts[sections.labels[sections.pairs[np.not_equal(*clusters[sections.pairs].T)]]]
    for fork in np.unique(outer).tolist():
        if len(graph[fork]) == 2:
            ways = [_walk(graph, fork, step) for step in graph[fork]]
            reach = min(_ARM, *(len(way) - 1 for way in ways))
            if valleys.depth(*(places[way[reach]] for way in ways)) > constants.VALLEY:
                step = min(graph[fork], key=weights.__getitem__)
                graph[fork].remove(step)
                graph[step].remove(fork)

    paths, labels = (
        _paths(graph, np.unique(hosts).tolist(), weights),
        np.zeros(len(graph), np.int32),
    )
    for number, path in enumerate(paths):
        labels[path] = number
    return Branches(paths, hosts[sections.labels], labels[hosts[sections.labels]])


def _twigs(graph: Graph, weights: list[float]) -> list[list[int]]:
    """The ways from an end to a fork, smallest first."""
    ways = (_walk(graph, tip) for tip, others in enumerate(graph) if len(others) == 1)
    twigs = [way for way in ways if len(graph[way[-1]]) > 2]
    return sorted(twigs, key=lambda way: (len(way), sum(weights[each] for each in way[:-1])))


def _walk(graph: Graph, start: int, step: int | None = None) -> list[int]:
    """By way of `step`, or the first neighbour, up to the next fork or end, or back to `start`."""
    way = [start, *graph[start][:1]] if step is None else [start, step]
    while len(graph[way[-1]]) == 2 and way[-1] != start:
        way.append(sum(graph[way[-1]]) - way[-2])
    return way


def _paths(graph: Graph, sections: list[int], weights: list[float]) -> list[list[int]]:
    """A fork goes with its largest neighbour."""
    chosen = [ours if len(ours) <= 2 else [max(ours, key=weights.__getitem__)] for ours in graph]
    graph = [[other for other in ours if at in chosen[other]] for at, ours in enumerate(chosen)]
    paths: list[list[int]] = []
    seen: set[int] = set()
    for start in sorted(sections, key=lambda at: len(graph[at])):
        if start not in seen:
            paths.append(_walk(graph, start))
            seen.update(paths[-1])
    return paths
