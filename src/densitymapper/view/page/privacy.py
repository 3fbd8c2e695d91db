"""What a page may say about nodes without giving away a row.

Hiding small nodes is not enough: two nodes that differ by one row give its value by subtraction.
So rows are first put in disjoint pools of a few (microaggregation), and every number in the page
is computed from the pools' aggregates. No arithmetic on the page can then see inside a pool.

A node counts only the pools that lie wholly inside it, so it shows nothing of other nodes' rows.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import csr_array, vstack

from ...arrays import Bools, Floats, Ints, offsets
from ...data.column import Categories, Column, Numbers
from ...explain.categories import is_free_text
from ...graph import MapperGraph
from ..colours import CategoryColouring, Colouring, NumberColouring, colour_by
from ..palettes import MISSING_COLOUR, OTHER_COLOUR, value_range

FEWEST_ROWS = 3
# A name or a word says more than a number does, so more rows must share it.
FEWEST_ROWS_TO_NAME = 5
TOO_FEW = f"under {FEWEST_ROWS} rows of its own"
_LENS_BINS = 16


class Pools:
    """Pools that serve all the graphs of one page. They follow the first graph where they can."""

    def __init__(self, graphs: Sequence[MapperGraph]) -> None:
        self._graphs = graphs
        self._found: dict[bytes, csr_array] = {}

    def among(self, is_known: Bools | None = None) -> csr_array:
        """Pools × rows, of the rows that have a value. A row with too few near it is in none."""
        if is_known is None:
            is_known = np.ones(self._graphs[0].n_rows, bool)
        key = np.packbits(is_known).tobytes()
        if key not in self._found:
            self._found[key] = _members(self._pool(is_known))
        return self._found[key]

    def _pool(self, is_known: Bools) -> Ints:
        nodes = csr_array(vstack([graph.membership for graph in self._graphs], format="csr"))
        homes = [_homes(graph, is_known) for graph in self._graphs]
        places = [_places(graph) for graph in self._graphs]
        # In this order, rows lie beside those that share most of their nodes.
        alike = np.unique(np.column_stack(places), axis=0, return_inverse=True)[1].ravel()
        is_usable = is_known & (np.max(homes, axis=0) >= 0)
        pools = np.full(len(is_known), -1)

        def pool_by(key: Ints) -> None:
            rows = np.flatnonzero(is_usable & (pools < 0) & (key >= 0))
            rows = rows[np.lexsort([each[rows] for each in (alike, *homes[::-1], key)])]
            _, firsts, run, counts = np.unique(key[rows], True, True, True)
            n_pools = counts // FEWEST_ROWS
            at = np.minimum((np.arange(len(rows)) - firsts[run]) // FEWEST_ROWS, n_pools[run] - 1)
            pools[rows[at >= 0]] = (pools.max() + 1 + offsets(n_pools)[run] + at)[at >= 0]

        # A pool of rows that are in just the same nodes counts in all of them, so those go first.
        pool_by(alike)
        _serve_small_nodes(pools, nodes, is_usable, alike)
        for key in (np.where(homes[0] < 0, -1, places[0]), *homes):
            pool_by(key)
        _join_leftovers(pools, nodes, is_usable)
        return pools


def _serve_small_nodes(pools: Ints, nodes: csr_array, is_usable: Bools, alike: Ints) -> None:
    """Give a pool to each node that has none, the smallest first, while its rows are free."""
    lacking = np.flatnonzero(nodes @ (pools >= 0) == 0)
    count = pools.max() + 1
    for node in lacking[np.argsort((nodes @ is_usable)[lacking], kind="stable")]:
        rows = nodes.indices[nodes.indptr[node] : nodes.indptr[node + 1]]
        taken = np.unique(pools[rows][pools[rows] >= 0], return_counts=True)[1]
        free = rows[is_usable[rows] & (pools[rows] < 0)]
        if len(free) >= FEWEST_ROWS and FEWEST_ROWS not in taken:
            _, kind, sizes = np.unique(alike[free], return_inverse=True, return_counts=True)
            pools[free[np.lexsort((kind, -sizes[kind]))[:FEWEST_ROWS]]] = count
            count += 1


def _join_leftovers(pools: Ints, nodes: csr_array, is_usable: Bools) -> None:
    """A row joins a pool only if it is in every node that holds the pool, so that none loses it."""
    left = np.flatnonzero(is_usable & (pools < 0))
    holders = whole_pools(nodes, _members(pools)).sign()
    shared = csr_array(nodes[:, left].T @ holders)
    shared.data[shared.data < holders.sum(axis=0)[shared.indices]] = 0
    if shared.nnz:
        pools[left] = np.where(shared.sum(axis=1) > 0, np.ravel(shared.argmax(axis=1)), -1)


def _members(pools: Ints) -> csr_array:
    """Pools × rows."""
    rows = np.flatnonzero(pools >= 0)
    return csr_array((np.ones(len(rows)), (pools[rows], rows)), (pools.max() + 1, len(pools)))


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


def whole_pools(groups: csr_array, pools: csr_array) -> csr_array:
    """Groups × pools: the size of each pool whose rows are all in the group."""
    counts = csr_array(groups @ pools.T)
    counts.data[counts.data < np.diff(pools.indptr)[counts.indices]] = 0
    counts.eliminate_zeros()
    return counts


def _weights(counts: csr_array) -> tuple[csr_array, Bools]:
    """Each pool's part in each node's mean, and which nodes have no pool."""
    totals = counts.sum(axis=1)
    return counts.multiply(1 / totals.clip(min=1)[:, None]).tocsr(), totals == 0


def private_graph(graph: MapperGraph, pools: Pools) -> MapperGraph:
    """With a lens and edge weights that give no row's lens value."""
    values = graph.lens.values
    members = pools.among(~np.isnan(values[:, 0]))
    weights, has_no_pool = _weights(whole_pools(graph.membership, members))
    # A row's kernel weight tells how far it lies from the centre of its set.
    per_row = graph.edge_weights.sum() / max(graph.edge_shared.sum(), 1)
    is_thin = graph.edge_shared < FEWEST_ROWS
    private = replace(
        graph,
        lens=replace(graph.lens, values=np.column_stack([_binned(each) for each in values.T])),
        edge_weights=np.where(is_thin, per_row * graph.edge_shared, graph.edge_weights),
    )
    # A node with no pool still needs a place, and gets it from the bins.
    pooled = weights @ (members @ values / members.sum(axis=1)[:, None])
    vars(private)["node_lens"] = np.where(has_no_pool[:, None], private.node_lens, pooled)
    return private


