"""Where along the lens two arcs meet: at a seam, which joins them, or at a contact."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..arrays import Bools, Floats, Ints, pair_keys
from . import constants
from .links import crossings, members
from .skeleton import Skeleton

_TIP = 0.1  # of an arc's points, and of a border's


class Side(NamedTuple):
    border: Ints  # the points that have links across
    point: int  # the one whose node is taken
    end: int  # 1 if the arc's highest end is here, -1 if its lowest, and otherwise 0


Meeting = tuple[Side, Side]


class Meetings:
    """Takes pairs of communities. `arcs` and `is_thin` are theirs, and `lens` the points'."""

    def __init__(self, skeleton: Skeleton, lens: Floats, arcs: Ints, is_thin: Bools) -> None:
        self._skeleton, self._arcs, self._values = skeleton, arcs, lens[:, 0]
        self._may_end = ~is_thin & (lens.shape[1] == 1)
        self.seams: list[Meeting] = []
        # An arc that ends at a seam has no nodes beyond it, which would be drawn as a false fork.
        self.bounds: Floats = np.array([[-np.inf], [np.inf]]).repeat(len(arcs), axis=1)

    @cached_property
    def _arc_of_point(self) -> Ints:
        return np.append(self._arcs, -1).astype(np.int32)[self._skeleton.communities]

    @cached_property
    def _members(self) -> tuple[Ints, Ints]:
        return members(self._arc_of_point)

    @cached_property
    def _crossings(self) -> tuple[Ints, Ints]:
        links = crossings(self._skeleton.links, self._arc_of_point)
        keys = pair_keys(self._arc_of_point[links])
        order = np.argsort(keys, kind="stable")
        return keys[order], links[order]

    @cached_property
    def _deviation(self) -> float:
        return float(self._values.std())

    def _links(self, pair: Ints) -> Ints:
        keys, links = self._crossings
        key = pair_keys(self._arcs[pair])
        return links[np.searchsorted(keys, key) : np.searchsorted(keys, key, "right")]

    def _middle(self, border: Ints) -> Side:
        order = np.argsort(self._values[border], kind="stable")
        return Side(border, border[order[len(order) // 2]], 0)

    def contact(self, pair: Ints) -> Meeting | None:
        """None within one arc, as between the branches of a sheet."""
        links = self._links(pair)
        return (self._middle(links[:, 0]), self._middle(links[:, 1])) if len(links) else None

    def sew(self, pair: Ints, is_on_loop: bool, is_one_branch: bool, is_end: Bools) -> bool:
        """Add a seam, unless two branches touch all along the lens, and so fork nowhere."""
        links, values, skeleton = self._links(pair), self._values, self._skeleton
        if is_on_loop:  # two arcs may meet at both ends
            sections = skeleton.sections.labels
            links = links[
                np.isin(sections[skeleton.communities[links]], sections[pair]).all(axis=1)
            ]
        if (
            not (is_one_branch or is_on_loop)
            and values[links].std() > constants.MOST * self._deviation
        ):
            return False
        first, second = (self._middle(border) for border in links.T)
        place = (values[first.point] + values[second.point]) / 2
        first, second = self._ended(first, place, is_end[0]), self._ended(second, place, is_end[1])
        if first.end != second.end:  # two that end alike make a fold, and keep their lengths
            for side in filter(lambda side: side.end, (first, second)):
                at = int(side.end > 0), self._arc_of_point[side.point]
                if np.isinf(self.bounds[at]) or side.end * (place - self.bounds[at]) > 0:
                    self.bounds[at] = place
        self.seams.append((first, second))
        return True

    def _ended(self, side: Side, place: float, is_end: bool) -> Side:
        """At the arc's end, if few of its points lie past the seam, and those are at the border."""
        if not self._may_end[self._skeleton.communities[side.point]]:
            return side
        (starts, points), arc = self._members, self._arc_of_point[side.point]
        own = points[starts[arc] : starts[arc + 1]]
        if is_end:
            end = 1 if 2 * place > self._values[own].min() + self._values[own].max() else -1
            return Side(side.border, own[(end * self._values[own]).argmax()], end)
        for end in (1, -1):
            along, border = end * self._values[own], end * self._values[side.border]
            is_short = np.mean(along > end * place) < constants.TAIL
            if is_short and np.mean(along > np.quantile(border, 1 - _TIP)) < _TIP:
                return Side(side.border, own[along.argmax()], end)
        return side
