"""What a page may say about nodes without giving away a row.

Hiding small nodes is not enough: two nodes that differ by one row give its value by subtraction.
So rows are first put in disjoint pools of a few (microaggregation), and every number in the page
is computed from the pools' aggregates. No arithmetic on the page can then see inside a pool.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ...arrays import Bools, Floats, Ints, offsets
from ...data.column import Categories, Column, Numbers
from ...explain.categories import is_free_text
from ...graph import MapperGraph
from ..colours import CategoryColouring, Colouring, NumberColouring, colour_by
from ..palettes import MISSING_COLOUR, OTHER_COLOUR, value_range

FEWEST_ROWS = 3
# A name or a word says more than a number does, so more rows must share it.
FEWEST_ROWS_TO_NAME = 5
_LENS_BINS = 16
_TOO_FEW = f"under {FEWEST_ROWS} rows"


class Pools:
    """Pools that serve all the graphs of one page. The first graph's nodes get the best fit."""

    def __init__(self, graphs: Sequence[MapperGraph]) -> None:
        self._graphs = graphs
        self._found: dict[bytes, Ints] = {}

    def among(self, is_known: Bools) -> Ints:
        """The pool of each row that has a value; -1 for the others, and where none is near."""
        key = np.packbits(is_known).tobytes()
        if key not in self._found:
            self._found[key] = self._pool(is_known)
        return self._found[key]

    def _pool(self, is_known: Bools) -> Ints:
        homes = [_homes(graph, is_known) for graph in self._graphs]
        places = [_places(graph) for graph in self._graphs]
        everywhere = np.unique(np.column_stack(places), axis=0, return_inverse=True)[1].ravel()
        is_free = is_known & (np.max(homes, axis=0) >= 0)
        pools = np.full(len(is_known), -1)
        # A pool of rows that are in just the same nodes changes no node's mean, so those go first.
        for key in (everywhere, np.where(homes[0] < 0, -1, places[0]), *homes):
            rows = np.flatnonzero(is_free & (key >= 0))
            rows = rows[np.lexsort([each[rows] for each in (everywhere, *homes[::-1], key)])]
            _, firsts, run, counts = np.unique(key[rows], True, True, True)
            n_pools = counts // FEWEST_ROWS
            within = np.minimum(
                (np.arange(len(rows)) - firsts[run]) // FEWEST_ROWS, n_pools[run] - 1
            )
            numbers = pools.max() + 1 + offsets(n_pools)[run] + within
            pools[rows[within >= 0]] = numbers[within >= 0]
            # One or two that are left over join a pool of the same key.
            pool_of_key = np.full(key.max() + 2, -1)
            pool_of_key[key[pools >= 0]] = pools[pools >= 0]
            pools[rows[within < 0]] = pool_of_key[key[rows[within < 0]]]
            is_free &= pools < 0
        return pools


def _places(graph: MapperGraph) -> Ints:
    """A number that rows share if they are in just the same nodes."""
    marks = np.random.default_rng(0).integers(2**40, size=graph.n_nodes)
    totals = np.zeros(graph.n_rows, np.int64)
    np.add.at(totals, graph.node_rows, marks.repeat(graph.node_sizes))
    return np.unique(totals, return_inverse=True)[1]


def _homes(graph: MapperGraph, is_known: Bools) -> Ints:
    """Each row's smallest node that has enough known rows, as its rank by size; else -1."""
    counts = graph.membership @ is_known
    ranks = np.argsort(np.argsort(counts, kind="stable"))
    ranks[counts < FEWEST_ROWS] = graph.n_nodes
    homes = np.full(graph.n_rows, graph.n_nodes)
    np.minimum.at(homes, graph.node_rows, ranks.repeat(graph.node_sizes))
    return np.where(homes < graph.n_nodes, homes, -1)


def _members(pools: Ints) -> csr_array:
    """Pools × rows."""
    rows = np.flatnonzero(pools >= 0)
    return csr_array((np.ones(len(rows)), (pools[rows], rows)), (pools.max() + 1, len(pools)))


def private_graph(graph: MapperGraph, pools: Pools) -> MapperGraph:
    """With a lens and edge weights that give no row's lens value."""
    pool_of_row = pools.among(~np.isnan(graph.lens.values[:, 0]))
    lens = np.column_stack([_pooled_lens(column, pool_of_row) for column in graph.lens.values.T])
    # A row's kernel weight tells how far it lies from the centre of its set.
    per_row = graph.edge_weights.sum() / max(graph.edge_shared.sum(), 1)
    is_thin = graph.edge_shared < FEWEST_ROWS
    weights = np.where(is_thin, per_row * graph.edge_shared, graph.edge_weights)
    return replace(graph, lens=replace(graph.lens, values=lens), edge_weights=weights)


