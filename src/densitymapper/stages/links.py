from typing import NamedTuple
import numpy as np
from ..arrays import Bools, Ints, offsets
from .neighbours import Neighbours
from .steps import Steps

class Links(NamedTuple):
    starts: Ints
    targets: Ints
    is_core: Bools

    def both_ways(self):
        from scipy.sparse import csr_array
        n = len(self.is_core)
        m = csr_array((np.ones(len(self.targets), bool), self.targets, self.starts), (n, n))
        return (m + m.T).tocsr()

    def pairs(self):
        from scipy.sparse import triu
        return np.column_stack(triu(self.both_ways(), 1).nonzero()), np.arange(len(self.is_core))

def find_links(neighbours: Neighbours, steps: Steps, separation: float) -> Links:
    radii = neighbours.radii
    keep = neighbours.distances <= np.sqrt(radii[:, None] * radii[neighbours.positions])
    return Links(offsets(keep.sum(axis=1)), neighbours.positions[keep], np.ones(len(radii), bool))
