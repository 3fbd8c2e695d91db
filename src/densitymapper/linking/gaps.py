"""Links across gaps that are barely wider than the neighbourhoods beside them.

A long curve has such gaps by chance, and a mesh or a scan has them between its rings.
"""

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..forest import component_labels
from ..neighbours.nearest import Neighbours
from .links import Links
from .survey import Survey

_WIDEST = 1.5  # times the smaller ρ of the two ends
_EDGE = 0.7  # the share of mutual neighbours under which a point may face a gap
_HAIRLINE = 0.02  # of the data's spread; on a curve, a gap this fine may be twice as wide


def bridge_curves(neighbours: Neighbours, survey: Survey, links: Links) -> Ints:
    """(source, target) pairs."""
    pairs, lengths, widest = _candidates(neighbours, survey, np.diff(links.starts) > 0)
    return pairs[lengths <= np.maximum(widest, np.minimum(2 * widest, _HAIRLINE))]


def bridge_pieces(
    neighbours: Neighbours, survey: Survey, links: Links, basins: Ints, crossings: tuple[Ints, Ints]
) -> Ints:
    """(source, target) pairs. They join only what has no links yet, so they close no loop."""
    none = np.empty((0, 2), np.int32)
    if not survey.is_low_dimensional:  # there, 1.5 ρ reaches across whole clusters
        return none
    touching = basins[np.column_stack([crossings[0], links.targets[crossings[1]]])]
    piece = component_labels(int(basins.max()) + 1, touching)[basins]
    if np.count_nonzero(np.bincount(piece, links.is_core)) < 2:
        return none
    pairs, lengths, widest = _candidates(neighbours, survey, links.is_core)
    return pairs.compress((lengths <= widest) & (piece[pairs[:, 0]] != piece[pairs[:, 1]]), axis=0)


def _candidates(
    neighbours: Neighbours, survey: Survey, among: Bools
) -> tuple[Ints, Floats, Floats]:
    """Pairs just beyond the neighbourhoods of edge points, their lengths, and the widest gap."""
    edge = np.flatnonzero(among & (survey.mutual <= _EDGE * survey.k))
    near, distances = neighbours.wider(edge, 4 * survey.k)
    is_beyond = np.arange(near.shape[1]) > survey.k
    sources, slots = np.nonzero(among[near] & is_beyond)
    pairs = np.column_stack([edge[sources], near[sources, slots]])
    radii = np.minimum(neighbours.radii[pairs[:, 0]], neighbours.radii[pairs[:, 1]])
    return pairs, distances[sources, slots], _WIDEST * radii
