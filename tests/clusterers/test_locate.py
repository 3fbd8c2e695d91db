"""`locate`: the nodes that new rows fall in, for both kinds of clusterer."""

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn.cluster import DBSCAN, KMeans
from sklearn.datasets import load_digits
from sklearn.decomposition import PCA
from sklearn.exceptions import NotFittedError
from sklearn.manifold import MDS
from sklearn.metrics import pairwise_distances
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import densitymapper as dm
from tests.inputs.samples import fit, ring

X, NEW = ring(600), ring(150, seed=1)
TABLE, NEW_TABLE = (pd.DataFrame(rows, columns=["x", "y"]) for rows in (X, NEW))
both_kinds = pytest.mark.parametrize("clusterer", [None, DBSCAN(0.25)], ids=["default", "DBSCAN"])


def same(first, second):
    return first.shape == second.shape and first.nnz > 0 and (first != second).nnz == 0


@pytest.mark.parametrize("clusterer", [None, DBSCAN(0.06), KMeans(3)], ids=str)
@pytest.mark.parametrize(
    ("lens", "settings"),
    [
        (lambda X: X[:, 0], {"n_cubes": 30}),
        (lambda X: X, {"widening": "sigmoid"}),
        (lambda X: X[:, 0], {"widening": "none", "limits": (-1, 1)}),
        (lambda X: np.exp(4 * X[:, 0]), {"spacing": "quantile"}),
        (lambda X: np.round(2 * X[:, 0]), {"n_cubes": 20}),
        (None, {"metric": "manhattan"}),
    ],
)
def test_fitted_rows_fall_in_their_own_nodes(clusterer, lens, settings):
    rows = np.vstack([X, X[:40], [[0, 0], [60, 0]]])
    mapper = fit(rows, lens, clusterer=clusterer, **settings)
    assert same(mapper.locate(rows), mapper.graph_.membership.T)


@both_kinds
def test_new_rows_fall_on_their_own_side_of_the_ring(clusterer):
    mapper = fit(X, X[:, 0], clusterer=clusterer)
    found = mapper.locate(NEW, lens=NEW[:, 0])
    assert found.sum(axis=1).min() >= 1
    rows, nodes = found.nonzero()
    for row, node in zip(rows, nodes, strict=True):
        assert np.linalg.norm(X[mapper.graph_.rows(node)] - NEW[row], axis=1).min() < 0.25


@both_kinds
def test_without_widening_a_new_row_is_in_one_node_of_each_of_its_intervals(clusterer):
    mapper = fit(X, X[:, 0], clusterer=clusterer, widening="none")
    lower, upper = mapper.graph_.extents.base[0].T
    in_sets = mapper.locate(NEW, NEW[:, 0]) @ np.eye(8)[mapper.graph_.node_sets]
    assert np.array_equal(in_sets, (lower <= NEW[:, :1]) & (NEW[:, :1] <= upper))


@both_kinds
def test_rows_far_from_the_data_fall_in_no_node(clusterer):
    mapper = fit(X, X[:, 0], clusterer=clusterer)
    assert mapper.locate([[0, 0], [0, 5], [1e6, 0], X[0]], lens=[0, 0, 1e6, 40]).nnz == 0


def test_in_many_dimensions_new_digits_are_placed_and_most_noise_is_not():
    digits = np.random.default_rng(0).permutation(load_digits().data)
    mapper = fit(digits[:1500], n_cubes=15)
    assert np.mean(mapper.locate(digits[1500:]).sum(axis=1) > 0) > 0.95
    noise = np.random.default_rng(0).uniform(0, 16, (300, 64))
    assert np.mean(mapper.locate(noise).sum(axis=1) > 0) < 0.25


def embeddings(rng, n_rows, topics):
    """Each topic varies in a few directions of its own, and a little in all the others."""
    topic = rng.integers(len(topics), size=n_rows)
    weights = np.c_[np.full(n_rows, 3), rng.normal(size=(n_rows, topics.shape[1] - 1))]
    return np.einsum("ij,ijk->ik", weights, topics[topic]) + rng.normal(size=(n_rows, 300))


def texts(rng, n_rows, topics):
    own = 100 * rng.choice(topics, (n_rows, 1)) + rng.integers(100, size=(n_rows, 15))
    words = np.c_[own, rng.integers(3000, size=(n_rows, 4))]
    return csr_array(
        (np.ones(words.size), (np.indices(words.shape)[0].ravel(), words.ravel())), (n_rows, 3000)
    )


