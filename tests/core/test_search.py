import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra
from scipy.spatial.distance import cdist
from sklearn.datasets import make_blobs
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score, pairwise_distances
from sklearn.neighbors import NearestNeighbors, kneighbors_graph

import densitymapper as dm
from densitymapper import progress
from densitymapper.neighbours.geometry import Geometry
from densitymapper.neighbours.grain import Lists, longer_lists
from densitymapper.neighbours.list_index import ListIndex
from densitymapper.neighbours.nearest import find_neighbours
from densitymapper.neighbours.tree_index import TreeIndex
from tests.inputs.samples import ring


@pytest.mark.parametrize("kind", [TreeIndex, ListIndex])
@pytest.mark.parametrize("columns", [1, 3, 9, 70])
@pytest.mark.parametrize("rounded", [False, True])
def test_distances_are_scikit_learns(kind, columns, rounded):
    rng = np.random.default_rng(columns)
    points, queries = rng.normal(size=(2, 1500, columns)) * 0.8 ** np.arange(columns)
    points = np.round(points * 4) if rounded else points
    index = (
        TreeIndex(points) if kind is TreeIndex else ListIndex(points, TreeIndex(points).order, 0.95)
    )
    positions, distances = index.nearest(queries, 16)
    expected = NearestNeighbors(n_neighbors=16).fit(points).kneighbors(queries)[0]
    np.testing.assert_allclose(distances, expected, rtol=1e-4)
    measured = np.linalg.norm(points[index.order[positions]] - queries[:, None], axis=2)
    np.testing.assert_allclose(measured, expected, rtol=1e-4)


@pytest.mark.parametrize(("columns", "blobs", "least"), [(40, 30, 0.99), (14, 1, 0.93)])
def test_the_approximate_search_reads_enough_lists_to_recall_nearly_all(columns, blobs, least):
    points = make_blobs(30_000, columns, centers=blobs, random_state=0)[0]
    index = ListIndex(points, TreeIndex(points).order, 0.95)
    found = index.order[index.nearest(points[:300], 16)[0]]
    assert recall(found, cdist(points[:300], points)) > least


def nearest_rows(values, metric, k=15):
    """For each row, itself and then its neighbours."""
    found = find_neighbours(Geometry(values, metric), None, k)
    return found.space.rows[found.positions[found.point_of_row]]


def recall(found, distances):
    """The share of listed rows that are as near as the true last neighbour."""
    furthest = np.sort(distances)[:, [found.shape[1] - 1]]
    return np.mean(np.take_along_axis(distances, found, 1) <= furthest + 1e-6)


def wide_blobs(n_rows=1500, n_columns=150):
    """Blobs in a dozen dimensions, with a little noise in all."""
    rng = np.random.default_rng(0)
    points = make_blobs(n_rows, 12, centers=8, center_box=(-3, 3), random_state=0)[0]
    return points @ rng.normal(size=(12, n_columns)) + rng.normal(0, 0.3, (n_rows, n_columns))


def counts(n_rows, n_columns, share):
    """Rows that each use some of their topic's columns."""
    rng = np.random.default_rng(0)
    rates = rng.gamma(0.1, 10 * share, (40, n_columns))
    return rng.poisson(rates[rng.integers(40, size=n_rows)]).astype(float)


@pytest.mark.parametrize("convert", [np.asarray, csr_array])
@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_wide_rows_keep_their_neighbours_in_the_components(convert, metric):
    X = wide_blobs()
    assert recall(nearest_rows(convert(X), metric), pairwise_distances(X, metric=metric)) > 0.97


def test_the_default_lens_of_wide_rows_is_their_first_component():
    X = wide_blobs(9000)
    scores, rule = Geometry(X, "euclidean").principal_component()
    assert abs(np.corrcoef(scores, PCA(1).fit_transform(X)[:, 0])[0, 1]) > 0.99999
    np.testing.assert_allclose(rule(X[:5]), scores[:5])


@pytest.mark.parametrize("size", [1e3, -3.4e38])
def test_rows_that_the_components_miss_stay_apart_and_spoil_nothing(size):
    X = wide_blobs(6000)
    expected = nearest_rows(X[20:], "euclidean") + 20
    X[:20, 7] = size
    found = nearest_rows(X.astype(np.float32), "euclidean")
    assert (found[:20] < 20).all()
    assert found[:, 0].tolist() == list(range(len(X)))
    assert np.mean([np.isin(a, b).mean() for a, b in zip(found[20:], expected, strict=True)]) > 0.97


def test_a_new_row_far_off_the_components_is_in_no_node():
    X = wide_blobs()
    aside = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)[2][-1]
    located = dm.DensityMapper(5).fit(X).locate(np.array([X[0], X[0] + 300 * aside]))
    assert (located.sum(axis=1) > 0).tolist() == [True, False]


