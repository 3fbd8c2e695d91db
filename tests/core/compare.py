"""Graphs as plain data that does not depend on how nodes are numbered."""

import numpy as np


def content(graph, original_row=None):
    names = np.arange(graph.n_rows) if original_row is None else original_row
    nodes = [
        (int(graph.node_sets[node]), tuple(np.unique(names[graph.rows(node)]).tolist()))
        for node in range(graph.n_nodes)
    ]
    return sorted(nodes), sorted(sorted([nodes[a], nodes[b]]) for a, b in graph.edges)
