"""A directed graph on points."""

from typing import NamedTuple

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from ..arrays import Bools, Ints, offsets


class Links(NamedTuple):
    """Point i links to targets[starts[i]:starts[i + 1]], nearest first."""

    starts: Ints
    targets: Ints
    is_core: Bools  # only a core point can found a node
    is_remote: Bools  # far from all that it lists; such points are joined by listing the same one

    def matrix(self) -> csr_array:
        n = len(self.is_core)
        return csr_array((np.ones(len(self.targets), bool), self.targets, self.starts), (n, n))

    def plus(self, pairs: Ints) -> "Links":
        """With more (source, target) links."""
        if not len(pairs):
            return self
        sources, targets = pairs[np.argsort(pairs[:, 0], kind="stable")].T
        added = offsets(np.bincount(sources, minlength=len(self.is_core)))
        merged = np.insert(self.targets, self.starts[sources + 1], targets)
        return self._replace(starts=self.starts + added, targets=merged)

    def across(self, labels: Ints) -> tuple[Ints, Ints]:
        """The source, and the place in `targets`, of each link between two labels."""
        found = np.empty((2, len(self.targets)), np.int32)  # untouched pages cost nothing
        count = _across(self.starts, self.targets, labels, found[0], found[1])
        return found[0, :count].copy(), found[1, :count].copy()

    def without(self, sources: Ints, places: Ints) -> "Links":
        if not len(places):
            return self
        removed = offsets(np.bincount(sources, minlength=len(self.is_core)))
        return self._replace(starts=self.starts - removed, targets=np.delete(self.targets, places))


@njit(cache=True, nogil=True)
def _across(starts: Ints, targets: Ints, labels: Ints, sources: Ints, places: Ints) -> int:
    count = 0
    for point in range(len(labels)):
        for link in range(starts[point], starts[point + 1]):
            if labels[targets[link]] != labels[point]:
                sources[count], places[count] = point, link
                count += 1
    return count
