"""Lenses that follow the neighbour graph of the features, and so follow curved data."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.linalg import eigh
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra, minimum_spanning_tree

from ..arrays import Floats, Ints
from ..data.frames import read_rows, row_labels
from ..neighbours.geometry import Geometry
from ..neighbours.nearest import Neighbours, find_neighbours
from .landmarks import Ruler

_NEIGHBOURS = 15
_COARSE_POINTS = 600
_SMOOTHING_ROUNDS = 40
_TINY = 1e-12  # SciPy takes a length of 0 for no edge


class Pseudotime:
    """A lens: the distance along the neighbour graph from the nearest of some rows.

    Parameters
    ----------
    rows : a position, several, or a mask with an entry for each row
        Where the distance is 0, such as the earliest cells of a lineage.
    """

    def __init__(self, rows: Any) -> None:
        given = np.ravel(list(rows) if isinstance(rows, set) else rows)
        self._mask = rows.copy() if row_labels(rows) is not None else given.copy()
        self._is_mask = given.dtype == bool
        self.rows = tuple((np.flatnonzero(given) if self._is_mask else np.unique(given)).tolist())

    def positions(self, n_rows: int, index: Any) -> Ints:
        """`rows`, checked against the data."""
        rows: Ints = read_rows(
            "Pseudotime", self._mask if self._is_mask else self.rows, n_rows, index
        )
        return rows

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Pseudotime) and self.rows == other.rows

    def __hash__(self) -> int:
        return hash(self.rows)

    def __repr__(self) -> str:
        return f"Pseudotime({list(self.rows)})"


@dataclass(frozen=True)
class OfNearest:
    """Gives a new row the value of its nearest fitted row."""

    neighbours: Neighbours
    scores: Floats  # of each point

    def __call__(self, values: Any) -> Floats:
        positions, _ = self.neighbours.of_new_rows(values)
        return self.scores[positions[:, 0]]

    @property
    def fitted(self) -> Floats:
        return self.scores[self.neighbours.point_of_row]


def _lengths(neighbours: Neighbours) -> csr_array:
    """The symmetric neighbour graph, with lengths in units of the features' spread."""
    n_points, width = neighbours.positions.shape
    lengths = np.maximum(neighbours.distances[:, 1:].ravel(), _TINY, dtype=np.float64)
    starts = np.arange(n_points + 1, dtype=np.int32) * np.int32(width - 1)
    graph = csr_array((lengths, neighbours.positions[:, 1:].ravel(), starts), (n_points,) * 2)
    graph.sum_duplicates()
    return graph.maximum(graph.T).tocsr()


def _seeds(components: Ints) -> Ints:
    """Points spread evenly over the graph, with one at least in each component."""
    step = -(-len(components) // _COARSE_POINTS)
    firsts = np.unique(components, return_index=True)[1]
    return np.union1d(np.arange(0, len(components), step), firsts)


def pseudotime(geometry: Geometry, roots: Ints) -> OfNearest:
    """Separate pieces of the graph are reached by the shortest jumps between them."""
    neighbours = find_neighbours(geometry, None, _NEIGHBOURS)
    graph, spread = _lengths(neighbours), neighbours.space.spread
    n_components, components = connected_components(graph, directed=False)
    if n_components > 1:
        seeds = _seeds(components)
        rows = neighbours.space.rows[seeds]
        between = (
            Ruler.to(rows, geometry.values, geometry.metric)(geometry.values[rows]) / spread + _TINY
        )
        between[components[seeds][:, None] == components[seeds]] = _TINY
        tree = minimum_spanning_tree(csr_array(between)).tocoo()
        first, second = seeds[tree.row], seeds[tree.col]
        is_jump = components[first] != components[second]
        ends = first[is_jump].astype(np.int32), second[is_jump].astype(np.int32)
        graph = graph + csr_array((tree.data[is_jump], ends), graph.shape)
    sources = np.unique(neighbours.point_of_row[roots])
    return OfNearest(neighbours, spread * dijkstra(graph, False, sources, min_only=True))


def spectral(geometry: Geometry) -> OfNearest:
    """The Fiedler vector of each component, by a two-level method that is linear in the points.

    An eigenvector has no sign, size or offset of its own. Each component takes those from the
    first principal component, so that separate pieces keep their places along the lens.
    """
    neighbours = find_neighbours(geometry, None, _NEIGHBOURS)
    lengths = _lengths(neighbours)
    components = connected_components(lengths, directed=False)[1]
    weights = _affinities(lengths, neighbours.radii)
    seeds = _seeds(components)
    cells = np.searchsorted(
        seeds, dijkstra(lengths, indices=seeds, min_only=True, return_predecessors=True)[2]
    )
    members = csr_array((np.ones(len(cells)), cells, np.arange(len(cells) + 1)))
    coarse, coarse_scores = (members.T @ weights @ members).tocsr(), np.zeros(len(seeds))
    for component in np.flatnonzero(np.bincount(components[seeds]) > 1):
        part = np.flatnonzero(components[seeds] == component)
        coarse_scores[part] = _fiedler(coarse[part][:, part].toarray())
    guide = geometry.principal_component()[0][neighbours.space.rows]
    # A component within one cell is too small to have curved.
    scores = np.where(np.bincount(components[seeds])[components] > 1, coarse_scores[cells], guide)
    degrees = weights.sum(axis=1).clip(min=_TINY)
    for _ in range(_SMOOTHING_ROUNDS if len(seeds) < len(cells) else 0):
        scores = (scores + 2 * (weights @ scores) / degrees) / 3
    return OfNearest(neighbours, _like(guide, scores, components))


def _affinities(lengths: csr_array, radii: Floats) -> csr_array:
    """A Gaussian of each length against the neighbourhoods at its ends (self-tuning)."""
    edges = lengths.tocoo()
    scales = radii[edges.row].astype(np.float64) * radii[edges.col]
    # An outlier tied on too weakly would take the whole eigenvector for itself.
    weights = np.exp(-np.minimum(edges.data**2 / scales, 3))
    return csr_array((weights, lengths.indices, lengths.indptr), lengths.shape)


def _fiedler(weights: Floats) -> Floats:
    roots = np.sqrt(weights.sum(axis=1))
    second = [len(weights) - 2] * 2
    return np.asarray(
        eigh(weights / roots / roots[:, None], subset_by_index=second)[1][:, 0] / roots
    )


def _like(guide: Floats, scores: Floats, components: Ints) -> Floats:
    """`scores` with the mean, the deviation and the direction of `guide` in each component."""

    def mean(values: Floats) -> Floats:
        return np.asarray((np.bincount(components, values) / np.bincount(components))[components])

    centre = mean(guide)
    scores, guide = scores - mean(scores), guide - centre
    sizes = np.sqrt(mean(guide**2) / mean(scores**2).clip(min=1e-300))
    return np.asarray(centre + np.where(mean(scores * guide) < 0, -sizes, sizes) * scores)
