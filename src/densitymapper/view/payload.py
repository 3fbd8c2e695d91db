"""What the viewer is told about a graph, in the notebook and in a page alike (see js/state.ts).

Everything here grows with the graph and not with its rows.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ..explain.labels import place_labels
from ..graph import MapperGraph
from ..topology.branches import node_branches
from ..unassigned import Reason
from . import colours
from .layout import LAYOUTS

Json = dict[str, Any]

_MOST_FEATURES = 300
_LONGEST_LABEL = 24


def graph_payload(graph: MapperGraph, version: int, peers: Sequence[MapperGraph] = ()) -> Json:
    """`version` tells it from a viewer's other graphs. It shares its legends with `peers`."""
    weights = graph.edge_weights
    together = [graph, *peers]
    low, high = colours.value_range(np.concatenate([each.edge_weights for each in together]))
    largest = max(each.node_sizes.max(initial=1) for each in together)
    title = colours.edge_title(graph)
    return _outline(graph, version) | {
        "nodes": {
            "ids": list(graph.node_ids),
            "sizes": graph.node_sizes.tolist(),
            "radii": colours.node_radii(graph.node_sizes, largest).round(1).tolist(),
            "lens": graph.node_lens.T.tolist(),
            "branches": node_branches(graph).tolist(),
        },
        "edges": {
            "source": graph.edges[:, 0].tolist(),
            "target": graph.edges[:, 1].tolist(),
            "weights": weights.astype(float).round(2).tolist(),
            "shared": graph.edge_shared.tolist(),
            "jaccard": graph.edge_jaccard.round(4).tolist(),
            "widths": colours.edge_widths(weights, high).astype(float).round(1).tolist(),
            "colours": colours.scale_colours(weights, colours.EDGE_SCALE, (low, high)),
            "ramp": ramp(title, "number", round(low, 2), round(high, 2), colours.EDGE_SCALE),
        },
        "contacts": graph.contacts.tolist(),
    }


def undrawn_payload(graph: MapperGraph, version: int) -> Json:
    """A scene with the counts of a graph that is too large to draw, and none of its nodes."""
    edges = ("source", "target", "weights", "shared", "jaccard", "widths", "colours")
    blank = ramp("", "number", 0, 0, ())
    return _outline(graph, version) | {
        "nodes": {name: [] for name in ("ids", "sizes", "radii", "lens", "branches")},
        "edges": {name: [] for name in edges} | {"ramp": blank},
        "contacts": [],
        "layout": {"name": "", "x": [], "y": []},
        "colouring": blank | {"values": [], "colours": []},
    }


def _outline(graph: MapperGraph, version: int) -> Json:
    components, loops = graph.betti
    most_edges = np.bincount(graph.edges.ravel()).max(initial=0)
    return {
        "version": version,
        "axes": axes_payload(graph),
        "size": {"nodes": graph.n_nodes, "edges": graph.n_edges},
        "rows": graph.n_rows,
        "components": int(components),
        "loops": int(loops),
        "isPath": bool(components == 1 and graph.n_edges < graph.n_nodes and most_edges <= 2),
        "unassigned": len(graph.unassigned) - graph.unassigned.count(Reason.OUT_OF_FOCUS),
        "whyUnassigned": graph.unassigned.explain(),
        "nCubes": np.ravel(graph.settings.get("n_cubes", [])).tolist(),
        "overlap": np.ravel(graph.settings.get("perc_overlap", [])).tolist(),
    }


def axes_payload(graph: MapperGraph) -> list[Json]:
    lens = graph.lens
    return [{"name": n, "kind": kind} for n, kind in zip(lens.names, lens.kinds, strict=True)]


def ramp(title: str, kind: str, low: float, high: float, stops: tuple[str, ...]) -> Json:
    return {"title": title, "kind": kind, "low": low, "high": high, "stops": list(stops)}


def layout_payload(graph: MapperGraph, name: str) -> Json:
    x, y = LAYOUTS[name](graph).T
    return {"name": name, "x": x.tolist(), "y": y.tolist()}


def colouring_payload(
    colouring: colours.Colouring, peers: Sequence[colours.Colouring] = ()
) -> Json:
    if isinstance(colouring, colours.CategoryColouring):
        return {
            "kind": "category",
            "title": colouring.title,
            "labels": list(colouring.labels),
            "short": colours.short_labels(colouring.labels, _LONGEST_LABEL),
            "colours": list(colouring.colours),
            "shares": colouring.shares.round(4).tolist(),
        }
    values = colouring.values
    others = [each.values for each in peers if isinstance(each, colours.NumberColouring)]
    low, high = colouring.low, colouring.high
    if others and not colouring.cyclic:
        low, high = colours.value_range(np.concatenate([values, *others]))
    return {
        **ramp(colouring.title, colouring.kind, low, high, colouring.stops),
        "grey": colouring.grey,
        "values": [value if np.isfinite(value) else None for value in values.tolist()],
        "colours": colouring.colours_within(low, high),
    }


def labels_payload(
    graph: MapperGraph, version: int, labels: Mapping[int, str], images: Mapping[int, str] = {}
) -> Json:
    """In the order to draw them. `images` are data URLs, and both are keyed by branch."""
    # A branch with a picture and no words needs a place too.
    placed = place_labels(graph, {**dict.fromkeys(images, " "), **labels})
    return {
        "version": version,
        "labels": [
            {"branch": branch, "node": node, "text": text.strip(), "image": images.get(branch)}
            for branch, node, text, _ in placed
        ],
    }


def diagram_payload(graph: MapperGraph, version: int) -> Json | None:
    """The longest features of the persistence diagram, if the lens has one."""
    if len(graph.lens.names) > 1:
        return None
    features = sorted(graph.persistence(), key=lambda feature: feature.length)
    return {
        "version": version,
        "features": [
            feature._asdict() | {"nodes": sorted(set(map(graph.node_index, feature.nodes)))}
            for feature in features[-_MOST_FEATURES:]
        ],
        "total": len(features),
        "palette": list(colours.CATEGORY_COLOURS[:4]),
    }


def built_in_colours(graph: MapperGraph | None) -> list[str]:
    """The colours that need no table. A graph that is still being fitted will have β."""
    has_beta = graph is None or graph.beta is not None
    return [*["β"] * has_beta, "lens", "size"]


def moved_key(version: int, layout: str) -> str:
    return f"{version}:{layout}"


def moved_payload(graph: MapperGraph, positions: Any) -> dict[str, list[float]]:
    """Positions, as nodes × 2 or a mapping from some node ids to (x, y), by node number."""
    if not isinstance(positions, Mapping):
        if np.shape(positions) != (graph.n_nodes, 2):
            raise ValueError(
                f"positions must map node ids to (x, y), or have shape ({graph.n_nodes}, 2)."
            )
        positions = dict(enumerate(np.asarray(positions)))
    places = {node: np.asarray(place, float) for node, place in positions.items()}
    for node, place in places.items():
        if place.shape != (2,) or not np.isfinite(place).all():
            raise ValueError(f"The position of {node!r} must be two finite numbers; got {place}.")
    return {str(graph.node_index(node)): place.tolist() for node, place in places.items()}
