"""Background noise: a thin sheet of points that the rest of the data lies in.

With enough rows, noise is its own mutual neighbour, like any sparse cluster, arm or fringe. Only
from afar does it differ, so it is judged on a sample of fixed size, whatever the number of rows.
"""

import numpy as np

from ..arrays import Bools, Ints
from ..forest import component_labels
from ..neighbours.nearest import Neighbours
from ..neighbours.space import build_index
from .survey import CURVE_DIMENSION, MUTUAL_SHARE, STRAY_SHARE, Survey, dimension

_SAME_LEVEL = 1.6  # the ratio of spacings that chance gives at one density
_CLIFF = 2.5  # the ratio of spacings at a border
_BORDER = 0.005  # of a piece's points
_NEIGHBOURS = 15
_SHEET_SAMPLE = 150
_DENSE_SAMPLE = 200
_INSIDE = 1.6  # times the sample's ρ
_FEWEST_CONTACTS = 20
_LEAST_CONTACT = 0.25  # of the sample


def find_background(neighbours: Neighbours, survey: Survey) -> Bools:
    is_sparse = np.zeros(len(survey.spacing), bool)
    is_sparse[_touching(neighbours, survey, np.sort(_sparsest_level(survey)))] = True
    sheet = np.flatnonzero(is_sparse & (survey.mutual >= MUTUAL_SHARE * survey.k))
    if len(sheet) <= _FEWEST_CONTACTS:
        return np.zeros_like(is_sparse)
    dense = np.flatnonzero(~is_sparse)[:: 1 + len(is_sparse) // _DENSE_SAMPLE]
    return is_sparse & _surrounds(neighbours, sheet, dense)


def _sparsest_level(survey: Survey) -> Ints:
    """The points at the lowest density, if that stands apart from the rest's."""
    sparsest = survey.by_spacing[::-1][: int(STRAY_SHARE * len(survey.spacing))]
    spacings, count = survey.spacing[sparsest], 2 * survey.k
    while count < len(sparsest):
        grown = np.count_nonzero(spacings > spacings[count // 2] / _SAME_LEVEL)
        if grown <= count:
            return sparsest[:count]
        count = int(grown)
    return sparsest[:0]


def _touching(neighbours: Neighbours, survey: Survey, sparse: Ints) -> Ints:
    """Less the pieces that no denser data borders, such as a shell around it."""
    if not len(sparse):
        return sparse
    listed = neighbours.positions[sparse, 1:]
    sources, slots = np.nonzero(np.isin(listed, sparse))
    targets = np.searchsorted(sparse, listed[sources, slots])
    piece = component_labels(len(sparse), np.column_stack([sources, targets]))
    is_border = _CLIFF * survey.spacing[listed].min(axis=1) < survey.spacing[sparse]
    sizes, borders = np.bincount(piece), np.bincount(piece, is_border)
    touches = (sizes <= neighbours.k) | (borders >= np.maximum(3, _BORDER * sizes))
    return np.asarray(sparse[touches[piece]])


def _surrounds(neighbours: Neighbours, sheet: Ints, dense: Ints) -> bool:
    k = min(neighbours.k, _NEIGHBOURS)
    sample = np.random.default_rng(0).permutation(sheet)[:_SHEET_SAMPLE]
    index = build_index(neighbours.space.take(sample), k + 1)
    fine, coarse = neighbours.distances[sheet, : k + 1], index.nearest(None, k + 1)[1]
    if len(sample) >= 5 * k and dimension(coarse) < CURVE_DIMENSION:
        return False
    radius = np.median(coarse[:, -1])
    nearest, distances = index.nearest(neighbours.space.take(dense), k)

    # The denser data lies within the sheet and not beside it, and meets much of it.
    is_inside = np.median(distances[:, -1]) <= _INSIDE * radius
    contacts = len(np.unique(nearest[:, :5]))
    contact = contacts / len(sample)
    # Sampling spreads a sheet that fills its space as its dimension predicts, and arms further.
    # Holes spread it too, and the more of the sheet that the data meets, the more holes it has.
    thinning = (len(sheet) / len(sample)) ** (1 / dimension(fine))
    fills = radius <= (1.15 + 1.1 * contact**2) * thinning * np.median(fine[:, -1])
    return bool(is_inside and fills and contacts >= _FEWEST_CONTACTS and contact >= _LEAST_CONTACT)
