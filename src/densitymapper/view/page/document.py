"""One self-contained page that shows a graph offline."""

import json
import os
import sys
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from html import escape
from pathlib import Path
from typing import Any

import numpy as np

from ...arrays import Ints
from ...data.table import Table, table_of
from ...estimator import DensityMapper
from ...explain.categories import is_free_text
from ...explain.labels import branch_labels
from ...explain.text import read_text
from ...graph import MapperGraph
from .. import payload
from ..assets import asset
from ..layout import LAYOUTS, checked_layout
from ..selection import Selection
from ..thumbnails import Thumbnails
from ..writing import write_whole
from .bundle import Colour, level_data, pack, read_colour, rows_in_focus, uniquely_labelled
from .labels import FEWEST_IMAGES, level_labels, mean_images
from .privacy import FEWEST_ROWS, FEWEST_ROWS_TO_NAME, Pools
from .rows import columns_data, example_rows, examples_data, index_data

_MOST_FEATURES_LISTED = 500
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
p.caption {{ margin: -4px 0 12px; max-width: 90ch; font-size: 14px; white-space: pre-line }}
p.caption:empty {{ display: none }}
body > details {{ margin-top: 10px; opacity: 0.7 }}
</style>
<h1>{title}</h1>
<p class="caption">{caption}</p>
<main><noscript>This page needs JavaScript to draw its graph.</noscript></main>
<details><summary>What this page holds</summary><p>{contents}</p></details>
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
    caption: str | None = None,
    data: Any = None,
    color: Any = "β",
    aggregate: str = "auto",
    palette: Any = None,
    period: float | None = None,
    more_colors: Iterable[Any] = (),
    labels: bool | Mapping[int, str] = True,
    named_rows: Iterable[tuple[Any, str]] = (),
    text: Any = None,
    images: Any = None,
    ids: bool = False,
    columns: Iterable[Any] = (),
    examples: int = 0,
    layout: str = "lens",
    positions: Any = None,
    selected: Any = None,
    min_node_size: int = 0,
    min_edge_weight: float = 0,
    resolutions: Iterable[Any] = (),
    mapper: DensityMapper | None = None,
    height: int | None = None,
    quiet: bool = False,
) -> Path:
    """Write one page that draws offline, say what it holds, and return its path.

    By default the page holds nothing about a single row but its position. `ids`, `columns` and
    `examples` add to that.

    Parameters
    ----------
    title, caption : str
        The heading, and a paragraph under it.
    data : table, optional
        The rows that were fitted, for colours and labels.
    color, aggregate, palette, period
        As for `to_matplotlib`. "min", "max" and "median" are single rows' values, so they become
        "mean" unless the column is in `columns`.
    more_colors : columns, or values for each row
        More entries for the colour menu.
    labels : bool or {branch number: text}
        Label the branches. Your own texts replace the automatic ones, at every resolution, and
        an empty one hides them. Automatic labels use only the features and what is named here.
    named_rows : pairs of row positions and a text
        More labels of your own, for branches that only the other resolutions have.
    text, images : optional
        A column or a string for each row, and an image for each row. Labels show a branch's
        keywords and its mean image.
    ids : bool
        Embed the table's index.
    columns : columns of `data`
        Embed these row by row, for search, the preview and the CSV.
    examples : int
        Embed the text and image of this many typical rows of each node.
    layout, positions, selected, min_node_size, min_edge_weight, height
        How the page opens. `selected` are row positions.
    resolutions : graphs of the same rows, or values of `mapper`'s n_cubes
        To put behind a slider.
    quiet : bool
        Do not print what the page holds.
    """
    table = table_of(data, graph.n_rows)
    if (columns := _listed(columns)) and table is None:
        raise ValueError("columns names columns of a table, so pass that table as data=.")
    embedded = list(dict.fromkeys(map(table.name, columns))) if table else []
    if not isinstance(labels, bool | Mapping | None):
        raise ValueError("labels must be True, False or {branch number: text}.")
    if not isinstance(ids, bool | np.bool_):
        raise ValueError("ids must be True or False. To embed a column of ids, name it in columns.")
    texts = read_text(text, table)
    if not (images is None or isinstance(images, Thumbnails)):
        images = Thumbnails(images, table or Table(np.arange(graph.n_rows)))
    if not (isinstance(examples, int | np.integer) and examples >= 0):
        raise ValueError(f"examples must be a number of rows for each node; got {examples!r}.")
    if examples and not (texts or images):
        raise ValueError("examples embeds texts and images, so pass text= or images= too.")

    graphs = _levels(graph, _listed(resolutions), mapper)
    shown = list(graphs.values()).index(graph)
    pools = Pools(list(dict.fromkeys([graph, *graphs.values()])))
    look = {"aggregate": aggregate, "palette": palette, "period": period}
    colours = _colours(graph, table, embedded, pools, color, more_colors, look)

    # Labels may give away a column, so they use none that the author has not named or fitted.
    sources = [*(graph.columns.used if graph.columns else ()), *embedded]
    sources += [colour.column.name for colour in colours if colour.column and colour.is_of_table]
    words = texts if texts and (texts.is_named or texts.name in embedded) else None

    def automatic(each: MapperGraph) -> dict[int, str]:
        return branch_labels(each, table, words, colours[0].column, FEWEST_ROWS_TO_NAME, sources)

    named: list[dict[int, str]] = [{} for _ in graphs]
    if is_labelled := bool(labels) or isinstance(labels, Mapping):
        typed = labels if isinstance(labels, Mapping) else {}
        names = [(Selection.of_rows(x, graph.n_rows, graph.index).rows, y) for x, y in named_rows]
        named = level_labels(list(graphs.values()), graph, automatic, typed, names)
    levels = []
    for version, each in enumerate(graphs.values()):
        pictures = mean_images(each, images, pools) if images and is_labelled else {}
        levels.append(level_data(each, version, colours, pools, named[version], pictures))
    index = graph.index if table is None or table.index is None else table.index
    typical = example_rows(graph, mapper, examples) if examples else []
    inside = rows_in_focus(graph)
    rows = {
        "count": len(inside),
        "positions": pack(inside) if len(inside) < graph.n_rows else None,
        "index": index_data(index, inside) if ids and index is not None else [],
        "columns": columns_data(table, embedded, inside) if table else [],
        "examples": examples_data(typical, inside, texts, images),
    }
    moved = {} if positions is None else payload.moved_payload(graph, positions)
    has_diagram = len(graph.lens.names) == 1
    state = {
        "color": colours[0].label,
        "graph_layout": checked_layout(layout),
        "min_node_size": int(min_node_size),
        "min_edge_weight": float(min_edge_weight),
        "height": height and int(height),
        "resolution": shown,
        "show_labels": True,
        "_menus": {
            "panels": ["selection", "display", "share", *["persistence"] * has_diagram],
            "colours": [colour.label for colour in colours],
            "layouts": list(LAYOUTS),
            "resolutions": list(graphs) if len(graphs) > 1 else None,
        },
        "_basis": _basis(graph, table),
        "_moved": {payload.moved_key(shown, layout): moved} if moved else {},
        "_pick": {},
    }
    bundle = {
        "state": state,
        "levels": levels,
        "rows": rows,
        "selected": _selected(graph, selected, inside),
    }
    contents = f"{_origin(graph, len(inside))} {_contents(bundle, colours)}"
    page = _PAGE.format(
        title=escape(str(title)),
        caption="" if caption is None else escape(str(caption)),
        contents=escape(contents),
        notices=escape(asset("NOTICES.txt")),
        # With no "<" left, no label can end the script that holds it.
        data=json.dumps(bundle, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c"),
        script=asset("page.js"),
    )
    path = Path(path).expanduser()
    write_whole(path, page)
    if not quiet:
        _say(f"Wrote {path} ({len(page) / 1e6:.1f} MB). {contents}")
    return path


def _colours(
    graph: MapperGraph,
    table: Table | None,
    embedded: Sequence[str],
    pools: Pools,
    color: Any,
    more: Any,
    look: Mapping[str, Any],
) -> list[Colour]:
    """The colour menu. `look` is for the first entry."""
    built_in = payload.built_in_colours(graph)

    def key(each: Any) -> Any:
        """The same for each way to name one colour."""
        if table is not None and each in table:
            return "column", table.name(each)
        if isinstance(each, str):
            return built_in[0] if each in ("beta", "β") else each
        return id(each)

    is_one = getattr(more, "shape", None) == (graph.n_rows,)
    offered = [name for name in embedded if table and not is_free_text(table.column(name))]
    asked: dict[Any, Any] = {}
    for each in (color, *([more] if is_one else _listed(more)), *offered):
        asked.setdefault(key(each), key(each) if key(each) in built_in else each)
    colours = [
        read_colour(each, graph, table, embedded, pools, **({} if at else look))
        for at, each in enumerate(asked.values())
    ]
    # The built-in colours go without the table, where a column may have the same name.
    colours += [read_colour(x, graph, None, (), pools) for x in built_in if x not in asked]
    return uniquely_labelled(colours)


def _say(text: str) -> None:
    """Print, also where the terminal has no β or cannot spell a label."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding))


def _basis(graph: MapperGraph, table: Table | None) -> payload.Json | None:
    """The line under the picture. The names of the columns that were left out stay at home."""
    if not (columns := graph.columns):
        return None
    return {
        "features": list(columns.used) if len(columns.used) <= _MOST_FEATURES_LISTED else [],
        "named": table is None or table.has_names,
        "count": columns.n_features,
        "source": columns.source,
        "standardised": columns.standardised,
        "filled": columns.n_filled,
        "leftOut": [],
    }


def _origin(graph: MapperGraph, count: int) -> str:
    rows = f"{count:,} rows" + f" (of {graph.n_rows:,})" * (count < graph.n_rows)
    columns = f" and {replace(graph.columns, left_out={})}" if graph.columns else "."
    return f"The graph was built from {rows}{columns} Its lens is {_quoted(graph.lens.names)}."


def _quoted(texts: Iterable[str]) -> str:
    return ", ".join(f"“{text}”" for text in texts)


def _contents(bundle: Mapping[str, Any], colours: Sequence[Colour]) -> str:
    """What the file holds, for its author and its readers."""
    levels, rows = bundle["levels"], bundle["rows"]
    of_rows = ["its position", "its nodes", *["whether it is selected"] * bool(bundle["selected"])]
    of_rows += [f"its index ({_names(rows['index'])})"] if rows["index"] else []
    of_rows += [f"its {_names(rows['columns'])}"] if rows["columns"] else []
    held = f"{', '.join(of_rows[:-1])} and {of_rows[-1]}"
    sentences = [f"Of each of the {rows['count']:,} rows, the page holds {held}."]
    if count := len(rows["examples"]["rows"]):
        kinds = " and ".join(kind for kind in ("texts", "images") if rows["examples"][kind])
        sentences.append(f"It holds the {kinds} of {count:,} typical rows.")
    pooled = ", ".join(colour.label for colour in colours if colour.source == "pooled")
    sentences.append(
        f"Of each node, it holds a summary of {pooled}. These come from pools of {FEWEST_ROWS} or "
        f"more rows, are rounded, and name no category with under {FEWEST_ROWS_TO_NAME} rows."
    )
    if given := ", ".join(colour.label for colour in colours if colour.source == "given"):
        sentences.append(f"It also holds each node's {given}, exactly as given.")
    labels = [label for level in levels for label in level["labels"]["labels"]]
    if texts := list(dict.fromkeys(label["text"] for label in labels if label["text"])):
        sentences.append(f"Its branch labels are {_quoted(texts)}.")
    if any(label["image"] for label in labels):
        sentences.append(f"It shows the mean image of branches of {FEWEST_IMAGES} rows or more.")
    return " ".join(sentences)


def _names(columns: Sequence[Any]) -> str:
    return ", ".join(column["name"] for column in columns)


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
        is_in_same_focus = np.array_equal(rows_in_focus(each), rows_in_focus(graph))
        if each.n_rows != graph.n_rows or not is_in_same_focus:
            raise ValueError("Every graph in resolutions must be of the same rows as this one.")
        graphs.append(each)

    def counts(each: MapperGraph) -> list[int]:
        return list(np.ravel(each.settings.get("n_cubes", [])))

    levels: dict[str, MapperGraph] = {}
    for each in sorted(dict.fromkeys(graphs), key=counts):
        name = "×".join(map(str, counts(each)))
        levels[f"{name} ({len(levels) + 1})" if name in levels else name] = each
    return levels


def _selected(graph: MapperGraph, selected: Any, inside: Ints) -> payload.Json | None:
    if not isinstance(selected, Selection):
        selected = Selection.of_rows(selected, graph.n_rows, graph.index)
    if not len(rows := np.flatnonzero(np.isin(inside, selected.rows))):
        return None
    is_exact = selected.graph is graph
    return {
        "rows": pack(rows),
        "nodes": list(selected.nodes) if is_exact else None,
        "edges": list(selected.edges) if is_exact else [],
    }
