"""Rows are known again after random edits to their table, and are never taken for others."""

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array

from densitymapper.data.table import Table
from densitymapper.widget.roster import match, take_roster


def places(old, new):
    roster = take_roster(Table(old), None)
    return match(roster, take_roster(Table(new), None, roster))


def measured(rng, n):
    return pd.DataFrame(rng.normal(size=(n, rng.integers(2, 9)))).add_prefix("m")


def answers(rng, n):
    """No column, and no four together, tell the rows apart."""
    return pd.DataFrame(rng.integers(3, size=(n, 30))).add_prefix("q")


@pytest.mark.parametrize("seed", range(60))
def test_rows_follow_random_edits(seed):
    rng, n = np.random.default_rng(seed), 300
    whole = (answers if seed % 4 == 0 else measured)(rng, n + 5)
    is_named = seed % 3 == 0
    whole.index = [f"row {each}" for each in range(n + 5)] if is_named else whole.index
    kept = np.delete(np.arange(n + 5), rng.choice(n, 5, replace=False))
    kept = rng.permutation(kept) if rng.random() < 0.5 else kept
    new = whole.iloc[kept].copy()
    new.iloc[(corrected := rng.integers(len(new))), rng.integers(new.shape[1])] += 7
    new = new if is_named or rng.random() < 0.5 else new.reset_index(drop=True)
    new = new[rng.permutation(new.columns)].assign(added=rng.random(len(new)))

    found, right = places(whole[:n], new), pd.Index(kept).get_indexer(range(n))
    assert ((found == right) | (found == -1)).all()
    # With no name, and nothing but small whole numbers, a corrected row is not known again.
    assert set(right[found != right]) <= (set() if is_named or seed % 4 else {corrected})


@pytest.mark.parametrize("make", [measured, answers])
@pytest.mark.parametrize("seed", range(5))
def test_another_sample_has_none_of_the_rows(make, seed):
    both = make(np.random.default_rng(seed), 400).assign(site="north")
    assert (places(both[:200], both[200:].reset_index(drop=True)) == -1).all()


@pytest.mark.parametrize("make", [measured, answers])
def test_a_column_may_go_or_change_its_units(make):
    table = make(np.random.default_rng(3), 300)
    for name in table.columns[:5]:
        for other in (table.drop(columns=name), table.assign(**{name: table[name] * 10})):
            assert places(table, other).tolist() == list(range(300))


@pytest.mark.parametrize("form", [np.asarray, csr_array, pd.DataFrame])
def test_copies_of_a_row_go_to_copies(form):
    X = np.random.default_rng(0).integers(3, size=(200, 3)).astype(float)
    found = places(form(X), form(X[::-1].copy()))
    assert sorted(found) == list(range(200))
    np.testing.assert_array_equal(X[::-1][found], X)
