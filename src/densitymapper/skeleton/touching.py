"""Which cells of a curve or a sheet touch, once the holes that chance leaves are closed."""

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from ..arrays import Bools, Ints
from . import constants
from .faces import find_chords
from .links import Links, quotient
from .survey import Survey

_MANY = 1000  # cells


def find_touching(survey: Survey, links: Links, cells: Ints) -> tuple[Links, Links]:
    """The cells that touch, and those that are near. Cell -1 is left out, and has no `links`.

    The overlap of two sets is so thin that a notch in a large sheet's edge would part it. So
    there, cells are near if they touch the same cell.
    """
    n = cells.max() + 1
    touching = quotient(links, cells)
    matrix = linked = csr_array((np.ones_like(touching.weights), *touching[1::-1]), (n, n))
    on_sheet = np.zeros(n + 1, bool)
    on_sheet[cells] = survey.dimensions + survey.lists.is_stepped > constants.CURVE
    if survey.is_mesh:
        chords = find_chords(_as_links(matrix.sorted_indices()), constants.MESH_HOLE)
        chords = np.vstack([chords, chords[:, ::-1]])
        matrix = linked = matrix + csr_array(
            (np.ones(len(chords), np.float32), tuple(chords.T)), (n, n)
        )
    else:
        # A void in a random sample is never much wider than a neighbourhood, so a point at its
        # rim has links to the cells on both sides.
        seen = np.zeros(len(cells) + 1, np.int32), np.empty_like(links.targets)
        count = _list_seen(links, cells, on_sheet, np.full(n, -1, np.int32), *seen)
        rims = csr_array((np.ones(count, np.float32), seen[1][:count], seen[0]), (len(cells), n))
        matrix = matrix + rims.T.tocsr() @ rims
    on_sheet = on_sheet[:n] & (survey.is_mesh or on_sheet.sum() > _MANY)
    return _as_links(matrix), _as_links(matrix + linked[:, on_sheet] @ matrix[on_sheet])


@njit(cache=True, nogil=True)
def _list_seen(
    links: Links, cells: Ints, on_sheet: Bools, seen_by: Ints, starts: Ints, seen: Ints
) -> int:
    """For each point of a sheet, the cells besides its own that it has links to, if several."""
    count = 0
    for point in range(len(cells)):
        if cells[point] >= 0 and on_sheet[cells[point]]:
            seen_by[cells[point]] = point
            for link in range(np.uint64(links.starts[point]), np.uint64(links.starts[point + 1])):
                seen[count] = cell = cells[np.uint32(links.targets[link])]
                count += seen_by[np.uint32(cell)] != point
                seen_by[np.uint32(cell)] = point
        count -= count == starts[point] + 1
        starts[point + 1] = count
    return count


def _as_links(matrix: csr_array) -> Links:
    matrix = matrix.tocsr()
    return Links(matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32), matrix.data)
