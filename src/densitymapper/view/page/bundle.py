"""What an exported page embeds about each graph and about the rows (see js/offline/bundle.ts)."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...arrays import Ints
from ...graph import MapperGraph
from .. import payload
from ..colours import (
    CategoryColouring,
    Colouring,
    colour_by,
    given_column,
    node_colouring,
)
from ..layout import LAYOUTS
from ..payload import Json
from ..table import UserTable, row_ids
from ..table.column import Categories, Column, Numbers, format_value
from .privacy import private_column, private_graph, private_shares


@dataclass(frozen=True)
class Colour:
    """One entry of the page's colour menu."""

    label: str
    source: str | Column  # a built-in colour, or a value for each row
    is_embedded: bool = False  # whether the page holds its raw values anyway

    @classmethod
    def of(
        cls, color: Any, graph: MapperGraph, table: UserTable | None, embedded: Sequence[str]
    ) -> "Colour":
        if table is not None and color in table:
            return cls(table.name(color), table.column(color), table.name(color) in embedded)
        if isinstance(color, str):
            return cls("β" if color == "beta" else color, color)
        column = given_column(color, graph.index if table is None else table.index)
        return cls(column.name, column)

    def on(self, graph: MapperGraph, aggregate: str) -> Colouring:
        if isinstance(self.source, str):
            return colour_by(graph, self.source, None, aggregate)
        if self.is_embedded:
            return node_colouring(graph, self.source, self.label, aggregate)
        column = self.source if aggregate == "shares" else private_column(self.source, graph)
        colouring = node_colouring(graph, column, self.label, aggregate)
        is_pies = isinstance(colouring, CategoryColouring)
        return private_shares(colouring, graph) if is_pies else colouring  # type: ignore[arg-type]


def pack(rows: Ints) -> str:
    return b64encode(rows.astype("<u4").tobytes()).decode()


def level_data(graph: MapperGraph, version: int, colours: Sequence[Colour], aggregate: str) -> Json:
    """`aggregate` is for the first colour. The others take means, which give no one row's value."""
    graph = private_graph(graph)
    _, pair, repeats = np.unique(graph.edges, axis=0, return_inverse=True, return_counts=True)
    parallel = np.flatnonzero(repeats[pair] > 1).tolist()
    return {
        "graph": payload.graph_payload(graph, version),
        "layouts": {name: payload.layout_payload(graph, name) for name in LAYOUTS},
        "colourings": [
            payload.colouring_payload(colour.on(graph, "mean" if at else aggregate))
            for at, colour in enumerate(colours)
        ],
        "diagram": payload.diagram_payload(graph, version),
        "nodeRows": pack(graph.node_rows),
        "edgeRows": {edge: pack(graph.edge_rows(edge)) for edge in parallel},
    }


def rows_data(graph: MapperGraph, table: UserTable | None, columns: Sequence[str]) -> Json:
    index = graph.index if table is None or table.index is None else table.index
    rows = np.arange(graph.n_rows)
    by_position = index is None or (index.dtype.kind in "iu" and np.array_equal(index, rows))
    return {
        "count": graph.n_rows,
        "ids": None if by_position else row_ids(index, rows),
        "columns": [_column_data(table.column(name), name) for name in columns] if table else [],
    }


def _column_data(column: Column, name: str) -> Json:
    if isinstance(column, Categories):
        cells = np.array([*map(str, column.labels), ""], object)[column.codes].tolist()
    else:
        distinct, codes = np.unique(column.values, return_inverse=True)
        cells = np.array([_text(x, column) for x in distinct.tolist()], object)[codes].tolist()
    is_numeric = isinstance(column, Numbers) and column.kind == "number"
    return {"name": name, "cells": cells, "numeric": is_numeric}


def _text(value: float, column: Numbers) -> str:
    if column.kind == "number" and np.isfinite(value):
        return repr(value).removesuffix(".0")
    return format_value(value, column.kind)
