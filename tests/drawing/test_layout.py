from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from scipy.spatial import procrustes
from scipy.spatial.distance import pdist

import densitymapper as dm
from densitymapper.topology.betti import components
from densitymapper.view.layout import force_layout, lens_layout

LAYOUTS = pytest.mark.parametrize("layout", [lens_layout, force_layout])


def crossings(points, edges):
    def side(a, b, c):
        (x1, y1), (x2, y2) = points[b] - points[a], points[c] - points[a]
        return x1 * y2 - x2 * y1

    return sum(
        side(a, b, c) * side(a, b, d) < 0 and side(c, d, a) * side(c, d, b) < 0
        for (a, b), (c, d) in combinations(edges, 2)
    )


def random_tree(seed, size=60):
    """It only branches to the right, so it can be drawn with no crossing."""
    rng = np.random.default_rng(seed)
    cubes, edges = [0], []
    for node in range(1, size):
        parent = rng.integers(max(0, node - 8), node)
        cubes.append(cubes[parent] + 1)
        edges.append((parent, node))
    shuffle = rng.permutation(size)
    return np.array(cubes)[np.argsort(shuffle)], shuffle[np.array(edges)]


@LAYOUTS
def test_a_chain_is_straight_and_runs_with_the_lens(layout, build_graph):
    points = layout(build_graph(range(30), [(i, i + 1) for i in range(29)]))
    assert (np.diff(points[:, 0]) > 0).all()
    assert np.ptp(points[:, 1]) < 0.5


@pytest.mark.parametrize("seed", range(5))
def test_a_tree_has_no_crossings(build_graph, seed):
    graph = build_graph(*random_tree(seed))
    points = lens_layout(graph)
    assert crossings(points, graph.edges) == 0
    np.testing.assert_array_equal(points[:, 0], graph.node_lens[:, 0])


@pytest.mark.parametrize("nerve", ["adjacent", "multi", "full"])
@pytest.mark.parametrize("n_cubes", [10, 17, 40])
def test_a_circle_is_round_and_the_right_way_up(fit_circle, circle, n_cubes, nerve):
    graph = fit_circle(n_cubes, nerve=nerve)
    for layout in (lens_layout, force_layout):
        x, y = layout(graph).T
        true_x, true_y = graph.node_means(circle).T
        assert np.corrcoef(x, true_x)[0, 1] > 0.95
        assert np.corrcoef(y, true_y)[0, 1] < -0.95


def test_components_have_their_own_bands_in_a_steady_order():
    rings = dm.datasets.rings()
    mapper = dm.DensityMapper().fit(rings.X, lens=rings.lens)
    for n_cubes in (15, 30, 60):
        graph = mapper.update(n_cubes=n_cubes).graph_
        y, labels = lens_layout(graph)[:, 1], components(graph)
        radius = graph.node_means(np.hypot(*rings.X.T))
        dense, sparse = (np.bincount(labels[side]).argmax() for side in (radius < 1, radius > 1))
        assert y[labels == dense].max() + 1 <= y[labels == sparse].min()


def test_nodes_never_overlap_in_a_tangle(build_graph):
    rng = np.random.default_rng(0)
    edges = [(node, node // 12 * 12 + 12 + rng.integers(12)) for node in [*range(108)] * 2]
    graph = build_graph(np.arange(120) // 12, set(edges))
    x, y = lens_layout(graph).T
    assert pdist(np.c_[x / (0.02 * np.ptp(x)), y]).min() > 0.999
    assert pdist(force_layout(graph)).min() > 0.4


def test_edges_that_skip_a_set_are_untangled_too(build_graph):
    cubes, edges = random_tree(0)
    network = nx.DiGraph(edges.tolist())
    for node in [
        node for node in network if network.in_degree[node] == 1 == network.out_degree[node]
    ]:
        network.add_edge(*network.predecessors(node), *network.successors(node))
        network.remove_node(node)
    kept = sorted(network)
    graph = build_graph(cubes[kept], np.searchsorted(kept, list(network.edges)))
    assert np.ptp(graph.node_sets[graph.edges], axis=1).max() > 1
    assert crossings(lens_layout(graph), graph.edges) == 0


@pytest.mark.parametrize("aspect", [1, 2])
def test_a_sprawling_tree_fills_the_picture(build_graph, aspect):
    """Twenty arms of ten nodes, each tied by one end to a node of an earlier arm."""
    rng = np.random.default_rng(0)
    cubes, edges = [0], []
    for _ in range(20):
        last = rng.integers(len(cubes))
        for _ in range(10):
            edges.append((last, len(cubes)))
            cubes.append(cubes[last] + 1)
            last = len(cubes) - 1
    graph = build_graph(cubes, edges)
    points = force_layout(graph, aspect)
    width, height = np.ptp(points, axis=0)
    assert width / height == pytest.approx(aspect, rel=0.15)
    assert pdist(points).min() > 0.3 * np.sqrt(width * height / graph.n_nodes)
    assert crossings(points, graph.edges) <= 1


def test_the_force_layout_unfolds_a_large_grid(build_graph):
    grid = np.arange(40 * 25).reshape(40, 25)
    edges = np.r_[np.c_[grid[:-1].flat, grid[1:].flat], np.c_[grid[:, :-1].flat, grid[:, 1:].flat]]
    truth = np.transpose(np.divmod(grid.ravel(), 25))
    assert procrustes(truth, force_layout(build_graph(truth[:, 0], edges)))[2] < 0.01


def test_two_lens_columns_give_their_means_with_stacked_nodes_apart():
    sheet = np.random.default_rng(0).uniform(size=(2000, 2))
    X = np.vstack([np.c_[sheet, np.full(2000, height)] for height in (0, 5)])
    graph = dm.DensityMapper(5).fit(X, lens=X[:, :2] * [1, 1000]).graph_
    points = lens_layout(graph)
    assert abs((points - graph.node_lens) / [1, 1000]).max() < 0.1
    assert pdist(points / [1, 1000]).min() > 0.02


@LAYOUTS
@pytest.mark.parametrize("cubes", [[0], [3, 3, 3], [0, 5]])
def test_lone_nodes_are_apart(layout, build_graph, cubes):
    points = layout(build_graph(cubes, []))
    assert points.shape == (len(cubes), 2)
    assert np.isfinite(points).all()
    assert (pdist(points) >= 1).all()


@LAYOUTS
def test_layouts_repeat(layout, build_graph):
    first, second = (layout(build_graph(*random_tree(0, 200))) for _ in range(2))
    np.testing.assert_array_equal(first, second)


@LAYOUTS
def test_a_loop_stays_the_same_way_up_whatever_the_row_order(layout, circle):
    X = np.random.default_rng(0).permutation(circle)
    mapper = dm.DensityMapper().fit(X, lens=X[:, 0])
    for n_cubes in range(8, 20):
        graph = mapper.update(n_cubes=n_cubes).graph_
        assert np.corrcoef(layout(graph)[:, 1], graph.node_means(X[:, 1]))[0, 1] < -0.9
