"""What an exported page embeds about each graph (see js/offline/bundle.ts)."""

from base64 import b64encode
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from ...arrays import Ints
from ...data.column import Column
from ...data.table import Table
from ...graph import MapperGraph
from ...topology.branches import node_branches
from ...unassigned import Reason
from .. import payload
from ..colours import CategoryColouring, Colouring, colour_by, is_per_node, row_values
from ..layout import LAYOUTS
from ..payload import Json
from .privacy import TOO_FEW, PooledColour, Pools, private_graph, private_period


@dataclass(frozen=True)
class Colour:
    """One entry of the page's colour menu.

    It is "pooled", or "given" for each node, or "exact" because the page holds it anyway.
    """

    label: str
    payload: Callable[[MapperGraph], Json]
    source: Literal["pooled", "given", "exact"]
    column: Column | None = None
    is_of_table: bool = False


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
        name, column = table.name(color), table.column(color)
        if name in embedded:  # only the rows outside a focus are left to hide
            options["period"] = private_period(graph, column, **options)
            return Colour(
                name,
                lambda each: _exact(colour_by(each, name, table, **options)),
                "exact",
                column,
                True,
            )
    elif isinstance(color, str) and color == "size":
        return Colour(color, lambda each: _exact(colour_by(each, color, **options)), "exact")
    elif isinstance(color, str):
        row_values(graph, color, table)  # refuses an unknown name
        if options["aggregate"] in ("auto", "shares"):
            options["aggregate"] = "mean" if options.get("period") is None else "cyclic"

        def built_in(each: MapperGraph) -> Json:
            return _pooled(PooledColour(row_values(each, color), each, pools, **options), each)

        return Colour("β" if color == "beta" else color, built_in, "pooled")
    elif is_per_node(graph, color):
        # These are the author's own summaries, and mean nothing for the other graphs' nodes.
        given = colour_by(graph, color, **options)

        def of_nodes(each: MapperGraph) -> Json:
            if each is graph:
                return _exact(given)
            return _exact(colour_by(each, "size")) | {
                "note": f"no {given.title} at this resolution"
            }

        return Colour(given.title, of_nodes, "given")
    column = row_values(graph, color, table)
    pooled = PooledColour(column, graph, pools, **options)
    is_of_table = table is not None and color in table
    return Colour(column.name, lambda each: _pooled(pooled, each), "pooled", column, is_of_table)


def _exact(colouring: Colouring) -> Json:
    """Without the categories that no node has, which may be those of rows outside a focus."""
    if isinstance(colouring, CategoryColouring):
        held = np.flatnonzero(colouring.shares.any(axis=0))
        colouring = replace(
            colouring,
            labels=tuple(colouring.labels[at] for at in held),
            colours=tuple(colouring.colours[at] for at in held),
            shares=colouring.shares[:, held],
        )
    return payload.colouring_payload(colouring)


def _pooled(colour: PooledColour, graph: MapperGraph) -> Json:
    data = payload.colouring_payload(colour.on(graph))
    # For numbers, these counts would tell which rows have a gap.
    if data["kind"] == "category":
        return data | {"counted": colour.counted(graph).tolist()}
    return data | {"note": "rounded", "grey": data["grey"] and f"{data['grey']}, or {TOO_FEW}"}


def uniquely_labelled(colours: Sequence[Colour]) -> list[Colour]:
    labelled: dict[str, Colour] = {}
    for colour in colours:
        label, count = colour.label, 1
        while label in labelled:
            label = f"{colour.label} ({(count := count + 1)})"
        labelled[label] = replace(colour, label=label)
    return list(labelled.values())


def rows_in_focus(graph: MapperGraph) -> Ints:
    """The only rows that a page knows of. It numbers them from 0."""
    return np.delete(np.arange(graph.n_rows), graph.unassigned.rows_with(Reason.OUT_OF_FOCUS))


def pack(rows: Ints) -> str:
    return b64encode(rows.astype("<u4").tobytes()).decode()


def level_data(
    graph: MapperGraph,
    version: int,
    colours: Sequence[Colour],
    pools: Pools,
    labels: Mapping[int, str],
    images: Mapping[int, str],
) -> Json:
    private, inside = private_graph(graph, pools), rows_in_focus(graph)
    _, pair, repeats = np.unique(graph.edges, axis=0, return_inverse=True, return_counts=True)
    parallel = np.flatnonzero(repeats[pair] > 1).tolist()
    scene = payload.graph_payload(private, version)
    # Labels go by the real graph's branches, which the pooled lens might number otherwise.
    scene["nodes"]["branches"] = node_branches(graph).tolist()
    return {
        "graph": scene | {"rows": len(inside), "whyUnassigned": _why_unassigned(graph, inside)},
        "layouts": {name: payload.layout_payload(private, name) for name in LAYOUTS},
        "colourings": [colour.payload(graph) for colour in colours],
        "labels": payload.labels_payload(graph, version, labels, images),
        "diagram": payload.diagram_payload(private, version),
        "nodeRows": pack(inside.searchsorted(graph.node_rows)),
        "edgeRows": {edge: pack(inside.searchsorted(graph.edge_rows(edge))) for edge in parallel},
    }


def _why_unassigned(graph: MapperGraph, inside: Ints) -> str:
    """The reasons without their remedies, since a reader cannot refit."""
    reasons = graph.unassigned.reasons[np.isin(graph.unassigned.rows, inside)]
    return " ".join(
        f"{count:,} {'row is' if count == 1 else 'rows are'} {reason}."
        for reason, count in Counter(reasons).items()
    )
