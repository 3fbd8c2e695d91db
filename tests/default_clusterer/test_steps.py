"""Each step of the default clusterer, against its definition or another library."""

import networkx as nx
import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.neighbors import NearestNeighbors

import densitymapper as dm
from benchmarks.real_data import TUNED
from densitymapper.datasets import shapes
from densitymapper.neighbours.dimension import inverse_dimensions
from densitymapper.pipeline import assemble
from densitymapper.skeleton import constants
from densitymapper.skeleton.communities import find_communities
from densitymapper.skeleton.cuts import parallel_cut
from densitymapper.skeleton.faces import find_chords
from densitymapper.skeleton.links import Links, quotient, shared_neighbour_links, within
from densitymapper.skeleton.valleys import Sample, Valleys


def lists_of(X, k=10):
    distances, positions = NearestNeighbors(n_neighbors=k + 1).fit(X).kneighbors(X)
    return positions.astype(np.int32), distances.astype(np.float32)


def dense(links):
    return csr_array(links[::-1], (len(links.starts) - 1,) * 2).toarray()


def as_links(net):
    matrix = nx.to_scipy_sparse_array(net, sorted(net), np.float32)
    return Links(matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32), matrix.data)


POSITIONS = lists_of(np.random.default_rng(0).normal(size=(150, 4)))[0]


def test_link_weights():
    expected = np.zeros((150, 150))
    for point, own in enumerate(POSITIONS):
        for rank, other in enumerate(own[1:]):
            ours, theirs = set(own), set(POSITIONS[other])
            jaccard = len(ours & theirs) / len(ours | theirs)
            expected[point, other] = jaccard * np.exp(-constants.RANK_DECAY * rank / 10)
    np.testing.assert_allclose(
        dense(shared_neighbour_links(POSITIONS)), expected + expected.T, 1e-5
    )


def test_quotients_and_parts():
    links = shared_neighbour_links(POSITIONS)
    labels = np.random.default_rng(0).integers(-1, 6, 150).astype(np.int32)
    of_labels = labels == np.arange(6)[:, None]
    between = of_labels @ dense(links) @ of_labels.T * (1 - np.eye(6))
    np.testing.assert_allclose(dense(quotient(links, labels)), between, 1e-5)
    is_inside = (labels[:, None] == labels) & (labels >= 0)
    np.testing.assert_array_equal(dense(within(links, labels)), dense(links) * is_inside)


def test_communities_are_as_good_as_networkx_finds():
    links = shared_neighbour_links(lists_of(TUNED["digits"]().X)[0])
    net, resolution = nx.from_numpy_array(dense(links)), constants.FINE
    labels = find_communities(links, None, resolution)
    ours = [np.flatnonzero(labels == label) for label in range(labels.max() + 1)]
    theirs = nx.community.louvain_communities(net, resolution=resolution, seed=0)
    found, best = (nx.community.modularity(net, c, resolution=resolution) for c in (ours, theirs))
    assert found >= 0.98 * best


@pytest.mark.parametrize("width", [3, 10])
def test_the_parallel_cut_through_a_strip_is_its_width(width):
    links = as_links(nx.grid_2d_graph(40, width))
    labels = (np.arange(40 * width) >= 20 * width).astype(np.int32)
    scratch = np.zeros(len(labels), np.float32), np.empty(len(labels), np.int32)
    either = np.arange(20 * width, dtype=np.int32)
    for sides in ((0, 1), (1, 0)):
        weight, n_links, border = parallel_cut(links, labels, either, *sides, False, *scratch)
        assert width <= weight <= 1.3 * width  # a contour that ends within a layer has a step
        assert (n_links, border) == pytest.approx((weight, 1))
        assert not scratch[0].any()


@pytest.mark.parametrize("columns", [1, 2, 5])
def test_dimension(columns):
    distances = lists_of(np.random.default_rng(0).normal(size=(3000, columns)), 15)[1]
    assert 1 / inverse_dimensions(distances).mean() == pytest.approx(columns, rel=0.1)


@pytest.mark.parametrize("cells", range(4, 12))
def test_only_short_faces_are_filled(cells):
    ring = nx.cycle_graph(cells)
    ring.add_edges_from(find_chords(as_links(ring), 8).tolist())
    assert nx.is_chordal(ring) == (cells <= 8)


def depth_between_halves(X):
    return Valleys(Sample(X, 1), (X[:, 0] > 0).astype(np.int32)).depth([0], [1])


def test_one_cloud_has_no_valley_in_any_dimension():
    rng = np.random.default_rng(0)
    for draw in [rng.standard_normal, lambda size: rng.uniform(-1, 1, size)] * 100:
        size = int(50 * 40 ** rng.random()), int(2 * 30 ** rng.random())
        assert depth_between_halves(draw(size)) < constants.VALLEY


@pytest.mark.parametrize("columns", [2, 10, 50])
def test_two_clouds_have_a_valley(columns):
    X = np.random.default_rng(0).normal(size=(600, columns))
    X[:, 0] += np.repeat([-2, 2], 300)
    assert depth_between_halves(X) > constants.VALLEY


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("columns", [1, 2])
def test_contraction_keeps_the_rows_and_the_shape(seed, columns):
    X = shapes(seed)["rings"].X[::8]
    pipeline = dm.DensityMapper(60 // columns**2).fit(X, lens=X[:, :columns])._pipeline
    nodes, graph = pipeline.nodes(), pipeline.graph()
    whole = assemble(nodes, pipeline.edges(nodes), pipeline.lens, None, pipeline.settings, None)
    assert graph.n_nodes < whole.n_nodes
    assert (graph.betti, set(graph.node_rows)) == (whole.betti, set(whole.node_rows))
    assert len({tuple(graph.rows(node)) for node in range(graph.n_nodes)}) == graph.n_nodes
    assert list(graph.edge_shared) == [len(graph.edge_rows(e)) for e in range(graph.n_edges)]
