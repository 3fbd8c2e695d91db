"""Background noise: a thin sheet of points that the rest of the data lies in.

With enough rows, noise is its own mutual neighbour, like any sparse cluster or arm. It differs in
that it fills the space: nearly all the denser data is near some of it.
"""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from ..arrays import Bools, Ints
from ..search.space import build_index
from ..stages.neighbours import Neighbours
from .survey import MUTUAL_SHARE, Survey, dimension

_MOST = 0.15  # of the points; more than this is data
_SAME_LEVEL = 1.6  # the ratio of spacings that chance gives at one density
_NEAR = 2  # times the sheet's ρ
_CONTACTS = 6  # an arm or a bridge meets the denser data at fewer of its points
_LARGEST_SHEETS = 4
_SAMPLE = 200


def find_background(neighbours: Neighbours, survey: Survey) -> Bools:
    is_noise = np.zeros(len(survey.spacing), bool)
    sparse = _sparsest_level(survey)
    if not len(sparse):
        return is_noise
    is_sparse = is_noise.copy()
    is_sparse[sparse] = True
    sources, slots = np.nonzero(is_sparse[neighbours.positions[sparse]])
    targets = np.searchsorted(sparse, neighbours.positions[sparse[sources], slots])
    among = csr_array((np.ones(len(sources)), (sources, targets)), (len(sparse), len(sparse)))
    n_sheets, sheet = connected_components(among, directed=False)

    # The fringe of the denser data is sparse too, and near it. Only a sheet's interior counts.
    spacing = survey.spacing[sparse]
    is_interior = spacing >= np.median(spacing)
    is_interior &= survey.mutual[sparse] >= MUTUAL_SHARE * survey.k
    sizes = np.bincount(sheet[is_interior], minlength=n_sheets)
    dense = np.flatnonzero(~is_sparse)[:: 1 + len(is_sparse) // _SAMPLE]
    for number in np.argsort(-sizes, kind="stable")[:_LARGEST_SHEETS]:
        is_member = sheet == number
        if (
            sizes[number] >= _CONTACTS
            and dimension(neighbours.distances[sparse[is_member]]) > 1.5
            and _surrounds(neighbours, sparse[is_member & is_interior], dense)
        ):
            # The data cuts the noise into sheets. A large one that touches nothing is a cluster.
            touching = sheet[np.bincount(sources) <= survey.k]
            is_noise[sparse[np.isin(sheet, touching) | (sizes[sheet] < survey.k)]] = True
            break
    return is_noise


def _sparsest_level(survey: Survey) -> Ints:
    """The sorted points at the lowest density, if that stands apart from the rest's."""
    sparsest = survey.by_spacing[::-1][: int(_MOST * len(survey.spacing))]
    spacings, count = survey.spacing[sparsest], 2 * survey.k
    while count < len(sparsest):
        grown = np.count_nonzero(spacings > spacings[count // 2] / _SAME_LEVEL)
        if grown <= count:
            return np.sort(sparsest[:count])
        count = int(grown)
    return sparsest[:0]


def _surrounds(neighbours: Neighbours, sheet: Ints, dense: Ints) -> bool:
    nearest, distances = build_index(neighbours.space.take(sheet), 1).nearest(
        neighbours.space.take(dense), 1
    )
    is_near = distances <= _NEAR * np.median(neighbours.radii[sheet])
    return bool(is_near.mean() >= 0.5 and len(np.unique(nearest[is_near])) >= _CONTACTS)
