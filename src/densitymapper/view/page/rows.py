"""What a page embeds row by row, if its author asks for it (see js/offline/rows.ts)."""

import datetime as dt
from collections.abc import Sequence
from typing import Any

import narwhals as nw
import numpy as np

from ...arrays import Ints
from ...data.column import Categories, Column, read_column
from ...data.roles import Role
from ...data.table import Table
from ...estimator import DensityMapper
from ...explain.contents import typical_rows
from ...explain.text import Texts
from ...graph import MapperGraph
from ..payload import Json
from ..thumbnails import Thumbnails

_SOUGHT = Role.ID, Role.CATEGORY, Role.TEXT, Role.NUMBERS_AS_TEXT, Role.TIME
_LONGEST_EXAMPLE = 300


def index_data(index: Any, rows: Ints) -> list[Json]:
    """Each level of a pandas index as a column, at these rows."""
    levels = [index.get_level_values(at).to_series() for at in range(index.nlevels)]
    return [
        _column_data(read_column(level, "row" if name is None else str(name)), level, rows)
        for level, name in zip(levels, index.names, strict=True)
    ]


def columns_data(table: Table, names: Sequence[str], rows: Ints) -> list[Json]:
    return [
        _column_data(table.column(name), table.native(name), rows)
        | {"isId": table.roles[name] is Role.ID, "isSought": table.roles[name] in _SOUGHT}
        for name in names
    ]


def _column_data(column: Column, native: Any, rows: Ints) -> Json:
    """Cells are text that reads back as the same value; None is a gap."""
    data: Json = {"name": column.name, "kind": column.kind}
    if isinstance(column, Categories):
        cells = np.array([*column.labels.tolist(), None], object)[column.codes[rows]]
        return data | {"cells": cells.tolist()}
    values = column.values[rows]
    is_gap = np.isnan(values)
    if column.kind != "number":
        data["seconds"] = [None if x != x else x for x in values.tolist()]
        texts = _times(native, rows)
    elif column.stored is not None:
        data["kind"] = "float32" if column.stored.dtype == np.float32 else "integer"
        texts = list(map(str, column.stored[rows]))
    else:
        texts = [repr(value).removesuffix(".0") for value in values.tolist()]
    return data | {"cells": [None if gap else x for x, gap in zip(texts, is_gap, strict=True)]}


def _times(native: Any, rows: Ints) -> list[str]:
    is_series = nw.dependencies.is_into_series(native)
    times = nw.from_native(native, series_only=True).to_list() if is_series else list(native)
    texts = [
        _duration(x) if type(x) is dt.timedelta else str(x) for x in (times[at] for at in rows)
    ]
    if all(text.endswith(" 00:00:00") or ":" not in text for text in texts):
        return [text.removesuffix(" 00:00:00") for text in texts]
    return texts


def _duration(span: dt.timedelta) -> str:
    """As pandas writes it, and so reads it back."""
    clock = (dt.datetime.min + span % dt.timedelta(days=1)).time()
    return f"{span.days} days {'+' * (span.days < 0)}{clock}"


def example_rows(graph: MapperGraph, mapper: DensityMapper | None, count: int) -> list[Ints]:
    """The most typical rows of each node; without the features, its first."""
    if mapper is None or not np.array_equal(mapper.rows_, graph.fitted_rows):
        return [graph.rows(node)[:count] for node in range(graph.n_nodes)]
    fitted, matrix = mapper.rows_, mapper.matrix_
    return [
        fitted[typical_rows(np.searchsorted(fitted, graph.rows(node)), matrix, count)]
        for node in range(graph.n_nodes)
    ]


def examples_data(
    of_nodes: Sequence[Ints], inside: Ints, texts: Texts | None, images: Thumbnails | None
) -> Json:
    # Each node's most typical row comes before any node's second.
    ranked = sorted((rank, row) for rows in of_nodes for rank, row in enumerate(rows.tolist()))
    rows = list(dict.fromkeys(row for _, row in ranked))
    return {
        "rows": inside.searchsorted(rows).tolist(),
        "texts": texts and [(texts.strings[row] or "")[:_LONGEST_EXAMPLE] for row in rows],
        "images": images and [images[row] for row in rows],
    }
