"""One recorded order in which the communities merge, from which every level is cut."""

from heapq import heapify, heappop, heappush
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import linkage

from ..arrays import Floats, Ints
from ..forest import component_labels
from .sections import Borders
from .valleys import Valleys


class Hierarchy(NamedTuple):
    merges: Ints  # pairs of communities, each of which stands for all that it has merged with
    n_default: int  # branches
    n_touching: int  # branches, once all that touch have merged

    def cut(self, separation: float, n_branches: int | None) -> Ints:
        """Each community's branch."""
        n = len(self.merges) + 1
        if n_branches is None:
            # Geometric steps from the default, down to what touches and up to the communities.
            end, way = (
                (self.n_touching, 1 - separation) if separation < 1 else (n, 1 - 1 / separation)
            )
            n_branches = round(self.n_default * (end / self.n_default) ** way)
        return component_labels(n, self.merges[: max(n - n_branches, 0)])


def find_hierarchy(
    borders: Borders, volumes: Floats, branches: Ints, valleys: Valleys
) -> Hierarchy:
    """By average linkage: within the default `branches`, then between them, then by distance."""
    n, merges = len(volumes), []
    cuts: list[dict[int, float]] = [{} for _ in range(n)]
    for (a, b), cut in zip(borders.pairs.tolist(), borders.cuts.tolist(), strict=True):
        cuts[a][b] = cuts[b][a] = cut
    weights, branch = volumes.tolist(), branches.tolist()

    def offer(a: int, b: int) -> tuple[bool, float, int, int]:
        return branch[a] != branch[b], -cuts[a][b] / (weights[a] * weights[b]), a, b

    heap = [offer(a, b) for a, b in borders.pairs.tolist()]
    heapify(heap)
    while heap:
        *_, a, b = old = heappop(heap)
        if b in cuts[a] and offer(a, b) == old:
            merges.append((a, b))
            weights[a] += weights[b]
            moved, cuts[b] = cuts[b], {}
            for other, cut in moved.items():
                del cuts[other][b]
                if other != a:
                    cuts[a][other] = cuts[other][a] = cut + cuts[a].get(other, 0.0)
            for other in cuts[a]:
                heappush(heap, offer(a, other))

    parts = component_labels(n, borders.pairs)
    standing = np.unique(parts, return_index=True)[1].tolist()
    n_touching = len(standing)
    if n_touching > 1:
        centres = [
            valleys.centre(np.flatnonzero(parts == part).tolist()) for part in range(n_touching)
        ]
        for a, b in linkage(centres, "average")[:, :2].astype(int):
            merges.append((standing[a], standing[b]))
            standing.append(standing[a])
    return Hierarchy(np.array(merges, int).reshape(-1, 2), int(branches.max()) + 1, n_touching)
