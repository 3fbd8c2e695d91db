"""The clusters of a curve or a sheet: it tears where a deep neck lies in a valley of the density.

An arm or a bridge has no neck, however thin it is, since the cut through it is as light as the one
at its end.
"""

import numpy as np

from ..arrays import Ints
from . import constants
from .communities import find_communities, fine_resolution
from .links import Links, weighted_by_ends
from .merging import Clusters
from .survey import Survey

_LAYER = 15  # points in a neighbourhood, which is as thick as a layer


def part_at_tears(survey: Survey, links: Links, cells: Ints) -> Ints:
    """Each point's cluster. Cell -1 is in cluster -1."""
    radii = survey.radii
    densities = (np.median(radii[:: 1 + len(radii) // 1000]) / radii).clip(1e-6, 1e6) ** 2
    links = weighted_by_ends(links, densities)
    # Under these weights, sparse cells join the denser ones uphill, so borders follow the valleys.
    communities = find_communities(links, cells, fine_resolution(len(cells)))
    clusters = Clusters(links, communities, is_thin=True)
    sizes = np.bincount(communities + 1)[1:]
    inverses = np.bincount(communities + 1, 1 / survey.dimensions)[1:]
    borders = sizes * [len(cuts) for cuts in clusters.cuts]
    # How densely a curved surface is sampled says little about what belongs together.
    floor = constants.TEAR_DENSITY / (1 if survey.is_flat else 2)

    def is_tear(small: int, large: int) -> bool:
        both = clusters.communities[small] + clusters.communities[large]
        dimension, cut = sizes[both].sum() / inverses[both].sum(), clusters.cuts[small][large]
        # A curve has deep necks by chance, and so has a strip, whose communities have two borders.
        is_long = len(both) >= constants.FEW
        width = borders[both].sum() / sizes[both].sum() / 2 - 1 if is_long else 1
        ratio = constants.TEAR * min(dimension - 1, width, 1)
        # A cut through a cluster takes under half the links of one layer, which often settles it.
        layer = min(_LAYER / len(clusters.points[small]), 1) ** (1 / dimension)
        if cut >= ratio * layer * clusters.volumes[small] / 2:
            return False
        parallels = []
        for sides in ((small, large), (large, small)):
            parallels.append(parallel := clusters.parallel(*sides))
            if cut >= ratio * parallel.weight * (1 - _LAYER / parallel.n_links):  # less one point's
                return False
        # A narrow place that is as dense as both sides is only a waist.
        return min(parallel.border_weight for parallel in parallels) < floor

    # Dense parts first, so that each is whole by the time that a sparse one could join two.
    clusters.merge(is_tear, lambda a, b: clusters.cuts[a][b])
    return clusters.labels()
