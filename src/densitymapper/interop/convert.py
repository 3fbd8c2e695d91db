"""A graph in the forms of KeplerMapper, NetworkX and ipycytoscape."""

import json
from collections import defaultdict
from typing import Any

import numpy as np

from ..arrays import Ints
from ..graph import MapperGraph
from ..topology.betti import components
from ..view.colours import EDGE_SCALE, colour_by, edge_widths, node_radii, scale_colours
from ..view.layout import force_layout
from .dictionary import DEFAULT_CLUSTERER, links_and_simplices

# ipycytoscape makes a widget of each node and edge. Near 2,000, Jupyter's message limit drops some.
MOST_IPYCYTOSCAPE_ELEMENTS = 1200
_EDGE_PIXELS = 45
_STYLE = [
    {
        "selector": "node",
        "style": {
            "background-color": "data(colour)",
            "width": "data(diameter)",
            "height": "data(diameter)",
        },
    },
    {
        "selector": "edge",
        "style": {"line-color": "data(colour)", "width": "data(width)", "curve-style": "bezier"},
    },
]


def to_kmapper(graph: MapperGraph) -> dict[str, Any]:
    """Parallel edges become one link, since KeplerMapper has no others."""
    ids, settings = graph.node_ids, graph.settings
    links, simplices = links_and_simplices(ids, np.unique(graph.edges, axis=0))
    return {
        "nodes": {node: graph.rows(number).tolist() for number, node in enumerate(ids)},
        "links": links,
        "simplices": simplices,
        "meta_data": {
            # KeplerMapper's page does not escape this entry, so it never holds a column's name.
            "projection": "custom",
            "n_cubes": settings.get("n_cubes"),
            "perc_overlap": settings.get("perc_overlap"),
            "clusterer": _clusterer_name(graph),
            "scaler": "None",
            "nerve_min_intersection": settings.get("min_intersection", 1),
        },
        "meta_nodes": defaultdict(list),
    }


def _clusterer_name(graph: MapperGraph) -> str:
    clusterer = graph.settings.get("clusterer", "unknown")
    return DEFAULT_CLUSTERER if clusterer is None else str(clusterer)


def to_networkx(graph: MapperGraph, flat: bool = False) -> Any:
    """Nodes have membership (their rows), size, cube, component, lens, x, y and, if known, beta.

    Edges have weight (the kernel weight), shared and jaccard. The graph has its settings, and its
    contacts as pairs of nodes. `flat` is as for `MapperGraph.to_networkx`.
    """
    import networkx as nx

    written = _flattened if flat else dict
    is_multi = graph.settings["nerve"] == "multi"
    network = nx.MultiGraph() if is_multi else nx.Graph()
    about = json.loads(json.dumps(dict(graph.settings), default=_plain))
    about["lens"] = list(graph.lens.names)
    about["contacts"] = [[graph.node_ids[end] for end in pair] for pair in graph.contacts]
    network.graph.update(written(about))
    places = (_EDGE_PIXELS * force_layout(graph) * [1, -1]).tolist()  # Gephi's y runs up
    for number, (facts, (x, y)) in enumerate(zip(_node_facts(graph), places, strict=True)):
        facts |= {"membership": graph.rows(number).tolist(), "x": x, "y": y}
        if flat:  # Gephi would draw a node of 5,000 rows that many units wide
            facts["n_rows"] = facts.pop("size")
        network.add_node(graph.node_ids[number], **written(facts))
    edges: list[Any] = _edge_facts(graph) if is_multi else _merged_edge_facts(graph)
    if is_multi and flat:  # keys become GraphML's ids, and Gephi drops an id that it has seen
        edges = [(a, b, key, facts) for key, (a, b, facts) in enumerate(edges)]
    network.add_edges_from(edges)
    return network


def _flattened(facts: dict[str, Any]) -> dict[str, Any]:
    return {
        name: value if type(value) in (int, float, str) else json.dumps(value)
        for name, value in facts.items()
        if value is not None
    }


def _plain(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray | np.number) else str(value)


def to_ipycytoscape(graph: MapperGraph) -> Any:
    """Coloured and sized as in the explorer, in the force layout. A click shows a node's size."""
    if graph.n_nodes + graph.n_edges > MOST_IPYCYTOSCAPE_ELEMENTS:
        raise ValueError(
            f"ipycytoscape cannot draw {graph.n_nodes:,} nodes and {graph.n_edges:,} edges: its "
            f"limit is about {MOST_IPYCYTOSCAPE_ELEMENTS:,} of them together. Use MapperWidget or "
            "to_html, which draw far more, or lower n_cubes."
        )
    import ipycytoscape as cy

    looks = zip(colour_by(graph).colours, (2 * node_radii(graph.node_sizes)).tolist(), strict=True)
    places = (_EDGE_PIXELS * force_layout(graph)).tolist()
    nodes = [
        cy.Node(
            data=facts
            | {"id": node, "colour": colour, "diameter": diameter}
            | {"tooltip": f"{facts['size']:,} rows"},
            position={"x": x, "y": y},
        )
        for node, facts, (colour, diameter), (x, y) in zip(
            graph.node_ids, _node_facts(graph), looks, places, strict=True
        )
    ]
    weights = graph.edge_weights
    looks = zip(scale_colours(weights, EDGE_SCALE), edge_widths(weights).tolist(), strict=True)
    edges = [
        cy.Edge(data=facts | {"source": source, "target": target, "colour": colour, "width": width})
        for (source, target, facts), (colour, width) in zip(_edge_facts(graph), looks, strict=True)
    ]
    elements = cy.Graph()
    elements.add_nodes(nodes)
    elements.add_edges(edges, multiple_edges=len(np.unique(graph.edges, axis=0)) < graph.n_edges)
    return cy.CytoscapeWidget(elements, cytoscape_layout={"name": "preset"}, cytoscape_style=_STYLE)


def _node_facts(graph: MapperGraph) -> list[dict[str, Any]]:
    means = {"lens": graph.node_lens}
    if graph.beta is not None:
        means["beta"] = graph.node_means(graph.beta)
    return _records(
        size=graph.node_sizes,
        cube=graph.node_sets,
        component=components(graph),
        **{name: mean[:, 0] if mean.shape[1] == 1 else mean for name, mean in means.items()},
    )


def _edge_facts(graph: MapperGraph) -> list[tuple[str, str, dict[str, Any]]]:
    facts = _records(
        weight=graph.edge_weights, shared=graph.edge_shared, jaccard=graph.edge_jaccard
    )
    return _between(graph, graph.edges, facts)


def _merged_edge_facts(graph: MapperGraph) -> list[tuple[str, str, dict[str, Any]]]:
    """One edge for each pair of nodes, with the count of parallel edges that it stands for."""
    ends, pair, count = np.unique(graph.edges, axis=0, return_inverse=True, return_counts=True)
    weight, shared = (np.bincount(pair.ravel(), x) for x in (graph.edge_weights, graph.edge_shared))
    jaccard = shared / (graph.node_sizes[ends].sum(axis=1) - shared)
    facts = _records(weight=weight, shared=shared.astype(int), jaccard=jaccard, count=count)
    return _between(graph, ends, facts)


def _between(graph: MapperGraph, ends: Ints, facts: list[Any]) -> list[tuple[str, str, Any]]:
    ids = graph.node_ids
    return [(ids[a], ids[b], each) for (a, b), each in zip(ends.tolist(), facts, strict=True)]


def _records(**columns: Any) -> list[dict[str, Any]]:
    rows = zip(*(column.tolist() for column in columns.values()), strict=True)
    return [dict(zip(columns, row, strict=True)) for row in rows]
