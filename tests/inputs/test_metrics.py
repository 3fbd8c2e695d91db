"""Every scikit-learn metric, against its own matrix of distances."""

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn.metrics import pairwise_distances
from sklearn.metrics.pairwise import _VALID_METRICS, PAIRWISE_BOOLEAN_FUNCTIONS

from densitymapper.neighbours.geometry import Geometry
from densitymapper.neighbours.nearest import find_neighbours
from tests.inputs.samples import fit, outline, ring

pytestmark = pytest.mark.filterwarnings("error")

RNG = np.random.default_rng(0)
X = RNG.uniform(0.1, 1, (120, 5))
BITS = RNG.random((120, 60)) < 0.4
# scikit-learn lists these, but SciPy has dropped them.
METRICS = sorted(set(_VALID_METRICS) - {"wminkowski", "matching", "sokalmichener", "kulsinski"})


def nearest_rows(values, metric):
    found = find_neighbours(Geometry(values, metric), None, 8)
    return found.space.rows[found.positions[found.point_of_row]]


@pytest.mark.parametrize("metric", [*METRICS, lambda a, b: np.abs(a - b).max()])
def test_neighbours_are_the_nearest_under_the_metric(metric):
    rows = X[:, :2] if metric == "haversine" else X
    if metric in [*PAIRWISE_BOOLEAN_FUNCTIONS, "hamming"]:
        rows = BITS
    distances = pairwise_distances(rows, metric=metric)
    np.fill_diagonal(distances, 0)
    found = nearest_rows(rows * 1.0, metric)
    assert found[:, 0].tolist() == list(range(len(rows)))
    assert np.allclose(np.take_along_axis(distances, found, 1), np.sort(distances)[:, :9], 1e-4)

    mapper = fit(rows, X[:, 0], metric=metric)
    assert (mapper.locate(rows, X[:, 0]) != mapper.graph_.membership.T).nnz == 0


@pytest.mark.parametrize("metric", ["euclidean", "cosine", "manhattan"])
def test_sparse_rows_have_the_neighbours_of_dense_ones(metric):
    rows = np.where(BITS, RNG.uniform(size=BITS.shape), 0)
    assert np.array_equal(nearest_rows(csr_array(rows), metric), nearest_rows(rows, metric))


@pytest.mark.parametrize("convert", [np.asarray, csr_array])
def test_an_empty_document_is_not_everyones_neighbour_under_cosine(convert):
    words = np.where(np.random.default_rng(1).random((120, 200)) < 0.05, 1.0, 0)
    words[0] = 0
    assert 0 not in nearest_rows(convert(words), "cosine")[1:]


def test_cosine_ignores_the_lengths_of_rows(build):
    lengths = np.random.default_rng(1).lognormal(0, 3, (len(X), 1))
    assert build(X * lengths, X[:, 0], metric="cosine") == build(X, X[:, 0], metric="cosine")


@pytest.mark.parametrize("metric", ["seuclidean", "mahalanobis"])
def test_standardising_metrics_ignore_units_and_constant_columns(build, metric):
    rescaled = np.c_[X * [1e-6, 1, 1e6, 3, 1], np.full(len(X), 0.1)]
    assert build(rescaled, X[:, 0], metric=metric) == build(X, X[:, 0], metric=metric)


@pytest.mark.parametrize("metric", ["cosine", "correlation", "seuclidean", "mahalanobis", "dice"])
@pytest.mark.parametrize("rows", [X[:1], np.zeros((30, 3)), np.full((30, 3), 0.1)])
def test_constant_rows_are_one_node(metric, rows):
    assert fit(rows, metric=metric).graph_.node_sizes.tolist() == [len(rows)]


@pytest.mark.parametrize("convert", [np.asarray, np.float32, pd.DataFrame])
def test_precomputed_distances_give_the_graph_of_the_features(build, convert):
    rows = np.vstack([ring(), ring()[:50]])
    distances = convert(pairwise_distances(rows))
    assert build(distances, rows[:, 0], metric="precomputed") == build(rows, rows[:, 0])


def test_a_table_of_whole_distances_holds_no_ids():
    line = np.arange(40)
    table = pd.DataFrame(np.abs(line[:, None] - line)).add_prefix("id_")
    assert fit(table, line, metric="precomputed").graph_.betti == (1, 0)


def test_distances_read_as_features_get_a_warning_and_can_be_put_right():
    rows = ring()
    with pytest.warns(UserWarning, match='metric="precomputed"'):
        mapper = fit(pairwise_distances(rows))
    assert outline(mapper.update(metric="precomputed")) == outline(fit(rows))


def test_degrees_under_haversine_get_a_warning():
    with pytest.warns(UserWarning, match="numpy.radians"):
        fit(60 * X[:, :2], metric="haversine")


@pytest.mark.parametrize(
    ("rows", "metric", "message"),
    [
        (X, "precomputed", "square matrix"),
        (-pairwise_distances(X), "precomputed", "below 0"),
        (np.exp(-pairwise_distances(X)), "precomputed", "similarities"),
        (np.triu(pairwise_distances(X)), "precomputed", "one triangle"),
        (csr_array(X), "chebyshev", "needs dense rows"),
        (X, "haversine", "5 columns"),
        (X, lambda a, b: np.nan, "undefined for some rows"),
        (X, "cosin", "metric must be"),
    ],
)
def test_data_that_does_not_suit_the_metric_is_explained(build, rows, metric, message):
    with pytest.raises(ValueError, match=message):
        build(rows, X[:, 0], metric=metric)
