"""The neighbour graph, with each link weighted by the neighbours that its ends share."""

from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numba import njit

from ..arrays import Bools, Floats, Ints, offsets
from ..forest import component_labels
from ..progress import on_threads, spans
from . import constants

_LIGHT = 0.1  # about the weight of a last neighbour's link
_USUAL = 15  # neighbours; more than these add reach, but leave the communities as fine


class Links(NamedTuple):
    """An undirected graph. Vertex i has the entries starts[i]:starts[i + 1] of the other arrays."""

    starts: Ints
    targets: Ints
    weights: Floats


def shared_neighbour_links(positions: Ints) -> Links:
    """Two points are linked if either lists the other.

    The weight is the Jaccard index of their lists, and falls with the rank that each has in the
    other's. So the chance links between groups, which come late and share little, count for little.
    """
    n, width = positions.shape
    weights, is_mutual = np.empty((n, width), np.float32), np.empty((n, width), bool)
    by_rank = np.exp(
        -constants.RANK_DECAY * np.arange(-1, width - 1) / np.clip(width - 1, 1, _USUAL),
        dtype=np.float32,
    )
    work = partial(_weigh, positions, by_rank, weights, is_mutual)
    on_threads("Linking", lambda span: work(*span), spans(n, n // 8))
    starts = offsets(np.bincount(positions[~is_mutual], minlength=n) + width - 1)
    links = Links(starts, np.empty(starts[-1], np.int32), np.empty(starts[-1], np.float32))
    _fill(positions, weights, is_mutual, starts[:-1] + width - 1, links)
    return links


@njit(cache=True, nogil=True, error_model="numpy")
def _weigh(
    positions: Ints, by_rank: Floats, weights: Floats, is_mutual: Bools, start: int, stop: int
) -> None:
    width, is_listed = positions.shape[1], np.zeros(len(positions), np.uint8)
    for point in range(start, stop):
        for other in positions[point]:
            is_listed[other] = 1
        for rank in range(width):
            other, shared, their_rank = positions[point, rank], 0, -1
            for at in range(width):
                shared += is_listed[np.uint32(positions[other, at])]
                their_rank = at if positions[other, at] == point else their_rank
            is_mutual[point, rank] = their_rank >= 0
            nearness = by_rank[rank] + (by_rank[their_rank] if their_rank >= 0 else 0)
            weights[point, rank] = nearness * shared / (2 * width - shared) * (other != point)
        for other in positions[point]:
            is_listed[other] = 0


@njit(cache=True, nogil=True)
def _fill(positions: Ints, weights: Floats, is_mutual: Bools, free: Ints, links: Links) -> None:
    """A point's own list comes first, in order, and then the points that only list it."""
    for point in range(len(positions)):
        for rank in range(1, positions.shape[1]):
            at, other = links.starts[point] + rank - 1, positions[point, rank]
            links.targets[at], links.weights[at] = other, weights[point, rank]
            if not is_mutual[point, rank]:
                links.targets[free[other]], links.weights[free[other]] = point, links.weights[at]
                free[other] += 1


def degrees(links: Links) -> Floats:
    """The weight of each vertex's links."""
    totals = np.zeros(len(links.starts) - 1)
    _add_up(links, totals)
    return totals


@njit(cache=True, nogil=True, fastmath=True)
def _add_up(links: Links, totals: Floats) -> None:
    for vertex in range(len(totals)):
        totals[vertex] = links.weights[links.starts[vertex] : links.starts[vertex + 1]].sum()


def members(labels: Ints) -> tuple[Ints, Ints]:
    """(starts, vertices): label i has vertices[starts[i]:starts[i + 1]]. Label -1 is left out."""
    starts = offsets(np.bincount(labels + 1, minlength=1))
    return starts[1:], _counting_sort(labels, starts.copy(), np.empty(len(labels), np.int32))


def grouped(labels: Ints) -> list[list[int]]:
    """The vertices that have each label."""
    starts, vertices = (each.tolist() for each in members(labels))
    return [vertices[start:stop] for start, stop in pairwise(starts)]


@njit(cache=True, nogil=True)
def _counting_sort(labels: Ints, free: Ints, order: Ints) -> Ints:
    for vertex in range(len(labels)):
        order[free[labels[vertex] + 1]] = vertex
        free[labels[vertex] + 1] += 1
    return order


def weighted_by_ends(links: Links, values: Floats) -> Links:
    """With each link weighing the lesser of its ends' values."""
    return links._replace(weights=_lesser(links, values, np.empty_like(links.weights)))


@njit(cache=True, nogil=True, fastmath=True)
def _lesser(links: Links, values: Floats, weights: Floats) -> Floats:
    starts, targets, _ = links
    for vertex in range(len(values)):
        for link in range(starts[vertex], starts[vertex + 1]):
            weights[link] = min(values[vertex], values[np.uint32(targets[link])])
    return weights


def crossings(links: Links, labels: Ints) -> Ints:
    """The links between different labels, as pairs of vertices with the lower label first."""
    pairs = np.empty((len(links.targets) // 2, 2), np.int32)
    return pairs[: _list_crossings(links, labels, pairs)].copy()


@njit(cache=True, nogil=True)
def _list_crossings(links: Links, labels: Ints, pairs: Ints) -> int:
    count = 0
    for vertex in range(len(labels)):
        for link in range(links.starts[vertex], links.starts[vertex + 1]):
            if 0 <= labels[vertex] < labels[links.targets[link]]:
                pairs[count, 0], pairs[count, 1] = vertex, links.targets[link]
                count += 1
    return count


def _room_for(links: Links, n_vertices: int) -> Links:
    """Untouched pages cost nothing, so this allows for the most links that there can be."""
    starts = np.zeros(n_vertices + 1, np.int64)
    return Links(starts, np.empty_like(links.targets), np.empty_like(links.weights))


def quotient(links: Links, labels: Ints) -> Links:
    """The graph of the labels, with the weights between them summed. Label -1 is left out."""
    starts, vertices = members(labels)
    coarse = _room_for(links, len(starts) - 1)
    _sum_between(links, labels, starts, vertices, np.full(len(starts), -1), coarse)
    end = coarse.starts[-1]
    return Links(coarse.starts, coarse.targets[:end].copy(), coarse.weights[:end].copy())


@njit(cache=True, nogil=True)
def _sum_between(
    links: Links, labels: Ints, starts: Ints, vertices: Ints, place: Ints, coarse: Links
) -> None:
    link_starts, targets, weights = links
    coarse_starts, coarse_targets, coarse_weights = coarse
    count = 0
    for label in range(len(starts) - 1):
        first = count  # `place` is stale below this
        for vertex in vertices[starts[label] : starts[label + 1]]:
            for link in range(np.uint64(link_starts[vertex]), np.uint64(link_starts[vertex + 1])):
                other = labels[np.uint32(targets[link])]
                if other == label or other < 0:
                    continue
                if place[np.uint32(other)] < first:
                    place[other], coarse_targets[count], coarse_weights[count] = count, other, 0
                    count += 1
                coarse_weights[np.uint64(place[np.uint32(other)])] += weights[link]
        coarse_starts[label + 1] = count


def sources(links: Links) -> Ints:
    """The vertex that each entry belongs to."""
    return np.repeat(np.arange(len(links.starts) - 1, dtype=np.int32), np.diff(links.starts))


def edge_list(links: Links) -> tuple[Ints, Floats]:
    """Each link once, as a pair of vertices, and its weight."""
    pairs = np.column_stack([sources(links), links.targets])
    is_first = pairs[:, 0] < pairs[:, 1]
    return pairs[is_first], links.weights[is_first]


def components(links: Links) -> Ints:
    """The component of each vertex."""
    return component_labels(len(links.starts) - 1, np.column_stack([sources(links), links.targets]))


def within(links: Links, labels: Ints) -> Links:
    """Only the links whose ends have the same label. Label -1 has none."""
    if labels.min() == labels.max() >= 0:
        return links
    kept = _room_for(links, len(labels))
    _keep_within(links, labels, kept)
    return Links(kept.starts, kept.targets[: kept.starts[-1]], kept.weights[: kept.starts[-1]])


@njit(cache=True, nogil=True)
def _keep_within(links: Links, labels: Ints, kept: Links) -> None:
    count = 0
    for vertex in range(len(labels)):
        if labels[vertex] >= 0:
            for link in range(links.starts[vertex], links.starts[vertex + 1]):
                kept.targets[count], kept.weights[count] = links.targets[link], links.weights[link]
                count += labels[vertex] == labels[links.targets[link]]
        kept.starts[vertex + 1] = count


def with_pairs(links: Links, pairs: Ints) -> Links:
    """With a light link between each of these pairs too."""
    if not len(pairs):
        return links
    ours, theirs = np.unique(np.vstack([pairs, pairs[:, ::-1]]), axis=0).T
    at = links.starts[ours + 1]
    starts = links.starts + offsets(np.bincount(ours, minlength=len(links.starts) - 1))
    return Links(starts, np.insert(links.targets, at, theirs), np.insert(links.weights, at, _LIGHT))
