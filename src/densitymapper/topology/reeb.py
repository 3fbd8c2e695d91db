"""How near a Mapper graph is to the Reeb graph of the data."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from .bottleneck import largest_distance, to_diagonal
from .extended import KINDS, Extended
from .persistence import require_one_column

if TYPE_CHECKING:
    from ..graph import MapperGraph

# A gap in the sample is a link or two wide. A feature is noise when this many links, taken from
# each of its two ends, would span it.
_NOISE_LINKS = 2


class ReebDistance(NamedTuple):
    """Bottleneck distances, in lens units, to the diagram of the data's neighbour graph."""

    distance: float
    noise_floor: float  # what the neighbour graph's own noise costs a graph that has none
    above_noise: float  # the distance once that noise is left out


def resolution(graph: MapperGraph) -> float:
    """The largest lens span of any cover set; of its nodes' rows, if the cover is unknown."""
    require_one_column(graph, "The resolution")
    if graph.extents is not None:
        low, high = graph.extents.reach[0].T
    else:
        sets = np.repeat(np.unique(graph.node_sets, return_inverse=True)[1], graph.node_sizes)
        low, high = np.full((2, graph.n_nodes), np.nan)
        np.fmin.at(low, sets, graph.lens.values[graph.node_rows, 0])
        np.fmax.at(high, sets, graph.lens.values[graph.node_rows, 0])
    return float(np.fmax.reduce(high - low, initial=0.0))


def reeb_distance(graph: MapperGraph, links: Ints, values: Floats) -> ReebDistance:
    """Compare `graph` with the neighbour graph that has these `links` and lens `values`."""
    require_one_column(graph, "The Reeb distance")
    values, links = np.ravel(values), _distinct(links, len(values))
    stand_in = Extended(values, links).pairs
    step = np.zeros(len(values))
    for end in links.T:
        np.maximum.at(step, end, np.abs(values[links[:, 0]] - values[links[:, 1]]))
    diagram, floor = graph.persistence(), 0.0
    whole, real = [], []
    for kind in KINDS:
        points = values[stand_in[kind]]
        unmatched = to_diagonal(points)
        noise = 2 * unmatched <= _NOISE_LINKS * step[stand_in[kind]].sum(axis=1)
        # A component is real however few links cross it.
        noise &= kind != "Ext0"
        floor = max(floor, float(unmatched[noise].max(initial=0.0)))
        whole.append((diagram[kind], points))
        real.append((diagram[kind], points[~noise]))
    return ReebDistance(largest_distance(whole), floor, largest_distance(real))


def _distinct(links: Ints, n_vertices: int) -> Ints:
    """Each link once: two rows that list each other do not make a loop."""
    low, high = np.minimum(*links.T).astype(np.int64), np.maximum(*links.T)
    keys = np.sort((low * n_vertices + high)[low != high])
    return np.column_stack(np.divmod(keys[np.diff(keys, prepend=-1) > 0], max(n_vertices, 1)))
