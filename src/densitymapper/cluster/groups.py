"""Groups of communities that merge, two at a time, across every cut that is no neck."""

from collections.abc import Callable, Sequence
from heapq import heappop, heappush, nlargest
from operator import add

import numpy as np

from ..arrays import Floats, Ints
from . import constants
from .communities import renumbered
from .cuts import cut_between, parallel_cut
from .links import Links, degrees, members, quotient

_PARTNERS = 4  # a group is only tried with those that it has the heaviest cuts to

# Minus the priority, the smaller group, the larger one, and their size when it was made.
Offer = tuple[float, int, int, int]


class Groups:
    """Starts as the communities, which are numbered without gaps. Community -1 is left out.

    Each of `values` has a number for each point, which `means` averages over groups.
    """

    def __init__(self, links: Links, communities: Ints, values: Sequence[Floats]) -> None:
        self._links, self._labels = links, communities.copy()
        starts, points = members(communities)
        self._points = np.split(points, starts)[1:-1]
        self._sums = np.column_stack(
            [np.bincount(communities + 1, each)[1:] for each in values]
        ).tolist()
        self._volumes = np.bincount(communities + 1, degrees(links))[1:].clip(1e-30).tolist()
        between = quotient(links, communities)
        targets, weights = (np.split(each, between.starts[1:-1]) for each in between[1:])
        self.cuts: list[dict[int, float]] = [
            dict(zip(others.tolist(), cuts.tolist(), strict=True))
            for others, cuts in zip(targets, weights, strict=True)
        ]
        self.count = len(self._points)
        self._scratch = np.zeros(len(communities), np.float32), np.empty_like(points)

    def labels(self) -> Ints:
        return renumbered(self._labels)

    def means(self, *groups: int) -> list[float]:
        size = self._size(*groups)
        return [sum(each) / size for each in zip(*(self._sums[g] for g in groups), strict=True)]

    def average_linkage(self, small: int, large: int) -> float:
        return float(self.cuts[small][large] / (self._volumes[small] * self._volumes[large]))

    def cut_between(self, small: int, large: int, lens: Floats, low: float, high: float) -> float:
        """What the cut would weigh if it were all as it is within this range of the lens."""
        return cut_between(self._links, self._labels, self._points[small], large, lens, low, high)

    def is_neck(self, small: int, large: int, cut: float, ratio: float, slack: float) -> bool:
        """Whether `cut` is under `ratio` times both parallel cuts, less `slack` points' links."""
        graph = self._links, self._labels, self._points[small]
        # No cut through a group weighs more than half its links, which often settles it.
        return cut < ratio * self._volumes[small] / 2 and all(
            cut < ratio * parallel_cut(*graph, *sides, constants.DEPTH, slack, *self._scratch)
            for sides in ((small, large), (large, small))
        )

    def merge(
        self,
        is_neck: Callable[[int, int], bool],
        priority: Callable[[int, int], float],
        fewest: float = 1,
    ) -> None:
        """Merge by priority, until only necks or `fewest` groups are left.

        Both functions take the smaller group first.
        """
        heap: list[Offer] = []
        tried: set[Offer] = set()

        def offer(*pair: int) -> None:
            small, large = sorted(pair, key=lambda group: (len(self._points[group]), group))
            heappush(heap, (-priority(small, large), small, large, self._size(small, large)))

        for group in range(len(self.cuts)):
            for other in self._partners(group):
                offer(group, other)
        while heap and self.count > fewest:
            _, small, large, size = best = heappop(heap)
            if large not in self.cuts[small] or size != self._size(small, large) or best in tried:
                continue
            tried.add(best)
            if not is_neck(small, large):
                self._join(small, large)
                partners = self._partners(large)
                for other in self.cuts[large]:
                    if other in partners or large in self._partners(other):
                        offer(large, other)

    def _size(self, *groups: int) -> int:
        return sum([len(self._points[group]) for group in groups])

    def _partners(self, group: int) -> list[int]:
        cuts = self.cuts[group]
        return list(cuts) if len(cuts) <= _PARTNERS else nlargest(_PARTNERS, cuts, cuts.__getitem__)

    def _join(self, small: int, large: int) -> None:
        self._labels[self._points[small]] = large
        self._points[large] = np.concatenate([self._points[large], self._points[small]])
        self._volumes[large] += self._volumes[small]
        self._sums[large] = list(map(add, self._sums[large], self._sums[small]))
        for other, cut in self.cuts[small].items():
            del self.cuts[other][small]
            if other != large:
                cut += self.cuts[large].get(other, 0.0)
                self.cuts[large][other] = self.cuts[other][large] = cut
        self.cuts[small] = {}
        self.count -= 1