def _pooled_lens(values: Floats, pools: Ints) -> Floats:
    """A row in no pool still needs a place, and gets the middle of a wide bin."""
    low, high = value_range(values)
    # A power of two, so that the bins' edges do not give away the least and greatest value.
    width = 2 ** np.floor(np.log2(((high - low) or abs(low) or 1) / _LENS_BINS))
    width = max(width, 4) if Numbers("", values).is_whole else width
    pooled: Floats = (np.floor(values / width) + 0.5) * width
    members = _members(pools)
    means = (members @ values) / members.sum(axis=1)
    pooled[pools >= 0] = means[pools[pools >= 0]]
    return pooled


class PooledColour:
    """A column's colours for any graph of the page. `options` are those of `colour_by`."""

    def __init__(self, column: Column, graph: MapperGraph, pools: Pools, **options: Any) -> None:
        if is_free_text(column):
            column = Categories(column.name, np.full(graph.n_rows, 0), np.array(["text"]))
        if options["aggregate"] in ("min", "max", "median"):  # each of these is some row's value
            options["aggregate"] = "mean"
        is_number = isinstance(colour_by(graph, column, **options), NumberColouring)
        is_known = np.ones(graph.n_rows, bool)
        if is_number and isinstance(column, Numbers):
            is_known = np.isfinite(column.values)
        self._members = members = _members(pools.among(is_known))
        # Each pool is coloured as if it were a node, and nodes are then made of pools.
        of_pools = replace(
            graph,
            node_ids=("",) * members.shape[0],
            node_starts=members.indptr,
            node_rows=members.indices,
        )
        self._colouring = colour_by(of_pools, column, **options)
        self._means = None
        if is_number and options["aggregate"] == "std":
            self._means = of_pools.node_means(column.values)  # type: ignore[union-attr]

    def on(self, graph: MapperGraph) -> Colouring:
        counts = graph.membership @ self._members.T  # nodes × pools
        totals = counts.sum(axis=1)
        is_withheld = totals < FEWEST_ROWS
        weights = counts.multiply((~is_withheld / totals.clip(min=1))[:, None]).tocsr()
        colouring = self._colouring
        if isinstance(colouring, CategoryColouring):
            return _pies(colouring, weights, self._members.sum(axis=1), is_withheld)
        if colouring.cyclic:
            values = _round_the_cycle(colouring, weights)
        elif self._means is not None:
            means = self._means - self._means[:1].sum()
            squares = weights @ (colouring.values**2 + means**2) - (weights @ means) ** 2
            values = np.sqrt(squares.clip(min=0))
        else:
            values = weights @ colouring.values
        values = _rounded(np.where(is_withheld, np.nan, values))
        low, high = (colouring.low, colouring.high) if colouring.cyclic else value_range(values)
        return replace(colouring, values=values, low=low, high=high)


def _pies(
    of_pools: CategoryColouring, weights: csr_array, sizes: Floats, is_withheld: Bools
) -> CategoryColouring:
    counts = np.rint(sizes @ of_pools.shares)
    is_named = counts >= FEWEST_ROWS_TO_NAME
    shares = weights @ of_pools.shares
    slices = [
        (of_pools.labels[at], of_pools.colours[at], shares[:, at])
        for at in np.flatnonzero(is_named)
    ]
    if counts[~is_named].any():
        slices.append(("rare", OTHER_COLOUR, shares[:, ~is_named].sum(axis=1)))
    if is_withheld.any() or not slices:
        slices.append((_TOO_FEW, MISSING_COLOUR, is_withheld))
    labels, colours, columns = zip(*slices, strict=True)
    return replace(
        of_pools, labels=labels, colours=colours, shares=np.column_stack(columns).astype(float)
    )


def _round_the_cycle(of_pools: NumberColouring, weights: csr_array) -> Floats:
    period = of_pools.high - of_pools.low
    turns = np.exp(2j * np.pi * (of_pools.values - of_pools.low) / period)
    mean = weights @ np.nan_to_num(turns)
    values = of_pools.high - (-np.angle(mean) * period / (2 * np.pi)).round(9) % period
    return np.where(abs(mean) < 0.2, np.nan, values)


def _rounded(values: Floats) -> Floats:
    """To about a thousandth of their range, and never beyond its ends."""
    low, high = value_range(values)
    digits = 2 - int(np.floor(np.log10((high - low) or abs(low) or 1)))
    rounded, step = values.round(digits), 10.0**-digits
    if high - low > step:
        rounded += step * ((rounded < low - step / 1e6) * 1 - (rounded > high + step / 1e6))
    return np.asarray(rounded.round(digits))
