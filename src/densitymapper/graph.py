"""The result of a fit: an immutable, array-backed Mapper graph."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.sparse import csr_array

from .arrays import Floats, Ints, read_only
from .data.column import as_numbers
from .data.frames import require_index, row_labels
from .data.lens import Lens
from .unassigned import Unassigned

if TYPE_CHECKING:
    from os import PathLike
    from pathlib import Path

    from .cover.cover import Extents
    from .data.choice import Columns
    from .topology.branches import Branch
    from .topology.persistence import Barcode, Diagram


@dataclass(frozen=True, eq=False, repr=False)
class MapperGraph:
    """Nodes are clusters of rows; edges join nodes that share rows.

    Nodes and edges are numbered from 0, and each `node_*` or `edge_*` array has one entry for
    each. Rows are positions in the data. `lens.values`, `beta` and `across` are NaN for a row that
    was not fitted. A graph is plain data: it pickles without the features or the estimator.
    """

    node_ids: tuple[str, ...]
    node_sets: Ints  # the cover set of each node, as a flat index into the grid
    node_starts: Ints  # node i holds node_rows[node_starts[i]:node_starts[i + 1]], sorted
    node_rows: Ints
    edges: Ints  # (edges, 2), sorted, lower node first; a multinerve repeats pairs
    edge_weights: Floats
    edge_shared: Ints
    edge_jaccard: Floats
    unassigned: Unassigned
    lens: Lens
    index: Any  # the table's row labels (a pandas Index), or None when rows go by position
    settings: Mapping[str, Any]  # the estimator's parameters, with "auto" resolved
    # (contacts, 2): the nodes at which two branches only touch. They are no edges.
    contacts: Ints = field(default_factory=lambda: np.empty((0, 2), np.int64))
    columns: Columns | None = None  # what it was built from; None if it was imported
    extents: Extents | None = None  # the base intervals, and how far the widened sets reach
    across: Floats | None = None  # each row's place along the main direction across the lens
    _beta: Floats | Callable[[], Floats] | None = None  # a function, if the fit had no need of it
    _row_branches: Ints | None = None  # from the default clusterer's hierarchy; -1 for none
    _parallel_rows: Mapping[int, Ints] | None = None  # the rows of each parallel edge

    def __post_init__(self) -> None:
        for each in fields(self):
            if isinstance(value := getattr(self, each.name), np.ndarray):
                read_only(value)

    def __getstate__(self) -> dict[str, Any]:
        # A lambda or a local function cannot be pickled, and a graph only records its name.
        settings = {
            name: repr(value) if "<" in getattr(value, "__qualname__", "") else value
            for name, value in self.settings.items()
        }
        state = {each.name: getattr(self, each.name) for each in fields(self)}
        return state | {"_beta": self.beta, "settings": settings}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.__post_init__()

    @property
    def n_nodes(self) -> int:
        """How many nodes there are."""
        return len(self.node_ids)

    @property
    def n_edges(self) -> int:
        """How many edges there are, counting each parallel one."""
        return len(self.edges)

    @property
    def n_rows(self) -> int:
        """How many rows the data has, with those that are in no node."""
        return len(self.lens.values)

    @property
    def node_sizes(self) -> Ints:
        """How many rows each node holds."""
        return np.diff(self.node_starts)

    @cached_property
    def membership(self) -> csr_array:
        """Sparse nodes × rows, 1 where the node holds the row."""
        ones = read_only(np.ones(len(self.node_rows)))
        return csr_array((ones, self.node_rows, self.node_starts), (self.n_nodes, self.n_rows))

    @cached_property
    def beta(self) -> Floats | None:
        """β as rows × lens columns; None for a graph imported without a density cover."""
        return self._beta() if callable(self._beta) else self._beta

    @cached_property
    def fitted_rows(self) -> Ints:
        """The rows that have features and a lens value, and are in the focus if there is one."""
        return read_only(np.flatnonzero(~np.isnan(self.lens.values[:, 0])))

    @cached_property
    def node_lens(self) -> Floats:
        """The mean lens of each node, as nodes × lens columns."""
        return read_only(self.node_means(self.lens.values))

    def node_means(self, values: Any) -> Floats:
        """The mean over each node's rows of `values`, which has one entry or row for each row."""
        if np.shape(values)[:1] != (self.n_rows,):
            raise ValueError(
                f"values has shape {np.shape(values)}, but the graph has {self.n_rows:,} rows."
            )
        if row_labels(values) is not None:
            require_index("values", values, self.index)
            values = as_numbers(values)[0] if values.ndim == 1 else values.astype(float).to_numpy()
        means: Floats = ((self.membership @ values).T / self.node_sizes).T
        return means

    def node_index(self, node: int | str) -> int:
        """The number of a node given by number or id."""
        if not isinstance(node, str):
            return range(self.n_nodes)[node]
        if node not in self._index_of_id:
            raise KeyError(f"The graph has no node {node!r}; see node_ids.")
        return self._index_of_id[node]

    @cached_property
    def _index_of_id(self) -> dict[str, int]:
        return {node: number for number, node in enumerate(self.node_ids)}

    def rows(self, nodes: int | str | Sequence[int | str] | Ints) -> Ints:
        """The sorted rows of a node, or of any of several nodes."""
        if isinstance(nodes, str | int | np.integer):
            node = self.node_index(nodes)
            return self.node_rows[self.node_starts[node] : self.node_starts[node + 1]]
        held = np.zeros(self.n_rows, bool)
        for each in nodes:
            held[self.rows(each)] = True
        return np.flatnonzero(held)

    def edge_rows(self, edge: int) -> Ints:
        """The sorted rows that an edge's nodes share; for a parallel edge, its part of them."""
        if self._parallel_rows and edge in self._parallel_rows:
            return self._parallel_rows[edge]
        first, second = self.edges[edge]
        return np.intersect1d(self.rows(first), self.rows(second), assume_unique=True)

    @cached_property
    def betti(self) -> tuple[int, int]:
        """(components, loops)."""
        from .topology.betti import betti

        return betti(self)

    def branches(self) -> list[Branch]:
        """The branches, largest first. Each has `.nodes` and `.rows`, and no node is in two.

        Under the default clusterer a branch is one kind of row. In any other graph it is a stretch
        between forks and ends.
        """
        from .topology.branches import branches

        return branches(self)

    def node_table(self) -> Any:
        """A pandas table with a row for each node."""
        from .topology.tables import node_table

        return node_table(self)

    def row_table(self) -> Any:
        """A pandas table of each row's component, branch and nodes, with the data's index."""
        from .topology.tables import row_table

        return row_table(self)

    @property
    def resolution(self) -> float:
        """The largest lens span of any cover set."""
        from .topology.reeb import resolution

        return resolution(self)

    def persistence(self) -> Diagram:
        """Extended persistence of the nodes' mean lens. Needs a one-column lens."""
        from .topology.persistence import persistence

        return persistence(self)

    def zigzag(self) -> Barcode:
        """The levelset zigzag barcode. Needs a one-column lens."""
        return self.persistence().zigzag()

    def to_kmapper(self) -> dict[str, Any]:
        """The dictionary that `KeplerMapper.map` returns."""
        from .interop.convert import to_kmapper

        return to_kmapper(self)

    def to_networkx(self, *, flat: bool = False) -> Any:
        """A NetworkX graph with every attribute; a `MultiGraph` for the multinerve.

        `flat=True` gives only numbers and strings, as GraphML, GEXF and GML need. Lists are then
        JSON, settings that are None are left out, a node's `size` is called `n_rows`, and a
        `MultiGraph`'s keys are the edges' numbers.
        """
        from .interop.convert import to_networkx

        return to_networkx(self, flat)

    def to_ipycytoscape(self) -> Any:
        """A styled ipycytoscape widget. Refuses a graph too large for it to draw."""
        from .interop.convert import to_ipycytoscape

        return to_ipycytoscape(self)

    def to_matplotlib(self, **options: Any) -> Any:
        """A Matplotlib figure with legends."""
        from .view.figure import to_matplotlib

        return to_matplotlib(self, **options)

    def to_html(self, path: str | PathLike[str], **options: Any) -> Path:
        """Write one self-contained page that draws offline."""
        from .view.page import to_html

        return to_html(self, path, **options)

    def __repr__(self) -> str:
        if not self.n_nodes:
            return f"MapperGraph(empty. {self.unassigned.explain()})"
        return (
            f"MapperGraph({self.n_nodes:,} nodes, {self.n_edges:,} edges, "
            f"{self.n_rows:,} rows, {len(self.unassigned):,} unassigned)"
        )


def among_all_rows(graph: MapperGraph, positions: Ints, others: Unassigned) -> MapperGraph:
    """The graph of the rows at `positions`, renumbered as a graph of those and the `others`."""
    if not len(others):
        return graph
    spread = partial(spread_out, positions, len(positions) + len(others))
    beta, parallel = graph._beta, graph._parallel_rows
    branches = graph._row_branches
    return replace(
        graph,
        node_rows=positions[graph.node_rows].astype(graph.node_rows.dtype),
        unassigned=others.with_those_of(graph.unassigned, positions),
        lens=replace(graph.lens, values=spread(graph.lens.values)),
        across=None if graph.across is None else spread(graph.across),
        _beta=(lambda: spread(graph.beta)) if callable(beta) else spread(beta),
        _row_branches=None if branches is None else spread(branches, -1),
        _parallel_rows=parallel and {edge: positions[rows] for edge, rows in parallel.items()},
    )


def spread_out(positions: Ints, n_rows: int, values: Any, missing: float = np.nan) -> Any:
    """`values` at `positions`, and `missing` for the other rows."""
    full = np.full((n_rows, *values.shape[1:]), missing, values.dtype)
    full[positions] = values
    return read_only(full)
