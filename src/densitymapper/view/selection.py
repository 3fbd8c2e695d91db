"""A selection is a set of rows, so it outlives the graph that it was made on."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Bools, Floats, Ints, read_only
from ..data.frames import require_index
from ..graph import MapperGraph


@dataclass(frozen=True, eq=False)
class Selection:
    rows: Ints  # sorted
    # If it was made by picking nodes and edges: those, and the graph whose numbers they are.
    graph: MapperGraph | None = None
    nodes: tuple[int, ...] = ()
    edges: tuple[int, ...] = ()

    @classmethod
    def of_rows(cls, rows: Any, n_rows: int, index: Any = None) -> "Selection":
        """From positions, or from a mask with an entry for each row."""
        if isinstance(rows, cls):
            return rows
        given, rows = (
            rows,
            np.ravel(list(rows) if isinstance(rows, set) else [] if rows is None else rows),
        )
        if rows.dtype == bool and len(rows) == n_rows:
            require_index("The mask", given, index)
            rows = np.flatnonzero(rows)
        if len(rows) and not (rows.dtype.kind in "iu" and 0 <= rows.min() <= rows.max() < n_rows):
            raise ValueError(
                f"Selected rows are positions from 0 to {n_rows - 1:,}, or {n_rows:,} booleans. "
                "For index labels, pass table.index.isin(labels)."
            )
        return cls(read_only(np.unique(rows).astype(np.intp)))

    @classmethod
    def of_parts(
        cls, graph: MapperGraph, nodes: Iterable[int | str], edges: Iterable[int] = ()
    ) -> "Selection":
        numbers, edges = sorted(set(map(graph.node_index, nodes))), tuple(edges)
        rows = graph.rows(numbers)
        if edges:
            rows = np.unique(np.concatenate([rows, *map(graph.edge_rows, edges)]))
        return cls(read_only(rows), graph, tuple(numbers), edges)

    def plus(self, other: "Selection") -> "Selection":
        """The rows in either."""
        return Selection(read_only(np.union1d(self.rows, other.rows)))

    def mask(self, n_rows: int) -> Bools:
        mask = np.zeros(n_rows, bool)
        mask[self.rows] = True
        return mask

    def shares(self, graph: MapperGraph) -> Floats:
        """The selected part of each node's rows."""
        return graph.node_means(self.mask(graph.n_rows).astype(float))

    def nodes_in(self, graph: MapperGraph) -> list[int]:
        """The nodes picked; else those that are at least half selected; else any with a row."""
        if graph is self.graph:
            return list(self.nodes)
        shares = self.shares(graph)
        nodes: list[int] = np.flatnonzero(shares >= 0.5 if any(shares >= 0.5) else shares).tolist()
        return nodes

    def payload(self, graph: MapperGraph, version: int) -> dict[str, Any]:
        return {
            "version": version,
            "nodes": self.nodes_in(graph),
            "edges": list(self.edges) if graph is self.graph else [],
            "shares": self.shares(graph).tolist(),
            "exact": graph is self.graph,
        }
