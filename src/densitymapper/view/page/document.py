"""One self-contained page that shows a graph offline."""

import json
import os
from collections.abc import Iterable
from copy import copy
from html import escape
from pathlib import Path
from typing import Any

import numpy as np

from ...estimator import DensityMapper
from ...graph import MapperGraph
from .. import payload
from ..assets import asset
from ..layout import LAYOUTS, checked_layout
from ..selection import Selection
from ..table import table_of
from .bundle import Colour, level_data, pack, rows_data
from .writing import write_whole

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:;
  script-src 'unsafe-inline'; style-src 'unsafe-inline'">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>
body {{ max-width: 1400px; margin: 0 auto; padding: 16px 20px; font: 12px system-ui, sans-serif;
  background: #fff; color: #1d2430 }}
@media (prefers-color-scheme: dark) {{ body {{ background: #121418; color: #e6e9ee }} }}
main {{ --dm-height: clamp(400px, 100vh - 380px, 900px) }}
h1 {{ margin: 0 0 12px; font-size: 18px; font-weight: 600 }}
details {{ margin-top: 10px; opacity: 0.7 }}
</style>
<h1>{title}</h1>
<main><noscript>This page needs JavaScript to draw its graph.</noscript></main>
<details><summary>Made with densitymapper. Licences of the libraries in this page</summary>
<pre>{notices}</pre></details>
<script id="graph-data" type="application/json">{data}</script>
<script type="module">{script}</script>
</html>
"""


def to_html(
    graph: MapperGraph,
    path: str | os.PathLike[str],
    *,
    title: str = "Mapper graph",
    data: Any = None,
    color: Any = "β",
    aggregate: str = "mean",
    more_colors: Iterable[Any] = (),
    columns: Iterable[Any] = (),
    layout: str = "lens",
    positions: Any = None,
    selected: Any = None,
    min_node_size: int = 0,
    min_edge_weight: float = 0,
    resolutions: Iterable[Any] = (),
    mapper: DensityMapper | None = None,
    height: int | None = None,
) -> Path:
    """Write the page, which holds row ids and node aggregates, and return its path.

    `color` and `more_colors` are "beta", "lens", "size", columns of the table `data`, or values
    for each row. Only the `columns` named are embedded row by row. `selected` are row positions.
    `resolutions` go behind a slider: other graphs of these rows, or values of `mapper`'s n_cubes.
    """
    table = table_of(data, graph.n_rows)
    if (columns := _listed(columns)) and table is None:
        raise ValueError("columns names columns of a table, so pass that table as data=.")
    embedded = [table.name(name) for name in columns] if table else []

    built_in = payload.built_in_colours(graph)
    if isinstance(color, str) and color in ("beta", "β") and not (table and color in table):
        color = built_in[0]
    if getattr(more_colors, "shape", None) == (graph.n_rows,):
        more_colors = [more_colors]
    colours = {(first := Colour.of(color, graph, table, embedded)).label: first}
    # The built-in colours go without the table, where a column may have the same name.
    others = [
        Colour.of(each, graph, table, embedded) for each in (*_listed(more_colors), *embedded)
    ]
    for colour in others + [Colour.of(name, graph, None, ()) for name in built_in]:
        colours.setdefault(colour.label, colour)

    graphs = _levels(graph, _listed(resolutions), mapper)
    shown = list(graphs.values()).index(graph)
    moved = {} if positions is None else payload.moved_payload(graph, positions)
    menus = {
        "panels": [
            "selection",
            "display",
            "share",
            *["persistence"] * (len(graph.lens.names) == 1),
        ],
        "findsIdsOnly": not embedded,
        "colours": list(colours),
        "layouts": list(LAYOUTS),
        "resolutions": list(graphs) if len(graphs) > 1 else None,
    }
    bundle = {
        "state": {
            "color": first.label,
            "graph_layout": checked_layout(layout),
            "min_node_size": int(min_node_size),
            "min_edge_weight": float(min_edge_weight),
            "height": height and int(height),
            "resolution": shown,
            "_menus": menus,
            "_moved": {payload.moved_key(shown, layout): moved} if moved else {},
            "_pick": {},
        },
        "levels": [
            level_data(each, version, list(colours.values()), aggregate)
            for version, each in enumerate(graphs.values())
        ],
        "rows": rows_data(graph, table, embedded),
        "selected": _selected(graph, selected),
    }
    page = _PAGE.format(
        title=escape(str(title)),
        notices=escape(asset("NOTICES.txt")),
        # With no "<" left, no label can end the script that holds it.
        data=json.dumps(bundle, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c"),
        script=asset("page.js"),
    )
    path = Path(path).expanduser()
    write_whole(path, page)
    return path


def _listed(given: Any) -> list[Any]:
    if given is None:
        return []
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def _levels(
    graph: MapperGraph, resolutions: Iterable[Any], mapper: DensityMapper | None
) -> dict[str, MapperGraph]:
    """The graphs behind the slider, from coarse to fine, under their numbers of intervals."""
    graphs = [graph]
    for each in resolutions:
        if not isinstance(each, MapperGraph):
            if mapper is None:
                raise ValueError("Pass mapper= to build these resolutions, or pass their graphs.")
            if np.array_equal(each, graph.settings["n_cubes"]):
                continue
            each = copy(mapper).update(n_cubes=each).graph_
        if each.n_rows != graph.n_rows:
            raise ValueError("Every graph in resolutions must be of the same rows as this one.")
        graphs.append(each)

    def counts(each: MapperGraph) -> list[int]:
        return list(np.ravel(each.settings.get("n_cubes", [])))

    levels: dict[str, MapperGraph] = {}
    for each in sorted(dict.fromkeys(graphs), key=counts):
        name = "×".join(map(str, counts(each)))
        levels[f"{name} ({len(levels) + 1})" if name in levels else name] = each
    return levels


def _selected(graph: MapperGraph, selected: Any) -> payload.Json | None:
    if not isinstance(selected, Selection):
        selected = Selection.of_rows(selected, graph.n_rows, graph.index)
    if not len(selected.rows):
        return None
    lit = selected.payload(graph, 0)
    return {"rows": pack(selected.rows), "nodes": lit["nodes"], "edges": lit["edges"]}
