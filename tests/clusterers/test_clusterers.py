"""Any scikit-learn-style clusterer, against clustering each set by hand."""

from collections import Counter

import numpy as np
import pytest
from distributed import Client, LocalCluster
from joblib import parallel_config
from scipy.sparse import csr_array
from sklearn import config_context
from sklearn.base import clone
from sklearn.cluster import DBSCAN, HDBSCAN, AgglomerativeClustering, KMeans, SpectralClustering
from sklearn.metrics import pairwise_distances
from sklearn.mixture import GaussianMixture
from sklearn.neighbors import RadiusNeighborsTransformer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from tests.inputs.samples import fit, outline, ring

X = ring()
LENS = X[:, 0]


class BySign:
    """Has nothing but `fit_predict`, and skips label 0."""

    def fit_predict(self, X):
        return np.where(X[:, 1] > 0, 1, 2)


def by_hand(label):
    """The nodes of plain Mapper on 8 cubes. `label` gets a set's rows and Gaussian weights."""
    step, nodes = np.ptp(LENS) / 8, Counter()
    for centre in LENS.min() + step * (np.arange(8) + 0.5):
        u = np.abs(LENS - centre) / (step / (2 * 0.7))
        rows = np.flatnonzero(u <= 1)
        labels = label(X[rows], 0.1 ** (u[rows] ** 2))
        nodes.update(frozenset(rows[labels == each].tolist()) for each in set(labels) - {-1})
    return nodes


@pytest.mark.parametrize(
    "clusterer",
    [
        DBSCAN(0.1),
        HDBSCAN(8, copy=True),
        KMeans(3, random_state=4),
        AgglomerativeClustering(None, distance_threshold=0.2, linkage="single"),
        GaussianMixture(2, random_state=0),
        make_pipeline(StandardScaler(copy=False), DBSCAN(0.4)),
        BySign(),
    ],
    ids=lambda clusterer: type(clusterer).__name__,
)
def test_nodes_are_the_clusters_of_each_set(clusterer):
    found = outline(fit(X, LENS, clusterer=clusterer, widening="none"))[0]
    assert found == by_hand(lambda rows, _: clone(clusterer, safe=False).fit_predict(rows))
    assert not hasattr(clusterer, "labels_")


@pytest.mark.parametrize("clusterer", [DBSCAN(0.12, min_samples=3), KMeans(3, random_state=0)])
def test_weighted_passes_the_kernel(clusterer):
    expected = by_hand(lambda rows, w: clone(clusterer).fit_predict(rows, sample_weight=w))
    assert expected != by_hand(lambda rows, _: clone(clusterer).fit_predict(rows))
    for each in clusterer, make_pipeline(FunctionTransformer(), clusterer):
        assert outline(fit(X, LENS, clusterer=each, widening="none", weighted=True))[0] == expected


def test_weights_reach_a_pipelines_last_step_under_metadata_routing():
    clusterer = KMeans(3, random_state=0)
    expected = by_hand(lambda rows, w: clone(clusterer).fit_predict(rows, sample_weight=w))
    pipeline = make_pipeline(StandardScaler(with_mean=False, with_std=False), clusterer)
    with config_context(enable_metadata_routing=True):
        found = fit(X, LENS, clusterer=pipeline, widening="none", weighted=True)
    assert outline(found)[0] == expected


@pytest.mark.parametrize(
    ("clusterer", "name"),
    [
        (None, "the default clusterer"),
        (AgglomerativeClustering(), "AgglomerativeClustering"),
        (make_pipeline(StandardScaler(), HDBSCAN()), "HDBSCAN"),
    ],
)
def test_weighted_names_a_clusterer_that_takes_no_weights(clusterer, name):
    with pytest.raises(ValueError, match=f"which {name} does not take"):
        fit(X, LENS, clusterer=clusterer, weighted=True)


