"""The clusters of data that has three dimensions or more: the parts between its necks.

The cut between two clusters is a neck if it is much lighter than the cuts that run parallel to it
through each of them. The comparison has no units. Chance and long tails make shallow necks too, so
those count only where valleys show that the data is more than one cloud.
"""

from functools import cache
from itertools import combinations
from math import sqrt

import numpy as np

from ..arrays import Floats, Ints
from ..forest import component_labels
from . import constants
from .communities import divided, find_communities, fine_resolution
from .links import Links, within
from .merging import Clusters
from .valleys import Sample, Valleys


def part_at_necks(
    links: Links, parts: Ints, dimensions: Floats, sample: Sample
) -> tuple[Ints, Ints, Ints]:
    """Each point's community and cluster, and the pairs of clusters that run into each other.

    No link joins two `parts`, and part -1 is left out.
    """
    coarse = divided(find_communities(links, None, constants.COARSE), parts)
    fine = find_communities(within(links, coarse), None, fine_resolution(len(coarse)))
    communities = divided(fine, coarse)
    clusters = _Necks(links, communities, dimensions)
    firsts, borders = [points[0] for points in clusters.points], clusters.partners()
    # Coarse borders follow the necks best, so they are the last to go.
    clusters.merge(
        lambda a, b: coarse[firsts[a]] != coarse[firsts[b]] or clusters.is_neck(a, b),
        clusters.average_linkage,
    )
    clusters.merge(clusters.is_neck, clusters.average_linkage)
    _merge_clouds(clusters, Valleys(sample, communities), borders)
    seams = [pair for pair in clusters.partners() if clusters.is_seam(*pair)]
    labels = clusters.labels()
    return communities, labels, labels[firsts][np.array(seams, int).reshape(-1, 2)]


class _Necks(Clusters):
    def __init__(self, links: Links, communities: Ints, dimensions: Floats) -> None:
        super().__init__(links, communities, is_thin=False)
        self.dimensions = dimensions[[points[0] for points in self.points]].tolist()

    def _through(self, a: int, b: int) -> list[float]:
        return sorted([self.parallel(a, b).weight, self.parallel(b, a).weight])

    def _length(self, a: int, b: int) -> float:
        """The longer one's volume, over its cross-section."""
        return max(self.volumes[x] / self.parallel(x, y).weight for x, y in ((a, b), (b, a)))

    def ratio(self, a: int, b: int) -> float:
        """The cut, and one standard error, over the lighter parallel cut."""
        light = self._through(a, b)[0]
        return (self.cuts[a][b] + sqrt(light)) / light

    def is_neck(self, a: int, b: int) -> bool:
        if self.cuts[a][b] >= self.parallel(a, b).weight:  # as wide as the smaller one itself
            return False
        light, heavy = self._through(a, b)
        # Few dimensions, and many places to cut, both give chance a better try.
        chance = min((self.dimensions[a] - 1) / (constants.CLOUD - 1), 1)
        if min(self.cuts[a][b] / sum(self.cuts[x].values()) for x in (a, b)) >= constants.MAIN_CUT:
            chance /= sqrt(max(self._length(a, b) / constants.LONG, 1))
        # The mean of both parallel cuts keeps a large cluster from swallowing all that it touches.
        return self.ratio(a, b) * sqrt(light / heavy) < constants.NECK * chance

    def is_seam(self, a: int, b: int) -> bool:
        """The longer a cluster is, the lighter is its lightest cut, even by a whole link."""
        cut = self.cuts[a][b] + 1
        return cut / self._through(a, b)[0] * self._length(a, b) >= constants.SEAM


def _merge_clouds(clusters: _Necks, valleys: Valleys, borders: list[tuple[int, int]]) -> None:
    """Merge across the shallow necks of what may be one cloud. `borders` are of communities."""

    def depth(a: int, b: int) -> float:
        return valleys.depth(clusters.communities[a], clusters.communities[b])

    def is_deep(a: int, b: int) -> bool:
        return clusters.ratio(a, b) < constants.DEEP_NECK

    standing = [at for at, cuts in enumerate(clusters.cuts) if cuts]
    pairs = [p for p in clusters.partners() if not is_deep(*p) and depth(*p) <= constants.VALLEY]
    pairs += [(at, each) for at in standing for each in clusters.communities[at]]
    clouds = component_labels(len(clusters.cuts), np.array(pairs, int).reshape(-1, 2))
    places = {at: list(clusters.communities[at]) for at in standing}

    @cache
    def is_several(cloud: int) -> bool:
        ours = [at for at in standing if clouds[at] == cloud]
        among = [valleys.depth(places[a], places[b]) for a, b in combinations(ours, 2)]
        # In many dimensions only long tails make many necks, and they have hills between them.
        is_wide = clusters.dimensions[ours[0]] > 2 * constants.CLOUD
        if is_wide and len(ours) >= constants.FEW and np.median(among) > -constants.HINT:
            return True
        inner = (([a], [b]) for a, b in borders if clouds[a] == clouds[b] == cloud)
        # There are many more borders, so a valley at one must be a little surer.
        return max(among, default=0) > constants.VALLEY or any(
            valleys.depth(*test) > constants.VALLEY + 0.5 for test in inner
        )

    def is_real(small: int, large: int) -> bool:
        if not clusters.is_neck(small, large):
            return False
        if len(clusters.points[small]) < constants.CLUMP:
            is_clear = depth(small, large) > constants.HINT
        else:  # on the slope of one cloud's tail, there is a hill between the two
            is_clear = is_deep(small, large) or depth(small, large) > -constants.HINT
        return is_clear or is_several(clouds[small]) or is_several(clouds[large])

    clusters.merge(is_real, clusters.average_linkage)