@pytest.mark.parametrize(("n_columns", "share"), [(40, 0.8), (500, 0.03)])
@pytest.mark.parametrize("metric", ["manhattan", "jaccard", "hamming", "braycurtis", "cosine"])
def test_a_guided_search_finds_nearly_all_of_the_metrics_neighbours(metric, n_columns, share):
    X = counts(3400, n_columns, share)
    X = np.unique(X > 0, axis=0) * 1.0 if metric == "jaccard" else np.unique(X, axis=0)
    X = X[X.any(axis=1)]
    fitted, new = np.delete(X, np.s_[::40], axis=0), X[::40]
    found = find_neighbours(Geometry(csr_array(fitted), metric), None, 15)
    rows, some = found.space.rows, np.arange(0, len(fitted), 40)
    distances = cdist(fitted[rows[some]], fitted, metric.replace("manhattan", "cityblock"))
    assert recall(rows[found.positions[some]], distances) > 0.9
    lists = Lists(found.positions, found.distances, np.arange(len(rows)), found.space)
    assert recall(rows[longer_lists(lists, some, 61)[0]], distances) > 0.8
    distances = cdist(new, fitted, metric.replace("manhattan", "cityblock"))
    assert recall(rows[found.of_new_rows(new)[0]], distances) > 0.9


@pytest.mark.parametrize(
    ("X", "metric"),
    [
        (lambda: wide_blobs(11_000, 70), "euclidean"),
        (lambda: wide_blobs(3200, 30), "manhattan"),
        (lambda: csr_array(counts(3200, 500, 0.03) * np.linspace(1, 2, 500)), "cosine"),
    ],
)
def test_approximate_searches_ignore_order_units_and_cores(X, metric, monkeypatch):
    X, rng = X(), np.random.default_rng(0)
    rows, columns = rng.permutation(X.shape[0]), rng.permutation(X.shape[1])
    first = Geometry(X, metric).distinct.point_of_row  # repeats may stand for each other
    expected = first[nearest_rows(X, metric)]
    monkeypatch.setattr(progress, "_cores", lambda: 3)
    found = nearest_rows(37 * X[rows][:, columns], metric)
    assert np.array_equal(first[rows[found]], expected[rows])


@pytest.mark.parametrize("convert", [np.asarray, csr_array])
def test_columns_with_equal_totals_may_come_in_any_order(convert):
    rng = np.random.default_rng(0)
    X = sliding_window_view(rng.integers(0, 9, 900) * 1.0, 90)
    found = (nearest_rows(convert(rows), "euclidean") for rows in (X, X[:, rng.permutation(90)]))
    assert np.array_equal(*found)


@pytest.mark.parametrize("convert", [np.asarray, np.float32, csr_array])
def test_huge_cells_merge_no_rows_and_repeats_are_merged(convert):
    X = np.random.default_rng(0).integers(0, 4, (600, 4)) * 1.0
    X[::3, 1] = -3.4e38
    point_of_row = Geometry(convert(X), "euclidean").distinct.point_of_row
    assert adjusted_rand_score(point_of_row, np.unique(X, axis=0, return_inverse=True)[1]) == 1


def test_a_neighbour_graph_gives_its_own_lists_and_longer_ones_by_shortest_paths():
    X = np.random.default_rng(0).normal(size=(500, 3))
    graph = csr_array(kneighbors_graph(X, 10, mode="distance"))
    assert np.array_equal(nearest_rows(graph, "precomputed", k=10), nearest_rows(X, "l2", k=10))
    assert recall(nearest_rows(graph, "precomputed", k=40), dijkstra(graph, directed=False)) == 1


def test_the_default_lens_of_a_graph_ignores_the_order_of_its_rows():
    X, order = ring(), np.random.default_rng(0).permutation(400)
    graphs = (csr_array(kneighbors_graph(rows, 8, mode="distance")) for rows in (X, X[order]))
    first, second = (Geometry(graph, "precomputed").principal_component()[0] for graph in graphs)
    np.testing.assert_allclose(first[order], second, atol=1e-9)


def test_a_small_component_of_a_graph_lists_no_stranger():
    X = np.random.default_rng(0).normal(size=(200, 2))
    X[:5] += 100
    found = nearest_rows(csr_array(kneighbors_graph(X, 4, mode="distance")), "precomputed")
    assert np.array_equal((found < 5).all(axis=1), (found < 5).any(axis=1))


@pytest.mark.parametrize("has_lens", [False, True])
def test_a_neighbour_graph_has_the_shape_of_its_rows(has_lens):
    X = np.r_[ring(1500), 0.5 * ring(700, seed=1)]
    X = np.r_[X, X[:100]]
    graph = kneighbors_graph(X, 14, mode="distance")
    mapper = dm.DensityMapper(metric="precomputed").fit(graph, lens=X[:, 0] if has_lens else None)
    assert (mapper.graph_.betti, len(mapper.graph_.unassigned)) == ((2, 2), 0)
    new = NearestNeighbors().fit(X).kneighbors_graph(X[:20], 14, mode="distance")
    located = mapper.locate(new, X[:20, 0] if has_lens else None)
    assert (located != mapper.graph_.membership.T[:20]).nnz == 0