@pytest.mark.parametrize(
    "clusterer",
    [
        DBSCAN(9, min_samples=6),
        KMeans(6),
        HDBSCAN(2, min_samples=6, allow_single_cluster=True, copy=True),
        GaussianMixture(6),
        make_pipeline(StandardScaler(), KMeans(6)),
    ],
    ids=lambda clusterer: type(clusterer).__name__,
)
def test_a_set_too_small_for_the_clusterer_is_skipped_and_reported(clusterer):
    lens = np.r_[np.ones(4), np.zeros(56)]
    graph = fit(X[:60], lens, clusterer=clusterer, widening="none").graph_
    assert all("too small" in graph.unassigned[row] for row in range(4))
    assert graph.n_nodes


def test_an_unseeded_clusterer_gives_the_same_graph_on_every_run():
    clusterer = make_pipeline(StandardScaler(), KMeans(7, init="random", n_init=1))
    assert outline(fit(X, LENS, clusterer=clusterer)) == outline(fit(X, LENS, clusterer=clusterer))
    assert clusterer[-1].random_state is None


@pytest.mark.parametrize("clusterer", [DBSCAN(0.2), KMeans(2)])
def test_sparse_rows_reach_the_clusterer(clusterer):
    expected = outline(fit(X, LENS, clusterer=clusterer))
    rows = csr_array((X.ravel(), np.indices(X.shape).reshape(2, -1)))  # with 64-bit indices
    assert outline(fit(rows, LENS, clusterer=clusterer)) == expected


def test_distances_reach_the_clusterer():
    on_distances, distances = DBSCAN(0.2, metric="precomputed"), pairwise_distances(X)
    expected = outline(fit(X, LENS, clusterer=DBSCAN(0.2)))
    for clusterer in on_distances, make_pipeline(FunctionTransformer(), on_distances):
        assert outline(fit(distances, LENS, clusterer=clusterer, metric="precomputed")) == expected
    with pytest.raises(ValueError, match="on both the mapper and its clusterer"):
        fit(distances, LENS, clusterer=DBSCAN(0.2), metric="precomputed")
    with pytest.raises(ValueError, match="on both the mapper and its clusterer"):
        fit(X, LENS, clusterer=on_distances)


@pytest.mark.filterwarnings("ignore:Graph is not fully connected", "ignore:Precomputed sparse")
def test_distances_are_never_read_as_affinities():
    rng = np.random.default_rng(0)
    lines = np.c_[rng.random(300), np.repeat([0, 5], 150) + 0.1 * rng.random(300)]
    distances, spectral = pairwise_distances(lines), SpectralClustering(2, affinity="precomputed")

    def betti(clusterer):
        return fit(distances, lines[:, 0], metric="precomputed", clusterer=clusterer).graph_.betti

    with pytest.raises(ValueError, match="as affinities"):
        betti(spectral)
    assert betti(make_pipeline(FunctionTransformer(lambda d: np.exp(-d)), spectral)) == (2, 0)
    assert betti(SpectralClustering(2, affinity="precomputed_nearest_neighbors")) == (2, 0)


def test_a_pipeline_may_compute_its_own_distances():
    steps = RadiusNeighborsTransformer(radius=0.2), DBSCAN(0.2, metric="precomputed")
    expected = outline(fit(X, LENS, clusterer=DBSCAN(0.2)))
    assert outline(fit(X, LENS, clusterer=make_pipeline(*steps))) == expected


def test_a_faulty_clusterer_is_explained():
    class OneLabel:
        def fit_predict(self, X):
            return 0

    with pytest.raises(ValueError, match="clusterer must return one whole number for each row"):
        fit(X, LENS, clusterer=OneLabel())
    with pytest.raises(ValueError, match="'eps' parameter"):
        fit(X, LENS, clusterer=DBSCAN(-1))


def test_worker_processes_give_the_same_graph():
    expected = outline(fit(X, LENS, clusterer=KMeans(3)))
    assert outline(fit(X, LENS, clusterer=KMeans(3), n_jobs=2)) == expected


def test_sets_run_on_a_dask_cluster():
    expected = outline(fit(X, LENS, clusterer=KMeans(3)))
    options = {
        "n_workers": 1,
        "threads_per_worker": 2,
        "dashboard_address": None,
        "host": "127.0.0.1",
    }
    with LocalCluster(**options) as cluster, Client(cluster):
        with parallel_config(backend="dask"):
            assert outline(fit(X, LENS, clusterer=KMeans(3))) == expected
        assert cluster.scheduler.n_tasks > 0