@pytest.mark.parametrize("n_rows", [300, 1500])
@pytest.mark.parametrize("make", [embeddings, texts])
def test_rows_on_other_subjects_fall_in_no_node(make, n_rows):
    rng = np.random.default_rng(0)
    topics = rng.normal(size=(16, 12, 300)) if make is embeddings else np.arange(16)
    mapper = fit(make(rng, n_rows, topics[:8]), metric="cosine")
    alike, other = (mapper.locate(make(rng, 200, each)) for each in (topics[:8], topics[8:]))
    assert np.mean(alike.sum(axis=1) > 0) > 0.95
    assert np.mean(other.sum(axis=1) > 0) < 0.1


def test_a_small_sparse_group_in_many_columns_takes_its_new_rows():
    rng = np.random.default_rng(0)
    few = 10 + 3 * rng.normal(size=(60, 3)) @ rng.normal(size=(3, 100))
    mapper = fit(np.r_[rng.normal(0, 0.1, (4000, 100)), few[:30]], clusterer=KMeans(1))
    assert np.mean(mapper.locate(few[30:]).sum(axis=1) > 0) > 0.8


def test_fitted_rows_find_themselves_where_the_search_is_approximate():
    rows = np.random.default_rng(1).lognormal(size=(12_000, 20))
    mapper = fit(rows)
    assert same(mapper.locate(rows), mapper.graph_.membership.T)


@both_kinds
def test_a_row_gets_the_same_answer_alone(clusterer):
    mapper = fit(X, clusterer=clusterer, widening="sigmoid", spacing="quantile")
    together = mapper.locate(NEW)
    assert all(same(mapper.locate(NEW[[row]]), together[[row]]) for row in range(20))


@pytest.mark.parametrize("lens", [None, "x", lambda table: table.x, PCA(1)])
def test_a_new_table_is_read_by_column_name(lens):
    mapper = fit(TABLE, lens)
    untidy = NEW_TABLE[["y", "x"]].assign(note="text").set_axis([7] * len(NEW))
    assert same(mapper.locate(untidy), mapper.locate(NEW_TABLE))


def test_sparse_dense_and_precomputed_rows_agree():
    def neighbours(mapper, rows):
        """How many nodes each new row shares with each fitted row, however they are numbered."""
        return mapper.locate(rows) @ mapper.graph_.membership

    expected = neighbours(fit(X), NEW)
    assert same(neighbours(fit(csr_array(X)), NEW), expected)
    assert same(neighbours(fit(X), csr_array(NEW)), expected)
    on_distances = fit(pairwise_distances(X), metric="precomputed")
    assert same(neighbours(on_distances, pairwise_distances(NEW, X)), expected)


def test_a_transformer_that_works_in_place_changes_no_rows():
    def located(copy):
        return fit(X + 5, make_pipeline(StandardScaler(copy=copy), PCA(1))).locate(NEW + 5)

    assert same(located(copy=False), located(copy=True))


@pytest.mark.parametrize("lens", [None, PCA(1)])
def test_new_rows_are_rescaled_as_the_fitted_features_were(lens):
    rescale = StandardScaler().fit(X).transform
    mapper = fit(TABLE, lens, standardise=True)
    assert same(mapper.locate(NEW_TABLE), fit(rescale(X), lens).locate(rescale(NEW)))


def test_an_empty_graph_holds_no_new_row():
    assert fit(X, clusterer=DBSCAN(1e-6)).locate(NEW).shape == (len(NEW), 0)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: fit(X, X[:, 0]).locate(NEW), "pass lens="),
        (lambda: fit(X).locate(NEW[:, :1]), "X has 1 features"),
        (lambda: fit(X).locate(NEW, NEW), "same kind of lens"),
        (lambda: fit(X, PCA(1)).locate(NEW, PCA(1)), "fitted afresh"),
        (lambda: fit(X).locate([[0, np.inf]]), "infinite"),
        (lambda: fit(TABLE).locate(NEW_TABLE[["x"]]), "column 'y'"),
        (lambda: fit(TABLE).locate(NEW_TABLE.assign(y="a")), "numbers in column 'y'"),
        (lambda: fit(X[:20], MDS(1, n_init=1, init="random")).locate(NEW), "MDS cannot transform"),
        (lambda: fit(pairwise_distances(X), metric="precomputed").locate(NEW), "600 fitted rows"),
    ],
)
def test_unusable_new_rows_are_explained(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_locate_needs_a_fit():
    with pytest.raises(NotFittedError):
        dm.DensityMapper().locate(NEW)
