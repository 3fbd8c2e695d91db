"""Components and loops, modulo 2, of a graph with some triangles filled in."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import minimum_spanning_tree

from ..arrays import Ints
from ..forest import component_labels


class Echelon(dict[int, int]):
    """A basis of bit vectors in row echelon form. A vector's key is the place of its top bit."""

    def reduce(self, vector: int) -> int:
        """Subtract members until the highest bit is a new one, or nothing is left."""
        while (member := self.get(vector.bit_length())) is not None:
            vector ^= member
        return vector

    def add(self, vector: int) -> int:
        """Take `vector` in. Returns its key, or 0 if the members already span it."""
        if vector := self.reduce(vector):
            self[vector.bit_length()] = vector
        return vector.bit_length()


class LoopSpace(NamedTuple):
    """The first homology: a cycle is the sum of its edges' generators, modulo the relations."""

    generators: Ints  # for each edge; 0 stands for none
    relations: Echelon

    @property
    def dimension(self) -> int:
        """The number of independent loops."""
        return int(self.generators.max(initial=0)) - len(self.relations)


def as_bits(generators: Iterable[int]) -> int:
    """The sum of generators as a bit vector, in which generator g is bit g − 1."""
    vector = 0
    for generator in generators:
        vector ^= 1 << generator
    return vector >> 1


def loop_space(n_vertices: int, edges: Ints, triangles: Ints) -> LoopSpace:
    """The loops that are left when `triangles`, as triples of edge numbers, are filled."""
    generates = np.ones(len(edges), bool)
    generates[_spanning_forest(n_vertices, edges)] = False
    generators: Ints = np.cumsum(generates) * generates
    relations = generators[triangles]
    # A relation of two terms only says that they are equal, and nearly all come to that.
    # Settling those in bulk leaves little for elimination.
    while len(relations):
        a, b, c = relations.T
        cancels = (a == b) | (b == c) | (a == c)
        short = cancels | (a == 0) | (b == 0) | (c == 0)
        if short.sum() * 256 < len(short):
            break
        a, b, c = relations[short].T
        last = np.where(cancels[short], a ^ b ^ c, np.maximum(np.maximum(a, b), c))
        merged = component_labels(generators.max() + 1, np.c_[a ^ b ^ c ^ last, last])
        generators, relations = merged[generators], merged[relations[~short]]
    echelon = Echelon()
    for relation in relations.tolist():
        echelon.add(as_bits(relation))
    return LoopSpace(generators, echelon)


def _spanning_forest(n_vertices: int, edges: Ints) -> Ints:
    """The numbers of edges that connect all they can without a cycle."""
    simple = np.unique(edges @ np.array([n_vertices, 1]), return_index=True)[1]
    ends = tuple(edges[simple].T.astype(np.int32))
    forest = minimum_spanning_tree(coo_array((simple + 1.0, ends), (n_vertices, n_vertices)))
    numbers: Ints = forest.data.astype(np.int64) - 1
    return numbers
