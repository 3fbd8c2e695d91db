"""Groups of communities that merge, two at a time, across every cut that is no neck."""

from collections.abc import Callable, Sequence
from heapq import heapify, heappop, heappush
from operator import add

import numpy as np

from ..arrays import Floats, Ints
from .communities import renumbered
from .cuts import cut_between, parallel_cut
from .links import Links, degrees, members

_LAYER = 15  # points in a neighbourhood, whose width is a layer's
_PARTNERS = 4  # a group is only tried with those that it has the heaviest cuts to


class Groups:
    """Starts as the communities, which are numbered without gaps. Community -1 is left out.

    `between` is the graph of the communities. Each of `values` has a number for each point, which
    `means` averages over groups. The first is the inverse of the dimension.
    """

    def __init__(
        self, links: Links, communities: Ints, between: Links, values: Sequence[Floats]
    ) -> None:
        self._links, self._labels = links, communities.copy()
        starts, points = members(communities)
        self._points = np.split(points, starts)[1:-1]
        self._sums = np.column_stack(
            [np.bincount(communities + 1, each)[1:] for each in values]
        ).tolist()
        self._volumes = np.bincount(communities + 1, degrees(links))[1:].clip(1e-30).tolist()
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

    def is_neck(
        self, small: int, large: int, cut: float, ratio: float, slack: float, valley: float = np.inf
    ) -> bool:
        """Whether `cut` is under `ratio` times both parallel cuts, less `slack` points' links.

        Its links must also weigh under `valley` times those of either cut.
        """
        # A cut through a group takes under half the links of one layer, which often settles it.
        layer = min(_LAYER / len(self._points[small]), 1) ** self.means(small)[0]
        if cut >= ratio * layer * self._volumes[small] / 2:
            return False
        graph, is_valley = (self._links, self._labels, self._points[small]), False
        for sides in ((small, large), (large, small)):
            parallel, depth = parallel_cut(*graph, *sides, slack, *self._scratch)
            if cut >= ratio * parallel:
                return False
            is_valley |= depth < valley
        return is_valley

    def merge(
        self,
        is_neck: Callable[[int, int], bool],
        priority: Callable[[int, int], float],
        fewest: float = 1,
    ) -> None:
        """Merge by priority, until only necks or `fewest` groups are left.

        Both functions take the smaller group first.
        """

        def offer(small: int, large: int) -> tuple[float, int, int]:
            if (len(self._points[small]), small) > (len(self._points[large]), large):
                small, large = large, small
            return -priority(small, large), small, large

        necks: set[tuple[int, int, int]] = set()  # pairs, with their size when they were tried
        before = self.count + 1
        while fewest < self.count < before:
            before = self.count
            heap = [
                offer(group, other)
                for group, cuts in enumerate(self.cuts)
                for other in cuts
                if group < other
            ]
            heapify(heap)
            while heap and self.count > fewest:
                _, small, large = old = heappop(heap)
                if large not in self.cuts[small]:
                    continue
                if (new := offer(small, large)) != old:
                    heappush(heap, new)
                elif (trial := (small, large, self._size(small, large))) not in necks:
                    if self._are_partners(small, large) and not is_neck(small, large):
                        for other in self._join(small, large):
                            heappush(heap, offer(large, other))
                    else:
                        necks.add(trial)

    def _size(self, *groups: int) -> int:
        return sum([len(self._points[group]) for group in groups])

    def _are_partners(self, *pair: int) -> bool:
        cut = self.cuts[pair[0]][pair[1]]
        return any(sum(other > cut for other in self.cuts[g].values()) < _PARTNERS for g in pair)

    def _join(self, small: int, large: int) -> list[int]:
        """Returns the groups whose cut to `large` has changed."""
        self._labels[self._points[small]] = large
        self._points[large] = np.concatenate([self._points[large], self._points[small]])
        self._volumes[large] += self._volumes[small]
        self._sums[large] = list(map(add, self._sums[large], self._sums[small]))
        for other, cut in self.cuts[small].items():
            del self.cuts[other][small]
            if other != large:
                cut += self.cuts[large].get(other, 0.0)
                self.cuts[large][other] = self.cuts[other][large] = cut
        changed = [other for other in self.cuts[small] if other != large]
        self.cuts[small] = {}
        self.count -= 1
        return changed
