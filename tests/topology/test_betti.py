from itertools import combinations

import networkx as nx
import numpy as np
import pytest

from densitymapper.topology.betti import components


@pytest.mark.parametrize("seed", range(20))
def test_a_bare_graph_agrees_with_networkx(random_graph, seed):
    graph = random_graph(seed)
    other = nx.MultiGraph(graph.edges.tolist())
    other.add_nodes_from(range(graph.n_nodes))
    parts = list(nx.connected_components(other))
    simple = nx.Graph(other)
    loops = len(nx.cycle_basis(simple)) + graph.n_edges - simple.number_of_edges()
    assert graph.betti == (len(parts), loops)
    assert all(len(set(components(graph)[list(part)])) == 1 for part in parts)


@pytest.mark.parametrize("seed", range(60))
def test_filled_triangles_agree_with_gudhi(random_nerve, complex_of, seed):
    graph = random_nerve(seed, columns=2)
    tree = complex_of(graph)
    tree.reset_filtration(0)
    tree.compute_persistence(homology_coeff_field=2, persistence_dim_max=True)
    assert graph.betti == tuple([*tree.betti_numbers(), 0][:2])


def test_a_triangle_is_filled_only_if_its_nodes_share_a_row(graph_of):
    edges, lens = [(0, 1), (0, 2), (1, 2)], np.zeros(200)
    pairwise = [set(range(130)), set(range(100, 200)), {0, 199}]
    assert graph_of(pairwise, edges, lens, "full").betti == (1, 1)
    for row in (100, 127, 128):
        assert graph_of([*pairwise[:2], {0, row}], edges, lens, "full").betti == (1, 0)


def test_the_projective_plane_has_a_loop_modulo_two(graph_of):
    faces = ["012", "023", "034", "045", "051", "124", "235", "341", "452", "513"]
    nodes = [{row for row, face in enumerate(faces) if str(node) in face} for node in range(6)]
    assert graph_of(nodes, combinations(range(6), 2), np.zeros(10), "full").betti == (1, 1)


@pytest.mark.parametrize(("third", "loops"), [({0}, 1), ({1}, 1), ({0, 1}, 0)])
def test_a_parallel_edge_bounds_the_triangles_of_its_own_rows(graph_of, third, loops):
    edges = [(0, 1), (0, 1), (0, 2), (1, 2)]
    parts = {0: np.array([0]), 1: np.array([1])}
    graph = graph_of([{0, 1}, {0, 1}, third], edges, np.zeros((2, 2)), "multi", parts)
    assert graph.betti == (1, loops)


@pytest.mark.parametrize("nerve", ["adjacent", "full"])
def test_an_empty_graph_has_nothing(graph_of, nerve):
    assert graph_of([], [], [0.0], nerve).betti == (0, 0)
