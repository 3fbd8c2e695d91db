from collections import Counter

import networkx as nx
import numpy as np
import pytest
from numpy.testing import assert_allclose

from densitymapper.topology.bottleneck import bottleneck


def long_ones(points):
    points = np.reshape(points, (-1, 2)).round(7)
    return np.reshape(sorted(points[points[:, 0] != points[:, 1]].tolist()), (-1, 2))


def assert_agrees(diagram, tree):
    tree.extend_filtration()
    ordinary, relative, plus, minus = tree.extended_persistence(homology_coeff_field=2)
    expected = {
        "Ord0": [pair for dimension, pair in ordinary if dimension == 0],
        "Rel1": [pair for dimension, pair in relative if dimension == 1],
        "Ext0": [pair for dimension, pair in plus + minus if dimension == 0],
        "Ext1": [pair for dimension, pair in plus + minus if dimension == 1],
    }
    for kind, points in expected.items():
        assert_allclose(long_ones(diagram[kind]), long_ones(points), atol=1e-6, err_msg=kind)


@pytest.mark.parametrize("seed", range(60))
def test_random_graphs_agree_with_gudhi(random_graph, complex_of, seed):
    graph = random_graph(seed)
    diagram = graph.persistence()
    assert_agrees(diagram, complex_of(graph))
    assert (len(diagram["Ext0"]), len(diagram["Ext1"])) == graph.betti


@pytest.mark.parametrize("seed", range(60))
def test_full_nerves_agree_with_gudhi(random_nerve, complex_of, seed):
    graph = random_nerve(seed)
    diagram = graph.persistence()
    assert_agrees(diagram, complex_of(graph))
    assert sum(feature.kind == "Ext1" for feature in diagram) == graph.betti[1]


@pytest.mark.parametrize("seed", range(30))
def test_each_feature_names_its_nodes(random_graph, seed):
    graph = random_graph(seed)
    values, edges = graph.node_lens[:, 0], Counter(map(frozenset, graph.edges.tolist()))
    whole = nx.Graph(graph.edges.tolist())
    whole.add_nodes_from(range(graph.n_nodes))
    for kind, birth, death, ids in graph.persistence():
        nodes = [int(node) for node in ids]
        assert len(set(nodes)) == len(nodes)
        assert sorted([birth, death]) == [values[nodes].min(), values[nodes].max()]
        assert nx.is_connected(whole.subgraph(nodes))
        if kind == "Ext0":
            assert set(nodes) == nx.node_connected_component(whole, nodes[0])
        if kind == "Ext1":
            steps = zip(nodes, np.roll(nodes, 1).tolist(), strict=True)
            assert Counter(map(frozenset, steps)) <= edges


def test_the_four_kinds_and_their_bars(valued):
    edges = [(0, 1), (1, 2), (1, 3), (2, 4), (3, 4), (4, 5), (6, 2), (7, 3)]
    graph = valued([0, 1, 2, 3, 4, 6, 0.5, 5, 9], edges)
    bars = [(bar.kind, str(bar), "".join(sorted(bar.nodes))) for bar in graph.zigzag()]
    assert bars == [
        ("Ord0", "[0.5, 2)", "26"),
        ("Rel1", "(3, 5]", "37"),
        ("Ext0", "[0, 6]", "01234567"),
        ("Ext0", "[9, 9]", "8"),
        ("Ext1", "(1, 4)", "1234"),
    ]


@pytest.mark.parametrize("seed", range(0, 20, 2))
def test_the_bars_at_a_level_count_the_edges_that_cross_it(random_graph, seed):
    graph = random_graph(seed)
    low, high = np.sort(graph.node_lens[graph.edges, 0]).T
    for level in np.linspace(-2, 2, 9):
        crossing = np.sum((low < level) & (level < high))
        assert sum(bar.low < level < bar.high for bar in graph.zigzag()) == crossing


def test_an_empty_graph_has_an_empty_diagram(graph_of):
    diagram = graph_of([], [], [0.0]).persistence()
    assert list(diagram) == list(diagram.zigzag()) == []
    assert diagram["Ext1"].shape == (0, 2)


@pytest.mark.parametrize(
    "call",
    [
        lambda graph: graph.persistence(),
        lambda graph: graph.zigzag(),
        lambda graph: graph.resolution,
        lambda graph: bottleneck(graph, graph),
    ],
)
def test_several_lens_columns_are_refused(random_nerve, call):
    with pytest.raises(ValueError, match=r"one-column lens.*2 columns \(x, y\).*graph.betti"):
        call(random_nerve(0, columns=2))
