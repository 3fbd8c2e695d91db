"""Each step of the default clusterer, against its definition or another library."""

import networkx as nx
import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.neighbors import NearestNeighbors

import densitymapper as dm
from benchmarks.real_data import TUNED
from densitymapper.cluster import constants
from densitymapper.cluster.communities import find_cells, find_communities
from densitymapper.cluster.cuts import parallel_cut
from densitymapper.cluster.holes import without_chance_holes
from densitymapper.cluster.links import Links, quotient, shared_neighbour_links, within
from densitymapper.datasets import shapes
from densitymapper.neighbours.dimension import inverse_dimensions
from densitymapper.pipeline import assemble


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
    labels = find_communities(links, find_cells(links, is_thin=False))[0]
    net, resolution = nx.from_numpy_array(dense(links)), constants.RESOLUTION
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
        assert parallel_cut(links, labels, either, *sides, 0.0, *scratch) == (width, 1)
        assert not scratch[0].any()


@pytest.mark.parametrize("columns", [1, 2, 5])
def test_dimension(columns):
    distances = lists_of(np.random.default_rng(0).normal(size=(3000, columns)), 15)[1]
    assert 1 / inverse_dimensions(distances).mean() == pytest.approx(columns, rel=0.1)


@pytest.mark.parametrize(
    ("cells", "dimension", "is_filled"),
    [(4, 8, True), (6, 2, True), (7, 8, False), (5, 1, False)],
)
def test_short_holes_are_filled_except_on_a_curve(cells, dimension, is_filled):
    no_bridges = np.empty((0, 2), np.int32)
    ring = as_links(nx.cycle_graph(cells))
    touching, _ = without_chance_holes(ring, no_bridges, np.full(cells, dimension))
    assert nx.is_chordal(nx.from_numpy_array(dense(touching))) == is_filled


@pytest.mark.parametrize("n_cubes", [7, 20, 45])
@pytest.mark.parametrize("name", ["digits", "lifted", "topics", "torus"])
def test_strands_change_no_component_or_loop(name, n_cubes, monkeypatch):
    X, lens = (TUNED[name]().X, None) if name in TUNED else shapes(0)[name][:2]
    monkeypatch.setattr(constants, "FREE_CONTACTS", 100)
    # A sheet gets strands only at a separation over 1.
    graphs = []
    for ratio in (0, 100):  # no strands, and as many as can be
        monkeypatch.setattr(constants, "NECK_PER_DIMENSION", ratio)
        graphs.append(dm.DensityMapper(n_cubes, separation=1.01).fit(X, lens=lens).graph_)
    assert graphs[1].n_nodes > graphs[0].n_nodes
    assert graphs[1].betti == graphs[0].betti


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
