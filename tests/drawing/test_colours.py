import numpy as np
import pandas as pd
import polars as pl
import pytest

from densitymapper.view import colours
from densitymapper.view.colours import colour_by, node_colouring
from densitymapper.view.table import UserTable


@pytest.mark.parametrize("aggregate", ["mean", "median", "min", "max", "std"])
def test_aggregates_skip_gaps_as_pandas_does(fit_circle, circle, aggregate):
    graph = fit_circle()
    values = pd.Series(1e9 + circle[:, 1], dtype="Float64").mask(circle[:, 0] > 0.3)
    options = {"ddof": 0} if aggregate == "std" else {}
    plain = values.astype(float)
    expected = [plain[graph.rows(node)].agg(aggregate, **options) for node in graph.node_ids]
    colouring = node_colouring(graph, values, "height", aggregate)
    np.testing.assert_allclose(colouring.values, expected, rtol=1e-14, atol=1e-6)
    assert colouring.title == f"{aggregate} height"
    assert [c == colours.MISSING_COLOUR for c in colouring.colours] == np.isnan(expected).tolist()
    assert colouring.colours[np.nanargmax(colouring.values)] == colours.NODE_SCALE[-1]


@pytest.mark.parametrize("make", [list, np.array, pd.Series, pd.Categorical, pl.Series])
def test_categories_become_shares(fit_circle, make):
    graph, labels = fit_circle(), ["b", "a", "a", None] * 150
    colouring = node_colouring(graph, make(labels), "kind")
    assert colouring.labels == ("a", "b", "missing")
    for node, shares in enumerate(colouring.shares):
        held = [labels[row] for row in graph.rows(node)]
        assert shares == pytest.approx(
            [held.count(label) / len(held) for label in ("a", "b", None)]
        )


def test_rare_categories_merge_and_numbers_sort_as_numbers(fit_circle):
    values = np.r_[np.arange(500) % 12, 100 + np.arange(100)]
    colouring = node_colouring(fit_circle(), values, "code", "shares")
    assert colouring.labels == (*map(str, range(12)), "other (100)")
    assert len(set(colouring.colours)) == 13
    np.testing.assert_allclose(colouring.shares.sum(axis=1), 1)


def test_a_date_lens_gives_dates_and_a_beta_in_time(fit_circle, circle):
    graph = fit_circle(lens=pd.Timestamp("2024") + pd.to_timedelta(circle[:, 0], "D"))
    assert colour_by(graph, "lens").kind == "date"
    assert colour_by(graph, "lens", aggregate="std").kind == "duration"
    assert colour_by(graph, "beta").kind == "duration"


def test_a_column_wins_over_a_built_in_name(fit_circle):
    graph, table = fit_circle(), UserTable(pd.DataFrame({"size": np.full(600, 0.5)}))
    np.testing.assert_array_equal(colour_by(graph, "size").values, graph.node_sizes)
    np.testing.assert_array_equal(colour_by(graph, "size", table).values, 0.5)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"color": [1, 2]}, "has 2 values, but the data has 600"),
        ({"color": np.ones((600, 2))}, "one value for each row"),
        ({"color": "betta"}, "Did you mean 'beta'"),
        ({"aggregate": "mode"}, "aggregate must be one of"),
    ],
)
def test_mistakes_are_named(fit_circle, options, message):
    with pytest.raises(ValueError, match=message):
        colour_by(fit_circle(), **options)


def test_declared_categories_stay_categories_in_their_order(fit_circle):
    graph, grades, order = fit_circle(), ["high", "low", "mid"] * 200, ("low", "mid", "high")
    for values in (pd.Categorical(grades, order, True), pl.Series(grades, dtype=pl.Enum(order))):
        series = pd.Series(values) if isinstance(values, pd.Categorical) else values
        assert node_colouring(graph, series, "grade").labels == order
    codes = pd.Series([10, 9, None] * 200, dtype="category")
    assert node_colouring(graph, codes, "code").labels == ("9", "10", "missing")
