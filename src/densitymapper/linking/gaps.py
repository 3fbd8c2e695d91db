"""Links across gaps that are barely wider than the neighbourhoods beside them.

A long curve has such gaps by chance, and a mesh or a scan has them between its rings.
"""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from ..arrays import Ints
from ..stages.neighbours import Neighbours
from .links import Links
from .survey import CURVE_DIMENSION, Survey

_WIDEST = 1.5  # times the smaller ρ of the two ends
_EDGE = 0.7  # the share of mutual neighbours under which a point may face a gap
_HAIRLINE = 0.02  # of the data's spread; on a curve, a gap this fine may be twice as wide


def bridge_gaps(
    neighbours: Neighbours, survey: Survey, links: Links, basins: Ints, crossings: tuple[Ints, Ints]
) -> Ints:
    """(source, target) pairs. Except on a curve, they only join pieces and never close a loop."""
    none = np.empty((0, 2), np.int32)
    if not survey.is_low_dimensional:  # there, 1.5 ρ reaches across whole clusters
        return none
    is_curve = survey.dimension < CURVE_DIMENSION
    ends = basins[crossings[0]], basins[links.targets[crossings[1]]]
    touching = csr_array((np.ones(len(ends[0]), bool), ends), (basins.max() + 1,) * 2)
    piece = connected_components(touching, directed=False)[1][basins]
    if not (is_curve or np.ptp(piece[links.is_core])):
        return none

    edge = np.flatnonzero(links.is_core & (survey.mutual <= _EDGE * survey.k))
    near, distances = neighbours.wider(edge, 4 * survey.k)
    widest = _WIDEST * np.minimum(neighbours.radii[near], neighbours.radii[edge, None])
    if is_curve:
        widest = np.maximum(widest, np.minimum(2 * widest, _HAIRLINE))
    is_bridge = links.is_core[near] & (distances <= widest)
    is_bridge[:, : survey.k + 1] = False
    sources, slots = np.nonzero(is_bridge & (is_curve | (piece[near] != piece[edge, None])))
    return np.column_stack([edge[sources], near[sources, slots]])