def _binned(values: Floats) -> Floats:
    """The middle of each value's bin, which says little more than its cover set does."""
    low, high = value_range(values)
    # A power of two, so that the bins' edges do not give away the least and greatest value.
    width = 2 ** np.floor(np.log2(((high - low) or abs(low) or 1) / _LENS_BINS))
    width = max(width, 4) if Numbers("", values).is_whole else width
    return np.asarray((np.floor(values / width) + 0.5) * width)


def private_period(graph: MapperGraph, column: Column, **options: Any) -> float | None:
    """The `period` for `colour_by`. One that it would take from a few rows' value is rounded up."""
    period: float | None = options.get("period")
    if period is None and options["aggregate"] == "cyclic" and isinstance(column, Numbers):
        cycle = colour_by(graph, column, **options)
        assert isinstance(cycle, NumberColouring)
        if 0 < np.count_nonzero(abs(column.values) == cycle.high) < FEWEST_ROWS:
            length = cycle.high - cycle.low
            step = 10 ** (np.floor(np.log10(length)) - 1)
            return float(f"{np.ceil(round(length / step, 9)) * step:.2g}")
    return period


class PooledColour:
    """A column's colours for any graph of the page. `options` are those of `colour_by`."""

    def __init__(self, column: Column, graph: MapperGraph, pools: Pools, **options: Any) -> None:
        if is_free_text(column):
            column = Categories(column.name, np.full(graph.n_rows, 0), np.array(["text"]))
        if options["aggregate"] in ("min", "max", "median"):  # each of these is some row's value
            options["aggregate"] = "mean"
        options["period"] = private_period(graph, column, **options)
        is_number = isinstance(colour_by(graph, column, **options), NumberColouring)
        is_known = np.isfinite(column.values) if is_number and isinstance(column, Numbers) else None
        self._members = members = pools.among(is_known)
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

    def counted(self, graph: MapperGraph) -> Ints:
        """How many of each node's rows its colour is taken from."""
        return np.asarray(whole_pools(graph.membership, self._members).sum(axis=1), np.int64)

    def on(self, graph: MapperGraph) -> Colouring:
        """The colours of this graph's nodes."""
        weights, is_withheld = _weights(whole_pools(graph.membership, self._members))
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
        slices.append((TOO_FEW, MISSING_COLOUR, is_withheld))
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
