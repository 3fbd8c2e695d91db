"""The compiled DBSCAN gives scikit-learn's labels, number for number."""

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.cluster import DBSCAN
from sklearn.neighbors import NearestNeighbors

import densitymapper as dm
from densitymapper.cluster.dbscan import fast_dbscan


def cloud(rng, n_rows, n_columns):
    """Clumps that touch, among noise, near a space of at most three dimensions."""
    own = min(n_columns, 3)
    points = rng.uniform(0, 4, (6, own))[rng.integers(0, 6, n_rows)]
    points += rng.normal(size=points.shape) * rng.choice([0.1, 0.3, 1.5], (n_rows, 1))
    axes = np.linalg.qr(rng.normal(size=(n_columns, own)))[0]
    return points @ axes.T + rng.normal(0, 0.003, (n_rows, n_columns))


def served(clusterer, X, rows=None):
    """Whether the compiled code answered. The labels are checked whoever gave them."""
    rows = np.arange(len(X)) if rows is None else rows
    expected = clusterer.fit_predict(X[rows].astype(float))
    labels = fast_dbscan(clusterer, X)(rows)
    assert (in_one_set(clusterer, X[rows]) if labels is None else labels).tolist() == list(expected)
    return labels is not None


def in_one_set(clusterer, X):
    """The labels that a fit gives."""
    mapper = dm.DensityMapper(1, widening="none", clusterer=clusterer)
    graph, labels = mapper.fit(X, lens=np.zeros(len(X))).graph_, np.full(len(X), -1)
    for node in range(graph.n_nodes):
        labels[graph.rows(node)] = node
    return labels


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("n_columns", [1, 2, 3, 8, 9, 16, 64])
def test_labels_are_scikit_learns(n_columns, dtype):
    rng = np.random.default_rng(n_columns)
    X = cloud(rng, 900, n_columns).astype(dtype)
    spacing = NearestNeighbors().fit(X).kneighbors()[0][:, -1]
    for min_samples in (1, 2, 3, 5, 12, 40):
        for share in (0.2, 0.6, 0.95):
            rows = np.flatnonzero(rng.random(len(X)) < 0.8)
            eps = 1.01 * float(np.quantile(spacing, share))
            assert served(DBSCAN(eps, min_samples=min_samples), X, rows)


def test_a_border_row_goes_to_the_cluster_that_scikit_learn_picks():
    X = np.array([0, 0.1, 0.2, 0.4, 1.3, 2.2, 2.4, 2.5, 2.6])[:, None]
    for seed in range(20):
        assert served(DBSCAN(1, min_samples=4), np.random.default_rng(seed).permutation(X))


@pytest.mark.parametrize("n_rows", [1, 2, 33, 500])
def test_repeated_rows(n_rows):
    X = np.random.default_rng(0).integers(0, 3, (n_rows, 2)).astype(float)
    assert all(served(DBSCAN(eps, min_samples=n), X) for eps in (0.5, 1.2) for n in (1, 2, 55))
    assert served(DBSCAN(), np.ones((n_rows, 3)))


@pytest.mark.parametrize("step", [1, 0.1, 1 / 3])
def test_ties_at_eps_are_left_to_scikit_learn(step):
    X = np.random.default_rng(0).integers(0, 25, (400, 2)) * float(step)
    assert not served(DBSCAN(step, min_samples=3), X)
    assert served(DBSCAN(1.001 * step, min_samples=3), X)


@pytest.mark.parametrize("offset", [1e3, 5e6, 1.7e9])
@pytest.mark.parametrize("n_columns", [2, 12, 20])
@pytest.mark.parametrize("algorithm", ["auto", "ball_tree", "brute"])
def test_far_from_the_origin(offset, n_columns, algorithm):
    """There, scikit-learn's matrix products round so much that only it can give its labels."""
    X = 30 * cloud(np.random.default_rng(1), 300, n_columns) + offset
    multiplies = algorithm == "brute" or n_columns > 15
    assert served(DBSCAN(6, algorithm=algorithm), X) == (offset == 1e3 or not multiplies)


def test_other_kinds_are_left_to_scikit_learn():
    class Own(DBSCAN):
        pass

    X = np.eye(4)
    assert fast_dbscan(DBSCAN(), csr_array(X)) is None
    for clusterer in Own(), DBSCAN(metric="cosine"), DBSCAN(metric="minkowski", p=1):
        assert fast_dbscan(clusterer, X) is None
