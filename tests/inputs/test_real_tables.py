"""Gaps, categories, mixed units and misread files."""

from io import StringIO

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_digits, load_iris

import densitymapper as dm
from tests.inputs.samples import fit, ring

X = ring(600)
N = len(X)
PEOPLE = pd.DataFrame({"height": 170 + 10 * X[:, 0], "income": (5e4 + 2e4 * X[:, 1]).round()})


@pytest.fixture
def rng():
    return np.random.default_rng(1)  # the ring itself is drawn with 0


def with_gaps(rng, rows, share):
    """`share` of the rows lack one column."""
    holed, chosen = rows.copy(), np.flatnonzero(rng.random(len(rows)) < share)
    holed[chosen, rng.integers(rows.shape[1], size=len(chosen))] = np.nan
    return holed


@pytest.mark.parametrize("share", [0.05, 0.3, 0.8])
def test_rows_with_gaps_land_on_the_ring(rng, share):
    holed = with_gaps(rng, ring(1500), share)
    mapper = dm.DensityMapper().fit(holed)
    assert mapper.graph_.betti == (1, 1)
    assert len(mapper.graph_.unassigned) < 5
    assert np.quantile(abs(np.hypot(*(mapper.matrix_ / [1.5, 1]).T) - 1), 0.99) < 0.15
    np.testing.assert_array_equal(mapper.matrix_[~np.isnan(holed)], holed[~np.isnan(holed)])


def test_groups_stay_apart_when_every_row_has_gaps(rng):
    group = np.arange(N) % 3
    rows = 6 * rng.normal(size=(3, 12))[group] + rng.normal(size=(N, 12))
    rows[rng.random(rows.shape).argsort(axis=1) < 4] = np.nan
    graph = dm.DensityMapper().fit(rows).graph_
    assert graph.betti[0] == 3
    assert all(len(set(group[graph.rows(node)])) == 1 for node in range(graph.n_nodes))


def test_a_column_that_one_group_lacks_makes_no_branch(rng):
    rows = rng.normal(size=(2000, 3))
    rows[1000:] += [12, 0, np.nan]
    assert dm.DensityMapper().fit(rows).graph_.betti == (2, 0)


def test_filled_booleans_stay_booleans(rng):
    flags = np.where(rng.random(N) < 0.4, np.nan, rng.random(N) < 0.5)
    assert set(fit(np.c_[X, flags]).matrix_[:, 2]) == {0, 1}


def test_the_lens_helps_to_fill_gaps(rng):
    time = rng.random(N)
    rows = np.c_[rng.normal(0, 0.1, N), 5 * time]
    rows[::4, 1] = np.nan
    assert abs(fit(rows, time).matrix_[:, 1] - 5 * time).mean() < 0.05


def test_gaps_are_filled_alike_in_any_order_and_for_new_rows(rng):
    holed, order = with_gaps(rng, X, 0.3), rng.permutation(N)
    mapper = fit(holed)
    np.testing.assert_array_equal(fit(holed[order, ::-1]).matrix_, mapper.matrix_[order, ::-1])
    found = mapper.locate(np.r_[[[np.nan, np.nan]], holed]).toarray()
    assert not found[0].any()
    np.testing.assert_array_equal(found[1:], mapper.graph_.membership.T.toarray())


def answers(rng, n_rows=N):
    """Few kinds of row, so that many rows with a gap are alike in all that is known."""
    table = pd.DataFrame(
        {"sex": rng.choice(["f", "m"], n_rows), "deck": rng.integers(3, size=n_rows)}
    )
    age = (rng.normal(25, 6, n_rows) + 10 * table["deck"]).round()
    return table.assign(age=age.mask(rng.random(n_rows) < 0.4))


def test_alike_rows_with_a_gap_are_filled_as_their_like_vary(rng):
    table = answers(rng, 3000)
    mapper = fit(table, features=["age", "deck", "sex"], standardise=False)
    ages = table.assign(filled=mapper.matrix_[:, 0])
    for _, alike in ages.groupby(["sex", "deck"]):
        known, filled = alike["age"], alike["filled"][alike["age"].isna()]
        assert filled.mean() == pytest.approx(known.mean(), abs=2)
        assert 0.7 < filled.std() / known.std() < 1.8
    assert (mapper.locate(table) != mapper.graph_.membership.T).nnz == 0


def test_alike_rows_keep_their_draws_when_the_table_is_sorted(rng):
    table, order = answers(rng), rng.permutation(N)
    mapper, shuffled = (fit(x, features=list(table)) for x in (table, table.iloc[order]))
    np.testing.assert_allclose(shuffled.matrix_, mapper.matrix_[order])
    # Without an index nothing tells them apart, so they may swap places.
    renumbered = fit(table.iloc[order].reset_index(drop=True), features=list(table)).matrix_
    np.testing.assert_allclose(*(np.sort(x, axis=0) for x in (renumbered, mapper.matrix_)))


@pytest.mark.parametrize("n_rows", [300, 5000])
@pytest.mark.parametrize("decimals", [0, 9])
def test_rows_with_several_gaps_are_filled_alike_in_any_order(rng, n_rows, decimals):
    rows = (rng.normal(size=(n_rows, 3)) @ rng.normal(size=(3, 8))).round(decimals)
    rows[rng.random(rows.shape) < 0.2] = np.nan
    table, down, across = pd.DataFrame(rows), rng.permutation(n_rows), rng.permutation(8)
    expected = fit(table).matrix_[down][:, across]
    np.testing.assert_array_equal(fit(table.iloc[down, across]).matrix_, expected)


