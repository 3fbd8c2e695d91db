"""Communities of the neighbour graph, by the Louvain method (Blondel and others, 2008)."""

import numpy as np
from numba import njit

from ..arrays import Bools, Floats, Ints, packed, sums_by
from . import constants
from .links import Links, degrees, quotient

_PASSES = 4
_SHUFFLE = np.random.default_rng(0).permutation(1024)  # a block at a time, which stays in the cache


def renumbered(labels: Ints) -> Ints:
    """From 0 without gaps, in the same order. -1 stays."""
    is_used = np.bincount(labels + 1)[1:] > 0
    numbers: Ints = np.append(np.cumsum(is_used, dtype=np.int32) - 1, np.int32(-1))[labels]
    return numbers


def find_cells(links: Links, resolution: float, is_thin: bool) -> Ints:
    """Louvain's first level: communities of about a neighbourhood each."""
    volumes, n = degrees(links), len(links.starts) - 1
    # Taken in order, the points of a curve or a grid would each join the last, in one long cell.
    order = (np.arange(0, n, len(_SHUFFLE))[:, None] + _SHUFFLE).ravel()
    labels, penalty = np.arange(n, dtype=np.int32), resolution / max(volumes.sum(), 1e-30)
    return _moved(links, volumes, penalty, labels, order[order < n] if is_thin else None)


def find_communities(links: Links, cells: Ints | None, resolution: float) -> Ints:
    """Each point's community. Any `cells` stay whole, and cell -1 is in community -1."""
    volumes = degrees(links)
    penalty = resolution / max(volumes.sum(), 1e-30)
    if cells is None:
        return _climb(links, volumes, penalty)
    communities = _climb(quotient(links, cells), sums_by(cells + 1, volumes)[1:], penalty)
    return np.append(communities, np.int32(-1))[cells]


def fine_resolution(n_points: int) -> float:
    """Lower in small data, or communities would be a few points each."""
    return float(np.clip(constants.FINE * n_points / constants.CELL_POINTS, 2, constants.FINE))


def divided(labels: Ints, by: Ints) -> Ints:
    """One label for each pair of values, and -1 where `by` is -1."""
    usual = np.zeros(labels.max() + 2, by.dtype)
    usual[labels] = by
    odd, parts = np.flatnonzero(usual[labels] != by), labels.copy()
    parts[odd] = len(usual) + np.unique(packed(labels[odd], by[odd]), return_inverse=True)[1]
    return renumbered(np.where(by < 0, np.int32(-1), parts))


def _climb(links: Links, volumes: Floats, penalty: float) -> Ints:
    labels = _moved(links, volumes, penalty, np.arange(len(volumes), dtype=np.int32))
    if labels.max() + 1 == len(labels):
        return labels
    above = _climb(quotient(links, labels), sums_by(labels, volumes), penalty)
    return _moved(links, volumes, penalty, above[labels])


def _moved(
    links: Links, volumes: Floats, penalty: float, labels: Ints, order: Ints | None = None
) -> Ints:
    n = len(labels)
    totals = sums_by(labels, volumes, n)
    _move(
        np.arange(n) if order is None else order,
        links,
        volumes,
        penalty,
        labels,
        totals,
        np.zeros(n),
        np.empty(n, np.int32),
        np.ones(n, bool),
    )
    return renumbered(labels)


@njit(cache=True, nogil=True)
def _move(
    order: Ints,
    links: Links,
    volumes: Floats,
    penalty: float,
    labels: Ints,
    totals: Floats,
    pull: Floats,
    met: Ints,
    is_due: Bools,
) -> None:
    """Move each vertex to the label that gains the most modularity, until none gains."""
    starts, targets, weights = links
    for _ in range(_PASSES):
        for vertex in order:
            if not is_due[vertex]:
                continue
            is_due[vertex], count = False, 0
            first, last = np.uint64(starts[vertex]), np.uint64(starts[vertex + 1])
            for link in range(first, last):
                theirs = np.uint32(labels[np.uint32(targets[link])])
                met[np.uint32(count)] = theirs
                count += (pull[theirs] == 0) & (weights[link] > 0)
                pull[theirs] += weights[link]
            best = old = labels[vertex]
            totals[old] -= volumes[vertex]
            most = pull[old] - penalty * volumes[vertex] * totals[old]
            for label in met[:count]:
                gain = pull[label] - penalty * volumes[vertex] * totals[label]
                if gain > most + 1e-4 * volumes[vertex]:
                    best, most = label, gain
                pull[label] = 0
            labels[vertex] = best
            totals[best] += volumes[vertex]
            if best != old:
                for link in range(first, last):
                    other = np.uint32(targets[link])
                    is_due[other] |= labels[other] != best
