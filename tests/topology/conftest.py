from itertools import combinations

import gudhi
import numpy as np
import pytest

from densitymapper.arrays import offsets
from densitymapper.data.lens import Lens
from densitymapper.graph import MapperGraph
from densitymapper.unassigned import Unassigned


def _graph_of(nodes, edges, lens, nerve="adjacent", parallel_rows=None):
    lens = np.asarray(lens, float)
    lens = lens[:, None] if lens.ndim == 1 else lens
    edges = np.array(sorted(map(sorted, edges)), int).reshape(-1, 2)
    none, ones = np.empty(0, int), np.ones(len(edges))
    return MapperGraph(
        node_ids=tuple(map(str, range(len(nodes)))),
        node_sets=np.arange(len(nodes)),
        node_starts=offsets(np.array([len(rows) for rows in nodes], int)),
        node_rows=np.array([row for rows in nodes for row in sorted(rows)], int),
        edges=edges,
        edge_weights=ones,
        edge_shared=ones.astype(int),
        edge_jaccard=ones,
        unassigned=Unassigned(none, none),
        lens=Lens(lens, tuple("xyz"[: lens.shape[1]]), ("number",) * lens.shape[1]),
        index=None,
        settings={"nerve": nerve},
        _parallel_rows=parallel_rows,
    )


@pytest.fixture
def graph_of():
    """Builds a graph from each node's rows, the edges and the rows' lens."""
    return _graph_of


@pytest.fixture
def valued():
    """Builds a graph from a value for each node, and the edges."""
    return lambda values, edges: _graph_of([[n] for n in range(len(values))], edges, values)


@pytest.fixture
def random_graph(valued):
    """Has parallel edges and lone nodes, and on odd seeds many ties."""

    def build(seed):
        rng = np.random.default_rng(seed)
        n = rng.integers(2, 40)
        values = rng.integers(0, 5, n) if seed % 2 else rng.normal(size=n)
        edges = rng.integers(0, n, (rng.integers(0, 3 * n), 2))
        return valued(values, edges[edges[:, 0] != edges[:, 1]].tolist())

    return build


@pytest.fixture
def random_nerve():
    """The full nerve of random sets; on odd seeds some edges are missing."""

    def build(seed, columns=1):
        rng = np.random.default_rng(seed)
        n, n_rows = rng.integers(4, 25), rng.integers(5, 40)
        nodes = [{n_rows + node} for node in range(n)]
        for row in range(n_rows):
            for node in rng.choice(n, rng.integers(1, 4 + seed % 3 % 2), replace=False):
                nodes[node].add(row)
        edges = [
            (a, b)
            for a, b in combinations(range(n), 2)
            if nodes[a] & nodes[b] and rng.uniform() > 0.2 * (seed % 2)
        ]
        return _graph_of(nodes, edges, rng.normal(size=(n_rows + n, columns)), "full")

    return build


@pytest.fixture
def complex_of():
    """A graph as GUDHI's complex: parallel edges subdivided, triangles filled by brute force."""

    def build(graph):
        tree, values = gudhi.SimplexTree(), graph.node_lens[:, 0]
        for node, value in enumerate(values):
            tree.insert([node], value)
        for middle, (a, b) in enumerate(graph.edges.tolist(), graph.n_nodes):
            if tree.find([a, b]):
                tree.insert([middle], (values[a] + values[b]) / 2)
                tree.insert([a, middle], np.inf)
                a = middle
            tree.insert([a, b], np.inf)
        rows = [set(graph.rows(node).tolist()) for node in range(graph.n_nodes)]
        for a, b, c in combinations(range(graph.n_nodes), 3):
            if rows[a] & rows[b] & rows[c] and all(map(tree.find, ([a, b], [a, c], [b, c]))):
                tree.insert([a, b, c], np.inf)
        return tree

    return build