@pytest.mark.parametrize("gap", [np.nan, None, pd.NA])
def test_rows_that_cannot_be_placed_say_why(gap):
    rows, lens = X.astype(object), X[:, 0].astype(object)
    rows[4] = lens[9] = gap
    graph, kept = fit(rows, lens).graph_, np.delete(np.arange(N), [4, 9])
    reasons = {4: "without a value for any feature", 9: "without a lens value"}
    assert dict(graph.unassigned) == reasons
    assert graph.node_rows.tolist() == kept[fit(X[kept], X[kept, 0]).graph_.node_rows].tolist()


@pytest.mark.parametrize("standardise", [True, False])
@pytest.mark.parametrize("n_levels", [2, 9])
def test_a_named_category_weighs_as_a_numeric_column(rng, standardise, n_levels):
    table = PEOPLE.assign(kind=rng.choice(list("abcdefghi")[:n_levels], N))
    mapper = fit(table, features=["kind", "height", "income"], standardise=standardise)
    variances = mapper.matrix_.var(axis=0)
    assert variances[2:].sum() == pytest.approx(variances[:2].mean())
    assert mapper.locate(table.assign(kind="new")).shape == (N, mapper.graph_.n_nodes)


def test_a_table_of_mostly_categories_is_a_branch_for_each_kind_of_row(rng):
    table = pd.DataFrame(
        {
            "name": [f"Smith, no. {row}" for row in range(N)],
            "sex": rng.choice(["female", "male"], N),
            "deck": rng.choice(["1st", "2nd"], N),
            "age": np.where(rng.random(N) < 0.2, np.nan, rng.uniform(1, 70, N).round()),
        }
    )
    graph = dm.DensityMapper().fit(table).graph_
    assert graph.columns.used == ("sex", "deck", "age")
    assert graph.betti == (4, 0)
    assert len(graph.unassigned) == 0


def test_only_columns_in_different_units_are_standardised(rng):
    check, wide = dm.DensityMapper().check, pd.DataFrame(rng.normal(size=(N, 40)))
    for table in load_digits(as_frame=True).data, load_iris(as_frame=True).data, wide:
        assert not check(table).standardised
    for table in PEOPLE, wide.assign(tiny=wide[0] / 2400), wide.assign(huge=wide[0] * 100):
        assert check(table).standardised
    assert not check(PEOPLE.to_numpy()).standardised
    for metric in "braycurtis", "jaccard", "cosine":
        assert not dm.DensityMapper(metric=metric).check(PEOPLE).standardised


def test_a_code_for_no_data_does_not_flatten_its_column():
    table = PEOPLE.copy()
    table.loc[0, "height"] = -3.4e38
    assert fit(table, "income").matrix_[1:].std(axis=0) == pytest.approx([1, 1], abs=0.01)


@pytest.mark.parametrize("n_rows", [30, 50, N])
def test_a_sorted_measurement_is_no_row_number(rng, n_rows):
    for values in rng.lognormal(14, 1.5, N), rng.normal(5e5, 1e5, N), rng.uniform(0, 1e7, N):
        table = PEOPLE.assign(price=values.round())[:n_rows].sort_values("price")
        assert "price" in dm.DensityMapper().check(table).used


@pytest.mark.parametrize("table", [PEOPLE, answers(np.random.default_rng(0))[["sex", "age"]]])
def test_a_graphs_own_results_are_no_features(table):
    graph = fit(table).graph_
    assert fit(table.join(graph.row_table())).columns_.used == graph.columns.used


@pytest.mark.parametrize(
    ("write", "cell", "fix"),
    [
        ("{:,.0f}".format, r"\d\d,\d\d\d", "thousands="),
        ("${:.2f}".format, r"\$\d+\.00", "str.replace"),
        ("{:.0f} kr".format, r"\d+ kr", "str.replace"),
        ("{:.0f}".format, r"\d+", "to_numeric"),
        (lambda pay: "?" if pay % 2 else str(pay), r"\?", "na_values"),
        (lambda pay: "#DIV/0!" if pay % 97 == 0 else pay, "#DIV/0!", "na_values"),
    ],
)
def test_numbers_read_as_text_are_named_with_a_cell_and_the_fix(write, cell, fix):
    table = PEOPLE.assign(income=PEOPLE["income"].map(write))
    for call in (
        lambda: fit(table),
        lambda: fit(table, features=["height", "income"]),
        lambda: fit(table, "income", features=["height"]),
    ):
        with pytest.raises(ValueError, match=f"'income' .* holds '{cell}'.*{fix}"):
            call()
    assert fit(table, features=["height"]).n_features_in_ == 1


TEXT = PEOPLE.assign(town="Oslo").add([0.25, 0.25, ""])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TEXT.to_csv(sep=";", index=False), "sep=';'"),
        (TEXT.to_csv(sep=";", decimal=",", index=False), "sep=';'"),
        (TEXT.to_csv(sep="\t", index=False), r"sep='\\t'"),
        (TEXT.to_csv(sep=" ", index=False), "wrong separator"),
        ("Survey of 2024\n" + TEXT.to_csv(index=False), "title"),
        ("Survey of 2024,,\n,,\n" + TEXT.to_csv(index=False), "title"),
        (TEXT.to_csv(index=False).replace("\n", "\ncm,kr,\n", 1), "second header row"),
        ("sep=,\n" + TEXT.to_csv(index=False), "skiprows=1"),
        (TEXT.to_csv(index=False) + f"{TEXT.height.sum():.2f},{TEXT.income.sum()},Total", "totals"),
    ],
    ids=range(9),
)
def test_a_misread_file_is_recognised(text, message):
    for lens in None, "height":
        with pytest.raises(ValueError, match=message):
            fit(pd.read_csv(StringIO(text)), lens)
