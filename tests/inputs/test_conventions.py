"""`DensityMapper` keeps scikit-learn's conventions."""

import pickle

import pandas as pd
import polars as pl
import pytest
from scipy.sparse import csr_array
from sklearn.base import clone
from sklearn.cluster import DBSCAN
from sklearn.decomposition import PCA
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import densitymapper as dm
from tests.inputs.samples import fit, outline, ring

X = ring()


@pytest.mark.parametrize("settings", [{}, {"metric": "precomputed"}, {"clusterer": DBSCAN()}])
def test_scikit_learns_checks(settings, monkeypatch):
    monkeypatch.setenv("SCIPY_ARRAY_API", "1")  # one check skips itself without this
    # scikit-learn 1.6 cannot even import its checks without it, if array_api_compat is installed.
    from sklearn.utils.estimator_checks import check_estimator

    # This check hands any clusterer a table, and never the distances that its tags ask for.
    unfit = {"check_clustering": "needs distances"} if "metric" in settings else {}
    results = check_estimator(dm.DensityMapper(**settings), expected_failed_checks=unfit)
    assert {each["status"] for each in results if each["check_name"] not in unfit} == {"passed"}


@pytest.mark.parametrize(
    ("data", "lens", "settings"),
    [
        (X, None, {"metric": "mahalanobis"}),
        (csr_array(X), None, {"metric": "cosine"}),
        (pd.DataFrame(X), PCA(1), {"clusterer": DBSCAN(0.3)}),
        (pl.DataFrame(X, ["x", "y"]), "x", {"spacing": "quantile"}),
    ],
)
def test_a_pickled_fit_carries_on(data, lens, settings):
    mapper = fit(data, lens, **settings)
    copy = pickle.loads(pickle.dumps(mapper))
    assert outline(copy) == outline(mapper)
    assert (copy.locate(data) != mapper.locate(data)).nnz == 0
    assert outline(copy.update(n_cubes=5)) == outline(fit(data, lens, **settings, n_cubes=5))


def test_a_clone_has_the_updated_parameters_and_no_fit():
    mapper = fit(X, clusterer=DBSCAN(0.3)).update(n_cubes=[5])
    copy = clone(mapper)
    assert not hasattr(copy, "graph_")
    assert outline(copy.fit(X)) == outline(mapper)
    copy.set_params(clusterer__eps=0.05)
    assert outline(copy.update()) == outline(fit(X, n_cubes=5, clusterer=DBSCAN(0.05)))


def test_it_ends_a_pipeline():
    steps = make_pipeline(StandardScaler(), dm.DensityMapper(8))
    steps.fit(X, densitymapper__lens=X[:, 0])
    assert outline(steps[-1]) == outline(fit(StandardScaler().fit_transform(X), X[:, 0]))
