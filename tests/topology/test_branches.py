from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from densitymapper.topology.branches import branches, node_branches
from densitymapper.topology.tables import node_table, row_table


def nodes_of(graph):
    return sorted(branch.nodes.tolist() for branch in branches(graph))


def test_a_fork_goes_with_its_trunk(valued):
    graph = valued([3, 2, 3, 1, 0, 4], [(4, 3), (3, 1), (1, 0), (1, 2), (2, 5)])
    assert nodes_of(graph) == [[0], [2, 5], [4, 3, 1]]
    assert node_branches(graph).tolist() == [2, 0, 1, 0, 0, 1]


def test_a_ring_is_one_branch_and_so_is_a_lone_node(valued):
    graph = valued([0, 1, 1, 2, 5], [(0, 1), (0, 2), (1, 3), (2, 3)])
    assert nodes_of(graph) == [[0, 1, 3, 2], [4]]
    assert [branch.component for branch in branches(graph)] == [0, 1]


def test_a_filled_triangle_is_no_fork(graph_of):
    nodes = [range(start, start + 3) for start in range(5)]
    edges = [(a, b) for a in range(5) for b in (a + 1, a + 2) if b < 5]
    graph = graph_of(nodes, edges, range(7), "full")
    graph = replace(graph, edge_shared=3 - np.diff(graph.edges).ravel())
    assert nodes_of(graph) == [[0, 1, 2, 3, 4]]


@pytest.mark.parametrize("seed", range(30))
def test_branches_are_the_stretches_between_forks(random_graph, seed):
    graph = random_graph(seed)
    network = nx.MultiGraph(graph.edges.tolist())
    network.add_nodes_from(range(graph.n_nodes))
    found, numbers = branches(graph), node_branches(graph)
    assert sorted(np.concatenate([b.nodes for b in found])) == list(range(graph.n_nodes))
    for branch in found:
        assert nx.is_path(network, branch.nodes.tolist())
        assert all(network.degree[node] == 2 for node in branch.nodes[1:-1])
        np.testing.assert_array_equal(branch.rows, graph.rows(branch.nodes))
    plain = network.subgraph(node for node, degree in network.degree if degree <= 2)
    assert all(len(set(numbers[list(part)])) == 1 for part in nx.connected_components(plain))


def test_the_tables_join_to_the_data(graph_of):
    nodes = [[0, 1, 2], [1, 2, 3], [4]]
    graph = graph_of(nodes, [], [0, 1, 2, 3, 9, 9])
    graph = replace(graph, index=pd.Index(list("aabcde"), name="key"))
    rows = row_table(graph)
    assert rows.index.equals(graph.index)
    assert rows["nodes"].tolist() == [[0], [0, 1], [0, 1], [1], [2], []]
    assert rows["branch"].tolist() == rows["component"].tolist() == [0, 0, 1, 1, 2, pd.NA]
    assert node_table(graph)[["size", "mean x"]].to_numpy().tolist() == [[3, 1], [3, 2], [1, 9]]


def test_an_empty_graph_has_empty_tables(graph_of):
    graph = graph_of([], [], [1, 2])
    assert branches(graph) == []
    assert node_table(graph).empty
    assert row_table(graph)["branch"].isna().tolist() == [True, True]
