"""Every kind of lens gives the values that it should."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy.sparse import csr_matrix
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import pairwise_distances
from sklearn.random_projection import GaussianRandomProjection

import densitymapper as dm
from tests.inputs.samples import fit, outline, ring

pytestmark = pytest.mark.filterwarnings("error")

X = ring()
DAYS = np.round(300 * X[:, 0]).astype(int) + 19_000  # since 1970
DATES = pd.Series(DAYS.astype("datetime64[D]"))
ZONED = DATES.dt.tz_localize("UTC").dt.tz_convert("America/New_York")
SPANS = pd.Series(DAYS.astype("timedelta64[D]"))

TIMES = {
    "date": [
        DAYS.astype("datetime64[D]"),
        DATES.astype("datetime64[ns]"),
        DATES.dt.date,
        DATES.dt.to_period("D"),
        DATES.astype("category"),
        DATES.tolist(),
        DATES.convert_dtypes(dtype_backend="pyarrow"),
        ZONED,
        ZONED.tolist(),
        pd.DatetimeIndex(ZONED),
        pl.Series(DAYS).cast(pl.Date),
        pl.from_pandas(ZONED),
        pa.chunked_array([ZONED]),
    ],
    "duration": [SPANS, SPANS.to_numpy(), SPANS.tolist(), pl.from_pandas(SPANS)],
}


@pytest.mark.parametrize(("kind", "lens"), [(k, each) for k in TIMES for each in TIMES[k]])
def test_dates_and_durations_are_seconds(kind, lens):
    read = fit(X, lens).graph_.lens
    assert read.kinds == (kind,)
    assert np.array_equal(read.values[:, 0], DAYS * 86_400)


def test_dates_give_the_graph_of_their_numbers():
    assert outline(fit(X, DATES)) == outline(fit(X, DAYS))


def test_limits_may_be_dates():
    graph = fit(X, DATES, limits=(pd.Timestamp("2022-01-01"), None), widening="none").graph_
    outside = [row for row, why in graph.unassigned.items() if "limits" in why]
    assert outside
    assert DATES[outside].max() < pd.Timestamp("2022-01-01")


@pytest.mark.parametrize("lens", [DATES, ZONED, SPANS, DATES.dt.to_period("D")])
def test_a_row_without_a_time_is_unassigned(lens):
    gappy = lens.where(lens.index != 5)
    for each in gappy, gappy.tolist():
        assert dict(fit(X, each).graph_.unassigned) == {5: "without a lens value"}


def test_columns_keep_their_names_and_kinds():
    table = pd.DataFrame({"x": X[:, 0], "y": X[:, 1], "when": DATES})
    mapper = fit(table, ["when", "y"])
    assert mapper.graph_.lens.names == ("when", "y")
    assert mapper.graph_.lens.kinds == ("date", "number")
    assert mapper.beta_.shape == (len(X), 2)
    assert fit(table, "when").beta_.shape == (len(X),)


@pytest.mark.parametrize("convert", [np.asarray, np.ndarray.tolist, pd.DataFrame, csr_matrix])
def test_a_function_of_x(convert):
    assert np.allclose(fit(convert(X), lambda X: X.sum(axis=1)).graph_.lens.values.T, X.sum(axis=1))


def test_a_function_cannot_change_x():
    def centre_in_place(rows):
        rows -= 5
        return rows[:, 0]

    rows = X.copy()
    fit(rows, centre_in_place)
    assert np.array_equal(rows, X)


def test_a_transformer_is_fitted_as_a_seeded_copy():
    transformer = PCA(2)
    assert np.allclose(fit(X, transformer).graph_.lens.values, PCA(2).fit_transform(X))
    assert not hasattr(transformer, "components_")
    first, second = (fit(X, GaussianRandomProjection(1)).graph_.lens.values for _ in range(2))
    assert np.array_equal(first, second)


@pytest.mark.parametrize("n_columns", [2, 30, 600])
@pytest.mark.parametrize("form", ["dense", "sparse", "distances"])
def test_the_first_principal_component(n_columns, form):
    rng = np.random.default_rng(0)
    rows = rng.exponential(size=(120, n_columns)) * np.r_[9, np.ones(n_columns - 1)] + 50
    expected = PCA(1, svd_solver="full").fit_transform(rows)
    if form == "distances":
        mapper = fit(pairwise_distances(rows), "pca", metric="precomputed")
    else:
        mapper = fit(csr_matrix(rows) if form == "sparse" else rows, "pca")
    assert np.allclose(mapper.graph_.lens.values, expected, atol=1e-5)


@pytest.mark.parametrize(
    ("lens", "message"),
    [
        (X[:9, 0], "lens has 9 rows but X has 400"),
        (X.T, "column_stack"),
        (X[:, :0], "no columns"),
        (X[:, :, None], r"shape \(400, 2, 1\)"),
        ([[1], [1, 2]], "different lengths"),
        (7, r"such as X\[:, 0\]"),
        ("x", "not a table"),
        (PCA, r"as in PCA\(\)"),
        (LogisticRegression(), "decision_function"),
        ([PCA(2), PCA(1)], "make_pipeline"),
        (np.linalg.norm, r"shape \(\)"),
        (DATES.astype(str), "pandas.to_datetime"),
        (DATES.astype(str).tolist(), "pandas.to_datetime"),
        ([*DATES[1:], 5], "holds something else"),
        (X[:, 0] + 1j, "holds something else"),
        (np.full(len(X), np.nan), "400 rows are without a lens value"),
        ("excentricity", "Did you mean 'eccentricity'"),
        ("pc3", "only 400 rows and 2 column"),
        ("pseudotime", r"Pseudotime\(rows\)"),
        (dm.Pseudotime([400]), "positions from 0 to 399"),
        (np.r_[X[1:, 0], np.inf], "row 399"),
    ],
)
def test_an_unusable_lens_is_explained(lens, message):
    with pytest.raises(ValueError, match=message):
        fit(X, lens)


def test_a_misspelt_column_is_reported_with_the_choices():
    with pytest.raises(ValueError, match=r"no column 'data'. Did you mean 'date'"):
        fit(pd.DataFrame({"x": X[:, 0], "date": DATES}), "data")
