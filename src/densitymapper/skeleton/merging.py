"""Communities merge, two at a time, across every cut that is no neck."""

from collections.abc import Callable
from heapq import heapify, heappop, heappush
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..arrays import Ints, sums_by
from .communities import renumbered
from .cuts import parallel_cut
from .links import Links, degrees, members, quotient

_PARTNERS = 3

OfPair = Callable[[int, int], float]  # takes the smaller cluster first


class Cut(NamedTuple):
    weight: float
    n_links: float
    border_weight: float  # of a link across the border, beside one of this cut


class Clusters:
    """Starts as the communities, which are numbered without gaps. Community -1 is left out."""

    def __init__(self, links: Links, communities: Ints, is_thin: bool) -> None:
        self._links, self._labels, self._is_thin = links, communities.copy(), is_thin
        starts, points = members(communities)
        self.points = [points[start:stop] for start, stop in pairwise(starts.tolist())]
        self.volumes: list[float] = (sums_by(communities + 1, degrees(links))[1:] + 1e-30).tolist()
        self.communities = [[each] for each in range(len(self.points))]
        between = quotient(links, communities)
        entries = list(zip(between.targets.tolist(), between.weights.tolist(), strict=True))
        self.cuts: list[dict[int, float]] = [
            dict(entries[start:stop]) for start, stop in pairwise(between.starts.tolist())
        ]
        self._partner_cuts: dict[int, float] = {}  # the lightest cut that makes a partner
        self._parallel: dict[tuple[int, ...], Cut] = {}
        self._scratch = np.zeros(len(communities), np.float32), np.empty_like(points)

    def labels(self) -> Ints:
        return renumbered(self._labels)

    def parallel(self, side: int, beyond: int) -> Cut:
        """The cut through `side` that runs parallel to its border with `beyond`."""
        ours, theirs = self.points[side], self.points[beyond]
        if (key := (side, beyond, len(ours), len(theirs))) not in self._parallel:
            graph = self._links, self._labels, min(ours, theirs, key=len)
            self._parallel[key] = Cut(
                *parallel_cut(*graph, side, beyond, self._is_thin, *self._scratch)
            )
        return self._parallel[key]

    def average_linkage(self, first: int, second: int) -> float:
        return self.cuts[first][second] / (self.volumes[first] * self.volumes[second])

    def partners(self) -> list[tuple[int, int]]:
        """The pairs in which one is among those that the other has its heaviest cuts to."""
        pairs = ((a, b) for a, others in enumerate(self.cuts) for b in others if a < b)
        return [pair for pair in pairs if self._are_partners(*pair)]

    def merge(self, is_neck: OfPair, priority: OfPair) -> None:
        """Merge by priority, until only necks are left."""

        def offer(small: int, large: int) -> tuple[float, int, int]:
            if (len(self.points[small]), small) > (len(self.points[large]), large):
                small, large = large, small
            return -priority(small, large), small, large

        has_merged = True
        while has_merged:
            has_merged, heap = False, [offer(*pair) for pair in self.partners()]
            heapify(heap)
            while heap:
                _, small, large = old = heappop(heap)
                if large not in self.cuts[small]:
                    continue
                if (new := offer(small, large)) != old:
                    heappush(heap, new)
                elif not is_neck(small, large):
                    has_merged = True
                    for other in self._join(small, large):
                        if self._are_partners(large, other):
                            heappush(heap, offer(large, other))

    def _are_partners(self, first: int, second: int) -> bool:
        for cluster in (first, second):
            if cluster not in self._partner_cuts:
                self._partner_cuts[cluster] = sorted(self.cuts[cluster].values())[-_PARTNERS:][0]
            if self.cuts[first][second] >= self._partner_cuts[cluster]:
                return True
        return False

    def _join(self, small: int, large: int) -> list[int]:
        """Returns the clusters whose cut to `large` has changed."""
        self._labels[self.points[small]] = large
        self.points[large] = np.concatenate([self.points[large], self.points[small]])
        self.communities[large] += self.communities[small]
        self.volumes[large] += self.volumes[small]
        moved, self.cuts[small] = self.cuts[small], {}
        for other, cut in moved.items():
            del self.cuts[other][small]
            self._partner_cuts.pop(other, None)
            if other != large:
                cut += self.cuts[large].get(other, 0.0)
                self.cuts[large][other] = self.cuts[other][large] = cut
        return [other for other in moved if other != large]
