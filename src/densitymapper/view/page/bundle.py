"""What an exported page embeds about each graph (see js/offline/bundle.ts)."""

from base64 import b64encode
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...arrays import Ints
from ...data.column import Column
from ...data.table import Table
from ...graph import MapperGraph
from ...unassigned import Reason
from .. import payload
from ..colours import Colouring, colour_by, is_per_node, row_values
from ..layout import LAYOUTS
from ..payload import Json
from ..thumbnails import Thumbnails
from .privacy import FEWEST_ROWS, PooledColour, Pools, private_graph

# The mean of fewer images than this may still be recognised as one of them.
FEWEST_IMAGES = 20
_MOST_THUMBNAILS = 40


@dataclass(frozen=True)
class Colour:
    """One entry of the page's colour menu."""

    label: str
    on: Callable[[MapperGraph], Colouring]
    column: Column | None = None
    is_pooled: bool = False

    def payload(self, graph: MapperGraph) -> Json:
        data = payload.colouring_payload(self.on(graph))
        if not self.is_pooled:
            return data
        grey = data.get("grey") and f"{data['grey']}, or under {FEWEST_ROWS} rows"
        return data | {"note": "rounded", "grey": grey}


def read_colour(
    color: Any,
    graph: MapperGraph,
    table: Table | None,
    embedded: Sequence[str],
    pools: Pools,
    **options: Any,
) -> Colour:
    """`graph` is the one that the page opens with. `options` are those of `colour_by`."""
    options = {"aggregate": "auto"} | options
    if table is not None and color in table:
        name = table.name(color)
        if name in embedded:  # there is nothing left to hide
            return Colour(
                name, lambda each: colour_by(each, name, table, **options), table.column(name)
            )
    elif isinstance(color, str) and color == "size":
        return Colour(color, lambda each: colour_by(each, color, **options))
    elif isinstance(color, str):
        row_values(graph, color, table)  # refuses an unknown name
        if options["aggregate"] in ("auto", "shares"):
            options["aggregate"] = "mean" if options.get("period") is None else "cyclic"

        def built_in(each: MapperGraph) -> Colouring:
            return PooledColour(row_values(each, color), each, pools, **options).on(each)

        return Colour("β" if color == "beta" else color, built_in, is_pooled=True)
    elif is_per_node(graph, color):
        # These are the author's own summaries, and mean nothing for the other graphs' nodes.
        given = colour_by(graph, color, **options)
        return Colour(given.title, lambda each: given if each is graph else colour_by(each, "size"))
    column = row_values(graph, color, table)
    return Colour(column.name, PooledColour(column, graph, pools, **options).on, column, True)


def uniquely_labelled(colours: Sequence[Colour]) -> list[Colour]:
    labelled: dict[str, Colour] = {}
    for colour in colours:
        label, count = colour.label, 1
        while label in labelled:
            label = f"{colour.label} ({(count := count + 1)})"
        labelled[label] = replace(colour, label=label)
    return list(labelled.values())


def pack(rows: Ints) -> str:
    return b64encode(rows.astype("<u4").tobytes()).decode()


def mean_images(graph: MapperGraph, images: Thumbnails) -> dict[int, str]:
    large = [
        each for each in graph.branches()[:_MOST_THUMBNAILS] if len(each.rows) >= FEWEST_IMAGES
    ]
    return {branch.number: images.mean(branch.rows) for branch in large}


def level_data(
    graph: MapperGraph,
    version: int,
    colours: Sequence[Colour],
    pools: Pools,
    labels: Mapping[int, str],
    images: Mapping[int, str],
) -> Json:
    private = private_graph(graph, pools)
    _, pair, repeats = np.unique(graph.edges, axis=0, return_inverse=True, return_counts=True)
    parallel = np.flatnonzero(repeats[pair] > 1).tolist()
    return {
        "graph": payload.graph_payload(private, version),
        "layouts": {name: payload.layout_payload(private, name) for name in LAYOUTS},
        "colourings": [colour.payload(graph) for colour in colours],
        "labels": payload.labels_payload(graph, version, labels, images),
        "diagram": payload.diagram_payload(private, version),
        "nodeRows": pack(graph.node_rows),
        "edgeRows": {edge: pack(graph.edge_rows(edge)) for edge in parallel},
        "outOfFocus": pack(graph.unassigned.rows_with(Reason.OUT_OF_FOCUS)),
    }
