"""Each named lens agrees with an independent answer."""

import pickle

import kmapper as km
import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from scipy.stats import spearmanr
from sklearn.datasets import make_swiss_roll
from sklearn.decomposition import PCA
from sklearn.ensemble import IsolationForest
from sklearn.metrics import pairwise_distances
from sklearn.neighbors import LocalOutlierFactor

import densitymapper as dm
from tests.inputs.samples import fit

X = np.random.default_rng(0).normal(size=(300, 3)) * [3, 2, 1] + 5
NAMES = ["pc2", "eccentricity", "density", "norm", "spectral", "knn_distance_3", "std"]


def lens_of(rows, lens, **settings):
    return fit(rows, lens, n_cubes=1, **settings).graph_.lens.values.squeeze()


@pytest.mark.parametrize("store", [np.asarray, csr_array])
@pytest.mark.parametrize(
    "name", ["sum", "mean", "median", "max", "min", "std", "l2norm", "dist_mean", "knn_distance_4"]
)
def test_keplermappers_projections(name, store):
    expected = km.KeplerMapper().fit_transform(X, name, scaler=None).ravel()
    np.testing.assert_allclose(lens_of(store(X), name), expected, rtol=1e-5)


@pytest.mark.parametrize("rows", [(X / 3).round(), X[:9], X[np.arange(40) % 3]])
def test_the_distance_to_neighbours_counts_repeated_rows(rows):
    expected = km.KeplerMapper().fit_transform(rows, "knn_distance_6", scaler=None).ravel()
    np.testing.assert_allclose(lens_of(rows, "knn_distance_6"), expected, atol=1e-3)


def test_principal_components():
    expected = abs(PCA(3).fit_transform(X))
    for rows, metric in (X, "euclidean"), (pairwise_distances(X), "precomputed"):
        found = lens_of(rows, ["pc1", "pc2", "pc3"], metric=metric)
        np.testing.assert_allclose(abs(found), expected, atol=1e-6)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "braycurtis"])
def test_eccentricity_is_the_mean_distance(metric):
    rows = abs(X) + 1e6 * (metric == "euclidean")
    distances = pairwise_distances(abs(X), metric=metric)
    for found in (
        lens_of(rows, "eccentricity", metric=metric),
        lens_of(distances, "eccentricity", metric="precomputed"),
    ):
        np.testing.assert_allclose(found, distances.mean(axis=1), rtol=1e-5)


def test_density_and_eccentricity_of_many_rows_follow_the_radius():
    cloud = np.random.default_rng(0).normal(size=(5000, 2))
    for name, sign in ("density", -1), ("eccentricity", 1):
        assert sign * spearmanr(lens_of(cloud, name), np.hypot(*cloud.T))[0] > 0.9


def test_eccentricity_of_many_wide_rows():
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(10_500, 3)) @ rng.normal(size=(3, 80))
    expected = pairwise_distances(rows[:200], rows).mean(axis=1)
    np.testing.assert_allclose(lens_of(rows, "eccentricity")[:200], expected, rtol=0.05)


def test_the_spectral_lens_and_pseudotime_unroll_a_spiral():
    roll, along = make_swiss_roll(3000, noise=0.1, random_state=0)
    assert abs(spearmanr(lens_of(roll, None), along)[0]) < 0.5
    assert abs(spearmanr(lens_of(roll, "spectral"), along)[0]) > 0.99
    assert spearmanr(lens_of(roll, dm.Pseudotime(along < 5)), along)[0] > 0.99


def test_both_follow_data_in_several_pieces():
    along = np.r_[np.linspace(0, 1, 400), np.linspace(2, 3, 400), np.linspace(5, 6, 400)]
    line = along[:, None] * [0.6, 0.8]
    np.testing.assert_allclose(lens_of(line, dm.Pseudotime(0)), along, atol=0.03)
    assert abs(spearmanr(lens_of(line, "spectral"), along)[0]) > 0.999


@pytest.mark.parametrize("name", [*NAMES, dm.Pseudotime([0])], ids=str)
def test_new_rows_get_the_lens_of_fitted_ones(name):
    mapper = pickle.loads(pickle.dumps(fit(X, name)))
    assert (mapper.locate(X[:50]) != mapper.graph_.membership.T.tocsr()[:50]).nnz == 0


@pytest.mark.parametrize("name", NAMES)
def test_the_order_of_rows_does_not_matter(name):
    rows = np.random.default_rng(0).normal(size=(1500, 3)) * [3, 2, 1]
    np.testing.assert_allclose(lens_of(rows[::-1], name)[::-1], lens_of(rows, name), atol=1e-5)


@pytest.mark.parametrize("name", [*NAMES[1:], dm.Pseudotime([0])], ids=str)
@pytest.mark.parametrize("rows", [X[:1], X[:2], np.ones((40, 2))], ids=["one", "two", "equal"])
def test_hardly_any_data(name, rows):
    assert np.isfinite(lens_of(rows, name)).all()


def test_outlier_detectors():
    expected = IsolationForest(random_state=0).fit(X).decision_function(X)
    found = lens_of(X, [IsolationForest(), "l2norm"])
    np.testing.assert_allclose(found, np.c_[expected, np.linalg.norm(X, axis=1)])
    expected = LocalOutlierFactor().fit(X).negative_outlier_factor_
    np.testing.assert_allclose(lens_of(X, LocalOutlierFactor()), expected)


def test_a_column_wins_over_a_name():
    table = pd.DataFrame(X, columns=["density", "b", "c"])
    graph = fit(table, ["density", "norm"], n_cubes=2).graph_
    assert graph.lens.names == ("density", "norm")
    np.testing.assert_allclose(graph.lens.values, np.c_[X[:, 0], np.linalg.norm(X, axis=1)])
