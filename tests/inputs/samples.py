"""Small data sets, and a way to compare graphs whatever their nodes are called."""

from collections import Counter

import numpy as np

import densitymapper as dm


def ring(n_rows=400, seed=0):
    """An oval, so that its first principal component is well defined."""
    rng = np.random.default_rng(seed)
    angle = rng.uniform(0, 2 * np.pi, n_rows)
    return np.c_[1.5 * np.cos(angle), np.sin(angle)] + rng.normal(0, 0.03, (n_rows, 2))


def fit(X, lens=None, **settings):
    return dm.DensityMapper(**{"n_cubes": 8} | settings).fit(X, lens=lens)


def outline(graph):
    """The nodes and edges of a mapper, a graph or a KeplerMapper graph, as sets of rows."""
    graph = getattr(graph, "graph_", graph)
    if isinstance(graph, dict):
        nodes = {node: frozenset(rows) for node, rows in graph["nodes"].items()}
        edges = [(a, b) for a, others in graph["links"].items() for b in others]
    else:
        nodes = {node: frozenset(graph.rows(node).tolist()) for node in range(graph.n_nodes)}
        edges = graph.edges.tolist()
    return Counter(nodes.values()), Counter(frozenset((nodes[a], nodes[b])) for a, b in edges)
