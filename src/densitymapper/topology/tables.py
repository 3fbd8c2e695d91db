"""A graph's nodes and rows as pandas tables."""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints
from .betti import components
from .branches import home_nodes, node_branches

if TYPE_CHECKING:
    from ..graph import MapperGraph


def node_table(graph: MapperGraph) -> pd.DataFrame:
    """A row for each node: its id, size, degree, component, branch and mean lens."""
    columns = {
        "id": graph.node_ids,
        "size": graph.node_sizes,
        "degree": np.bincount(graph.edges.ravel(), minlength=graph.n_nodes),
        "component": components(graph),
        "branch": node_branches(graph),
    }
    for name, kind, means in zip(
        graph.lens.names, graph.lens.kinds, graph.node_lens.T, strict=True
    ):
        columns[f"mean {name}"] = _in_units(means, kind)
    return pd.DataFrame(columns, pd.RangeIndex(graph.n_nodes, name="node"))


def row_table(graph: MapperGraph) -> pd.DataFrame:
    """A row for each of the data's rows, with its index: its component, branch and nodes.

    A row in no node has an empty list of nodes, and no component or branch.
    """
    by_row = graph.membership.tocsc()
    nodes, home = by_row.indices.tolist(), home_nodes(graph)

    def of_home(numbers: Ints) -> Any:
        return pd.array(numbers, "Int64").take(home, allow_fill=True)

    columns = {
        "component": of_home(components(graph)),
        "branch": of_home(node_branches(graph)),
        "nodes": [nodes[start:stop] for start, stop in pairwise(by_row.indptr.tolist())],
    }
    return pd.DataFrame(columns, graph.index)


def _in_units(seconds: Floats, kind: str) -> Any:
    if kind == "number":
        return seconds
    unit = "datetime64[us]" if kind == "date" else "timedelta64[us]"
    return np.rint(seconds * 1e6).astype(np.int64).astype(unit)
