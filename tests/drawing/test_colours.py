import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib import colormaps
from matplotlib.colors import to_hex, to_rgba_array
from scipy.spatial.distance import pdist

from densitymapper.data.table import Table
from densitymapper.view import colours
from densitymapper.view.colours import colour_by


@pytest.mark.parametrize("aggregate", ["mean", "median", "min", "max", "std"])
def test_aggregates_skip_gaps_as_pandas_does(fit_circle, circle, aggregate):
    graph = fit_circle()
    values = pd.Series(1e9 + circle[:, 1], dtype="Float64").mask(circle[:, 0] > 0.3)
    options = {"ddof": 0} if aggregate == "std" else {}
    plain = values.astype(float)
    expected = [plain[graph.rows(node)].agg(aggregate, **options) for node in graph.node_ids]
    colouring = colour_by(graph, values.rename("height"), aggregate=aggregate)
    np.testing.assert_allclose(colouring.values, expected, rtol=1e-14, atol=1e-6)
    assert colouring.title == f"{aggregate} height"
    assert [c == colours.MISSING_COLOUR for c in colouring.colours] == np.isnan(expected).tolist()
    assert colouring.colours[np.nanargmax(colouring.values)] == colours.NODE_SCALE[-1]


@pytest.mark.parametrize("make", [list, np.array, pd.Series, pd.Categorical, pl.Series])
def test_categories_become_shares(fit_circle, make):
    graph, labels = fit_circle(), ["b", "a", "a", None] * 150
    colouring = colour_by(graph, make(labels))
    assert colouring.labels == ("a", "b", "missing")
    for node, shares in enumerate(colouring.shares):
        held = [labels[row] for row in graph.rows(node)]
        assert shares == pytest.approx(
            [held.count(label) / len(held) for label in ("a", "b", None)]
        )


def test_rare_categories_merge_and_numbers_sort_as_numbers(fit_circle):
    values = np.r_[np.arange(500) % 40, 100 + np.arange(100)]
    colouring = colour_by(fit_circle(), values, aggregate="shares")
    assert colouring.labels == (*map(str, range(40)), "other (100)")
    assert len(set(colouring.colours)) == 41
    np.testing.assert_allclose(colouring.shares.sum(axis=1), 1)


def test_a_date_lens_gives_dates_and_a_beta_in_time(fit_circle, circle):
    graph = fit_circle(lens=pd.Timestamp("2024") + pd.to_timedelta(circle[:, 0], "D"))
    assert colour_by(graph, "lens").kind == "date"
    assert colour_by(graph, "lens", aggregate="std").kind == "duration"
    assert colour_by(graph, "beta").kind == "duration"


def test_a_column_wins_over_a_built_in_name(fit_circle):
    graph, table = fit_circle(), Table(pd.DataFrame({"size": np.full(600, 0.5)}))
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
        assert colour_by(graph, series).labels == order
    codes = pd.Series([10, 9, None] * 200, dtype="category")
    assert colour_by(graph, codes).labels == ("9", "10", "missing")


def test_a_few_whole_numbers_are_categories_unless_a_mean_is_asked_for(fit_circle):
    graph, digits = fit_circle(), np.tile([1, 8], 300)
    assert colour_by(graph, digits).labels == ("1", "8")
    assert colour_by(graph, digits.astype(float)).labels == ("1", "8")
    np.testing.assert_allclose(colour_by(graph, digits, aggregate="mean").values, 4.5, atol=0.2)


def test_shares_leaves_a_continuous_colour_alone(fit_circle, circle):
    graph, table = (
        fit_circle(),
        Table(pd.DataFrame({"y": circle[:, 1], "age": np.arange(600) % 70})),
    )
    for name in ("y", "age", "lens", "beta"):
        expected = colour_by(graph, name, table, "mean").values
        np.testing.assert_array_equal(colour_by(graph, name, table, "shares").values, expected)


def test_forty_categories_have_forty_colours(fit_circle):
    colouring = colour_by(fit_circle(), [f"kind{row % 40}" for row in range(600)])
    assert len(colouring.labels) == 40
    assert pdist(to_rgba_array(colouring.colours)).min() > 0.1


def test_free_text_is_no_colour(fit_circle):
    with pytest.raises(ValueError, match="free text"):
        colour_by(fit_circle(), [f"this is sentence {row}" for row in range(600)])


def test_palettes_are_the_users(fit_circle):
    graph, kinds = fit_circle(), np.arange(600) % 3
    for palette in ("magma", colormaps["magma"]):
        colouring = colour_by(graph, "lens", palette=palette)
        assert colouring.colours[colouring.values.argmax()] == to_hex(colormaps["magma"](1.0))
    assert colour_by(graph, "lens", palette=["red", "blue"]).stops == ("#ff0000", "#0000ff")
    assert colour_by(graph, kinds, palette="tab10").colours == ("#1f77b4", "#ff7f0e", "#2ca02c")
    first, second = colours.CATEGORY_COLOURS[:2]
    assert colour_by(graph, kinds, palette={1: first, 2.0: "red"}).colours == (
        second,
        first,
        "#ff0000",
    )


def test_a_value_for_each_node(fit_circle):
    graph = fit_circle()
    values = np.arange(graph.n_nodes)
    for each in (values, values.tolist(), pd.Series(values, graph.node_ids)[::-1]):
        np.testing.assert_array_equal(colour_by(graph, each).values, values)
    some = colour_by(graph, {graph.node_ids[1]: 5.0})
    assert (some.values[1], some.grey, some.colours[0]) == (5, "no value", colours.MISSING_COLOUR)
    assert colour_by(graph, {0: "start"}).shares[:2].tolist() == [[1, 0], [0, 1]]


@pytest.mark.parametrize(
    ("values", "options", "mean", "high"),
    [
        ([11, 12, 1], {"aggregate": "cyclic"}, 12, 12),
        ([23, 0, 1], {"aggregate": "cyclic"}, 0, 24),
        ([1, 2, 3], {"period": 12}, 2, 12),
        (
            pd.to_datetime(["2020-12-05", "2023-01-09", "2021-02-01"]),
            {"aggregate": "cyclic"},
            1,
            12,
        ),
    ],
)
def test_cycles_are_averaged_round_the_circle(fit_circle, values, options, mean, high):
    colouring = colour_by(fit_circle(1), np.tile(values, 200), **options)
    assert (colouring.values[0], colouring.high) == pytest.approx((mean, high))
    assert colouring.stops[0] == colouring.stops[-1]


def test_a_node_from_all_round_the_cycle_is_grey(fit_circle):
    colouring = colour_by(fit_circle(1), np.arange(600) % 24, aggregate="cyclic")
    assert colouring.colours == [colours.MISSING_COLOUR]
    assert "all round" in colouring.grey


def test_a_group_inside_another_still_shows(fit_circle):
    groups = colours.groups_column({"few": np.arange(60), "many": np.arange(300)}, 600)
    colouring = colour_by(fit_circle(1), groups)
    assert colouring.labels == ("few", "many", "in no group")
    assert colouring.shares.tolist() == [[0.1, 0.4, 0.5]]


@settings(derandomize=True)
@given(st.lists(st.text("ab…", max_size=30), unique=True), st.integers(6, 20))
def test_shortened_labels_stay_different(labels, width):
    assert len(set(colours.short_labels(labels, width))) == len(labels)


def test_shortened_labels_keep_the_part_that_differs():
    labels = ["pending_card_payment_in_euros", "pending_card_payment_in_pounds", "short"]
    assert colours.short_labels(labels, 18) == ["pendin…t_in_euros", "pendin…t_in_pounds", "short"]
