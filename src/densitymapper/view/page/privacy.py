"""An aggregate of one or two rows gives their values away, so an exported page blurs those rows."""

from dataclasses import replace

import numpy as np

from ...arrays import Bools, Floats
from ...graph import MapperGraph
from ..colours import MISSING_COLOUR, CategoryColouring, value_range
from ..table.column import Column, Numbers

FEWEST_ROWS = 3
_BINS = 32


def _small_nodes(graph: MapperGraph) -> Bools:
    return graph.node_sizes < FEWEST_ROWS


def _blurred(values: Floats, graph: MapperGraph) -> Floats:
    """With each row of a small node moved to the middle of its bin."""
    rows = graph.rows(np.flatnonzero(_small_nodes(graph)))
    low, high = value_range(values)
    # A power of two, so that the bins' edges do not give away the least and greatest value.
    step = 2 ** np.floor(np.log2(((high - low) or abs(low) or 1) / _BINS))
    blurred = values.astype(float)
    blurred[rows] = (np.floor(values[rows] / step) + 0.5) * step
    return blurred


def private_graph(graph: MapperGraph) -> MapperGraph:
    if not _small_nodes(graph).any():
        return graph

    def each_column(values: Floats) -> Floats:
        return np.column_stack([_blurred(column, graph) for column in values.T])

    beta = graph.beta
    lens = replace(graph.lens, values=each_column(graph.lens.values))
    return replace(graph, lens=lens, _beta=None if beta is None else lambda: each_column(beta))


def private_column(column: Column, graph: MapperGraph) -> Column:
    if isinstance(column, Numbers) and len(column.values) == graph.n_rows:
        return replace(column, values=_blurred(column.values, graph))
    return column


def private_shares(colouring: CategoryColouring, graph: MapperGraph) -> CategoryColouring:
    small = _small_nodes(graph)
    if not small.any():
        return colouring
    shares = np.c_[colouring.shares * ~small[:, None], small]
    labels = (*colouring.labels, f"under {FEWEST_ROWS} rows")
    return replace(
        colouring, labels=labels, colours=(*colouring.colours, MISSING_COLOUR), shares=shares
    )
