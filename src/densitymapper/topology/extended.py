"""Extended persistence of values on the vertices of any graph, as pairs of vertices."""

from functools import cached_property
from itertools import pairwise
from typing import Literal, get_args

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Floats, Ints, offsets
from ..forest import component_labels
from .homology import Echelon, as_bits, loop_space
from .pairing import Cycles, Filtration, loop_bottoms, loop_cycles, sublevel_filtration

Kind = Literal["Ord0", "Rel1", "Ext0", "Ext1"]
KINDS: tuple[Kind, ...] = get_args(Kind)


class Extended:
    """`pairs[kind]` holds the vertices at which each feature is born and dies.

    Branches of no length are left out. Components and loops never are, so they count the Betti
    numbers. `triangles` are filled, and given as triples of edge numbers.
    """

    def __init__(self, values: Floats, edges: Ints, triangles: Ints | None = None) -> None:
        self.values = values
        self._n = n = len(values)
        self._by_rank = np.argsort(values, kind="stable")
        rank = np.empty(n, np.int64)
        rank[self._by_rank] = np.arange(n)
        self._edges = rank[edges]
        self._sublevel = sublevel_filtration(n, self._edges)
        self._superlevel = sublevel_filtration(n, n - 1 - self._edges)

        merges = self._sublevel.merges
        self._labels = component_labels(
            n, np.c_[self._sublevel.low[merges], self._sublevel.high[merges]]
        )
        lowest = np.unique(self._labels, return_index=True)[1]
        highest = n - 1 - np.unique(self._labels[::-1], return_index=True)[1]

        tops, bottoms = self._sublevel.high[self._sublevel.closes], loop_bottoms(n, self._sublevel)
        self._loops: Ints = np.arange(len(tops))
        if triangles is not None and len(triangles):
            self._loops, dying = self._surviving_loops(triangles, bottoms)
            tops, bottoms = tops[self._loops], bottoms[dying]

        self.pairs: dict[Kind, Ints] = {
            "Ord0": self._branches(self._sublevel, self._by_rank),
            "Rel1": self._branches(self._superlevel, self._by_rank[::-1]),
            "Ext0": self._by_rank[np.c_[lowest, highest]],
            "Ext1": self._by_rank[np.c_[tops, bottoms]],
        }

    def vertices(self, kind: Kind) -> list[Ints]:
        """The vertices of each feature of `pairs[kind]`; a loop's are in order around it."""
        if kind == "Ord0":
            return self._branch_vertices(self._sublevel, self._by_rank)
        if kind == "Rel1":
            return self._branch_vertices(self._superlevel, self._by_rank[::-1])
        if kind == "Ext0":
            grouped = self._by_rank[np.argsort(self._labels, kind="stable")]
            return [grouped[a:b] for a, b in pairwise(offsets(np.bincount(self._labels)))]
        starts, around = self._cycles.starts, self._by_rank[self._cycles.vertices]
        return [around[starts[loop] : starts[loop + 1]] for loop in self._loops]

    @cached_property
    def _cycles(self) -> Cycles:
        return loop_cycles(self._n, self._sublevel)

    def _branch_ends(self, filtration: Filtration, by_rank: Ints) -> Ints:
        """The edges at which a branch of some length joins an older one."""
        merges, values = filtration.merges, self.values[by_rank]
        ends: Ints = merges[values[filtration.younger[merges]] != values[filtration.high[merges]]]
        return ends

    def _branches(self, filtration: Filtration, by_rank: Ints) -> Ints:
        ends = self._branch_ends(filtration, by_rank)
        pairs: Ints = by_rank[np.c_[filtration.younger[ends], filtration.high[ends]]]
        return pairs

    def _branch_vertices(self, filtration: Filtration, by_rank: Ints) -> list[Ints]:
        """Each branch as it stands when it ends, with the vertex where it joins."""
        merges = np.c_[filtration.younger, filtration.elder][filtration.merges].tolist()
        # Order the vertices as the leaves of the merge tree, so that each branch is one slice.
        size, start = [1] * self._n, [0] * self._n
        for younger, elder in merges:
            start[younger] = size[elder]
            size[elder] += size[younger]
        laid = 0
        for root in set(range(self._n)).difference(younger for younger, _ in merges):
            start[root], laid = laid, laid + size[root]
        for younger, elder in reversed(merges):
            start[younger] += start[elder]
        layout = by_rank[np.argsort(start)]
        ends = self._branch_ends(filtration, by_rank)
        return [
            np.union1d(layout[start[tip] : start[tip] + size[tip]], by_rank[[junction]])
            for tip, junction in zip(filtration.younger[ends], filtration.high[ends], strict=True)
        ]

    def _surviving_loops(self, triangles: Ints, bottoms: Ints) -> tuple[Ints, Ints]:
        """The loops left when the triangles are filled: the cycle that starts and that ends each.

        A loop is born at the top of the first cycle, and dies at the bottom of the second. The
        cycles of the unfilled graph span every sublevel and superlevel set. So Gaussian elimination
        finds those that are new going up, then writes those that are new going down in their terms.
        """
        generators, relations = loop_space(self._n, self._edges, triangles)
        starts, terms = self._cycles.starts, generators[self._cycles.edges]
        sums = csr_array(((terms > 0).astype(np.int64), terms, starts.copy()))
        sums.sum_duplicates()
        sums.data %= 2
        sums.eliminate_zeros()
        classes = {
            cycle: as_bits(sums.indices[start:stop].tolist())
            for cycle, (start, stop) in enumerate(pairwise(sums.indptr.tolist()))
            if stop > start
        }
        # The low bits of a vector record which of the born cycles were added to it.
        width = int(generators.max()) - len(relations)
        rising = Echelon({key + width: vector << width for key, vector in relations.items()})
        born: list[int] = []
        for cycle, vector in classes.items():
            if rising.reduce(vector << width) >> width:
                rising.add(vector << width | 1 << len(born))
                born.append(cycle)
        falling, dying = Echelon(), np.empty(len(born), np.int64)
        for cycle in sorted(classes, key=lambda cycle: -bottoms[cycle]):
            if key := falling.add(rising.reduce(classes[cycle] << width)):
                dying[key - 1] = cycle
        return np.array(born, np.int64), dying
