import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats

from densitymapper.data.table import Table
from densitymapper.explain.contrast import contrast
from densitymapper.explain.text import read_text


def test_planted_differences_come_first_whatever_their_units():
    rng = np.random.default_rng(0)
    chosen = np.arange(400) < 200
    data = pd.DataFrame(rng.normal(0, 1000, (400, 30)))
    data["id"] = np.arange(400)
    data["name"] = [f"row {i}" for i in range(400)]
    data["tiny"] = (rng.normal(size=400) - 3 * chosen) * 1e-6
    data["group"] = np.where(chosen, "a", "b")
    data["when"] = pd.Timestamp("2024") + pd.to_timedelta(rng.normal(chosen * 9, 9), "D")
    found = contrast(Table(data), np.flatnonzero(chosen), top=3)
    assert [each.column for each in found] == ["group", "tiny", "when"]
    assert str(found[0]) == "group: a: 100% against 0%"
    assert found[1].score == pytest.approx(np.corrcoef(chosen, data["tiny"])[0, 1])
    assert found[1].inside == pytest.approx(data["tiny"][chosen].mean())
    assert found[2].summary.startswith("2024-01-")


def test_gaps_are_skipped_and_constants_never_differ():
    data = pd.DataFrame({"gappy": [1, None, 5, 7], "flat": 0.1, "absent": [None, None, 1, 2]})
    (found,) = contrast(Table(data), [0, 1])
    assert (found.column, found.inside, found.outside) == ("gappy", 1, 6)


def test_sparse_and_dense_agree():
    values = np.random.default_rng(0).poisson(0.2, (300, 100))
    values[:50, 77] += 2
    found = contrast(Table(sparse.csr_matrix(values)), range(50))
    assert found[0].column == "x77"
    assert found == contrast(Table(values), range(50))


@pytest.mark.parametrize("rows", [[], [0, 1]])
def test_no_rows_or_all_rows_have_no_contrast(rows):
    assert contrast(Table([[1.0], [2.0]]), rows) == []


def test_one_group_is_compared_with_another():
    table = Table(pd.DataFrame({"x": [1.5, 2.5, 10.5, 20.5, 500]}))
    (found,) = contrast(table, [0, 1], against=[2, 3])
    assert (found.inside, found.outside) == (2, 15.5)
    bars = found.histogram
    assert bars.inside == (np.histogram([1.5, 2.5], bars.edges)[0] / 2).tolist()
    assert bars.outside == (np.histogram([10.5, 20.5], bars.edges)[0] / 2).tolist()


@pytest.mark.parametrize(
    ("values", "summary"),
    [
        ([51.5012, 51.5034], "51.5012 against 51.5034"),
        ([1e9 + 0.25, 1e9 + 0.75], "1000000000.25 against 1000000000.75"),
        ([0.0, 123.456], "0 against 123.5"),
    ],
)
def test_summaries_have_the_digits_that_differ(values, summary):
    assert contrast(Table(pd.DataFrame({"x": values})), [0])[0].summary == summary


def test_words_are_compared_and_get_no_q():
    said = [f"we like {'tea' if row < 30 else 'rum'} number{row}" for row in range(90)]
    table = Table(pd.DataFrame({"said": said}))
    (found,) = contrast(table, range(30), texts=read_text("said", table))
    assert (str(found), found.q) == ("said: tea: 100% against 0%", None)


def test_q_is_scipys_and_only_for_columns_that_did_not_build_the_graph():
    rng, chosen = np.random.default_rng(0), np.arange(200) < 60
    data = pd.DataFrame(rng.normal(size=(200, 3)) + np.outer(chosen, [2, 0.5, 0]), columns=[*"abc"])
    data["kind"] = np.where(rng.uniform(size=200) < 0.3 + 0.3 * chosen, "yes", "no")
    q = {each.column: each.q for each in contrast(Table(data), range(60), built=["a"])}
    p = [stats.mannwhitneyu(data[name][chosen], data[name][~chosen]).pvalue for name in "bc"]
    counts = pd.crosstab(chosen, data["kind"])
    p.append(2 * stats.fisher_exact(counts, alternative="greater").pvalue)
    assert q["a"] is None
    assert [q["b"], q["c"], q["kind"]] == pytest.approx(stats.false_discovery_control(p))


@pytest.mark.parametrize("size", [4, 30, 200])
def test_q_is_calibrated_on_noise(size):
    """With nothing to find, q <= 0.1 may turn up in a tenth of the selections."""
    rng, n = np.random.default_rng(size), 400
    columns = [
        rng.normal(size=(n, 8)),
        rng.lognormal(0, 3, (n, 8)),
        rng.poisson(0.02, (n, 8)),
        rng.poisson(1, (n, 8)),
        np.where(rng.uniform(size=(n, 8)) < 0.5, np.nan, rng.normal(size=(n, 8))),
    ]
    data = pd.DataFrame(np.hstack(columns)).assign(kind=rng.zipf(2, n).clip(max=30))
    table = Table(data.astype({"kind": "category"}))
    least = [
        min(each.q for each in contrast(table, rng.choice(n, size, replace=False)))
        for _ in range(120)
    ]
    assert np.mean(np.array(least) <= 0.1) <= 0.15
    assert min(least) < 0.3
