"""X as any kind of array gives the graph of the same numbers in float64."""

import tracemalloc

import numpy as np
import pytest
from scipy import sparse
from sklearn.cluster import DBSCAN

from tests.inputs.samples import fit, outline, ring

pytestmark = pytest.mark.filterwarnings("error", "ignore:the matrix subclass")

X = np.round(40 * ring() + 64)  # whole numbers that every dtype holds
LENS = X[:, 0].copy()


@pytest.mark.parametrize(
    "dtype", ["i1", "u1", "i2", "u4", "i8", "u8", "f2", "f4", ">f8", np.longdouble, object]
)
def test_any_numeric_dtype(build, dtype):
    assert build(X.astype(dtype), LENS.astype(dtype)) == build(X, LENS)


def test_booleans(build):
    bits = np.random.default_rng(0).random((200, 12)) < 0.5
    assert build(bits, bits[:, 0]) == build(bits * 1.0, bits[:, 0] * 1.0)


@pytest.mark.parametrize(
    "convert",
    [
        np.ndarray.tolist,
        lambda X: tuple(map(tuple, X)),
        list,
        np.asfortranarray,
        lambda X: np.repeat(X, 2, axis=1)[:, ::2],
        lambda X: np.broadcast_to(X, X.shape),
        np.asmatrix,
        np.ma.masked_invalid,
    ],
)
def test_any_container(build, convert):
    assert build(convert(X), convert(LENS[:, None])) == build(X, LENS)


@pytest.mark.parametrize(
    "convert",
    [sparse.csr_matrix, sparse.csc_array, sparse.coo_array, sparse.lil_matrix, sparse.dok_array],
)
def test_any_sparse_format(build, convert):
    rows = ring()
    assert build(convert(rows), rows[:, 0]) == build(rows, rows[:, 0])


def test_sparse_rows_far_from_the_origin(build):
    rows = ring()
    far = sparse.csr_array(np.c_[rows + 1e9, np.zeros_like(rows)])
    assert build(far, rows[:, 0]) == build(rows, rows[:, 0])


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_sparse_rows_are_never_made_dense(metric):
    rows = sparse.hstack([ring(), sparse.csr_array((400, 50_000))], format="csr")
    fit(rows[:50], metric=metric)  # compiling takes memory too
    tracemalloc.start()
    mapper = fit(rows, metric=metric)
    mapper.locate(rows)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 400 * 50_000 * 8 / 4
    assert outline(mapper) == outline(fit(ring(), metric=metric))


@pytest.mark.parametrize("widening", ["local", "sigmoid", "none"])
@pytest.mark.parametrize("convert", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize(
    ("rows", "lens"),
    [
        (X[:1], None),
        (X[:1], [3.0]),
        (X[:2], None),
        (X[:3], X[:3]),
        (X[:, :1], None),
        (X, np.full(len(X), 0.1)),
        (X, np.c_[LENS, np.zeros(len(X))]),
        (np.zeros_like(X), None),
        (np.full_like(X, 0.1), None),
        (np.full_like(X, 0.1), LENS),
    ],
)
def test_degenerate_data_is_all_in_nodes(rows, lens, convert, widening):
    mapper = fit(convert(rows), lens, widening=widening)
    assert len(mapper.graph_.unassigned) == 0
    assert 1 <= mapper.graph_.betti[0] <= min(len(rows), 3)
    assert np.isfinite(mapper.beta_).all()
    assert np.isfinite(mapper.graph_.edge_weights).all()


def test_degenerate_data_has_the_plain_answer(build):
    everything = frozenset(range(len(X)))
    assert list(build(X[:1], [3.0])[0]) == [{0}]
    assert list(build(X, np.ones(len(X)))[0].elements()) == [everything]
    assert build(np.c_[X, np.full(len(X), 0.1)], LENS) == build(X, LENS)


@pytest.mark.parametrize("metric", ["euclidean", "cosine", "correlation", "mahalanobis"])
def test_the_users_arrays_are_neither_changed_nor_kept(metric):
    rows, lens = np.c_[X, ring(seed=1)], LENS.copy()
    before = rows.copy()
    mapper = fit(rows, lens, metric=metric, widening="none", clusterer=DBSCAN(9))
    assert np.array_equal(rows, before)
    assert np.array_equal(lens, LENS)
    rows[:], lens[:] = 0, 0
    expected = fit(before, LENS, metric=metric)
    assert outline(mapper.update(widening="local", clusterer=None)) == outline(expected)


def test_an_untidy_sparse_matrix_stays_as_it_was(build):
    rows = ring()
    halves = np.c_[rows[:, ::-1], rows] / 2
    untidy = sparse.csr_matrix((halves.flatten(), [1, 0, 0, 1] * 400, np.arange(401) * 4))
    assert build(untidy, rows[:, 0]) == build(rows, rows[:, 0])
    assert np.array_equal(untidy.data, halves.ravel())
