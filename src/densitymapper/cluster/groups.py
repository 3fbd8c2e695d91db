"""Groups of communities that merge, two at a time, across every cut that is no neck."""

from collections.abc import Callable, Sequence
from heapq import heapify, heappop, heappush
from itertools import pairwise
from operator import add

import numpy as np

from ..arrays import Floats, Ints, sums_by
from .communities import renumbered
from .cuts import cut_between, parallel_cut
from .links import Links, degrees, members

_LAYER = 15  # points in a neighbourhood, which is as thick as a layer
_PARTNERS = 4  # a group is only tried with those that it has the heaviest cuts to

OfPair = Callable[[int, int], float]  # takes the smaller group first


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
        self._points = [points[start:stop] for start, stop in pairwise(starts.tolist())]
        self.sizes: list[int] = np.diff(starts).tolist()
        sums = np.column_stack([sums_by(communities + 1, each)[1:] for each in values])
        self._sums: list[list[float]] = sums.tolist()
        self._volumes: list[float] = (sums_by(communities + 1, degrees(links))[1:] + 1e-30).tolist()
        entries = list(zip(between.targets.tolist(), between.weights.tolist(), strict=True))
        self.cuts: list[dict[int, float]] = [
            dict(entries[start:stop]) for start, stop in pairwise(between.starts.tolist())
        ]
        self.count = len(self._points)
        self._partner_cuts: dict[int, float] = {}  # the lightest cut that makes a partner
        self._scratch = np.zeros(len(communities), np.float32), np.empty_like(points)

    def labels(self) -> Ints:
        return renumbered(self._labels)

    def means(self, group: int, other: int | None = None) -> list[float]:
        """Over one group, or over two together."""
        other = group if other is None else other
        size = self.sizes[group] + self.sizes[other]
        return [total / size for total in map(add, self._sums[group], self._sums[other])]

    def cut(self, small: int, large: int) -> float:
        return self.cuts[small][large]

    def average_linkage(self, small: int, large: int) -> float:
        return self.cuts[small][large] / (self._volumes[small] * self._volumes[large])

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
        size = self.sizes[small]
        layer = min(_LAYER / size, 1) ** (self._sums[small][0] / size)
        if cut >= ratio * layer * self._volumes[small] / 2:
            return False
        graph, is_valley = (self._links, self._labels, self._points[small]), False
        for sides in ((small, large), (large, small)):
            parallel, depth = parallel_cut(*graph, *sides, slack, *self._scratch)
            if cut >= ratio * parallel:
                return False
            is_valley |= depth < valley
        return is_valley

    def merge(self, is_neck: OfPair, priority: OfPair, fewest: float = 1) -> None:
        """Merge by priority, until only necks or `fewest` groups are left."""
        cuts, sizes = self.cuts, self.sizes

        def offer(small: int, large: int) -> tuple[float, int, int]:
            if (sizes[small], small) > (sizes[large], large):
                small, large = large, small
            return -priority(small, large), small, large

        # A neck is tried again only once the cut or the smaller group has changed.
        necks: set[tuple[int, int, int, float]] = set()
        before = self.count + 1
        while fewest < self.count < before:
            before = self.count
            pairs = ((a, b) for a, others in enumerate(cuts) for b in others if a < b)
            heap = [offer(*pair) for pair in pairs if self._are_partners(*pair)]
            heapify(heap)
            while heap and self.count > fewest:
                _, small, large = old = heappop(heap)
                if large not in cuts[small]:
                    continue
                if (new := offer(small, large)) != old:
                    heappush(heap, new)
                elif (trial := (small, large, sizes[small], cuts[small][large])) not in necks:
                    if is_neck(small, large):
                        necks.add(trial)
                        continue
                    for other in self._join(small, large):
                        if self._are_partners(large, other):
                            heappush(heap, offer(large, other))

    def _are_partners(self, first: int, second: int) -> bool:
        for group in (first, second):
            if group not in self._partner_cuts:
                self._partner_cuts[group] = sorted(self.cuts[group].values())[-_PARTNERS:][0]
            if self.cuts[first][second] >= self._partner_cuts[group]:
                return True
        return False

    def _join(self, small: int, large: int) -> list[int]:
        """Returns the groups whose cut to `large` has changed."""
        self._labels[self._points[small]] = large
        self._points[large] = np.concatenate([self._points[large], self._points[small]])
        self.sizes[large] += self.sizes[small]
        self._volumes[large] += self._volumes[small]
        self._sums[large] = list(map(add, self._sums[large], self._sums[small]))
        moved, self.cuts[small] = self.cuts[small], {}
        for other, cut in moved.items():
            del self.cuts[other][small]
            self._partner_cuts.pop(other, None)
            if other != large:
                cut += self.cuts[large].get(other, 0.0)
                self.cuts[large][other] = self.cuts[other][large] = cut
        self.count -= 1
        return [other for other in moved if other != large]
