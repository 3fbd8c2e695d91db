import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from densitymapper.explain.contrast import contrast
from densitymapper.view.table import UserTable


def test_planted_differences_come_first_whatever_their_units():
    rng = np.random.default_rng(0)
    chosen = np.arange(400) < 200
    data = pd.DataFrame(rng.normal(0, 1000, (400, 30)))
    data["id"] = np.arange(400)
    data["name"] = [f"row {i}" for i in range(400)]
    data["tiny"] = (rng.normal(size=400) - 3 * chosen) * 1e-6
    data["group"] = np.where(chosen, "a", "b")
    data["when"] = pd.Timestamp("2024") + pd.to_timedelta(rng.normal(chosen * 9, 9), "D")
    found = contrast(UserTable(data), np.flatnonzero(chosen), top=3)
    assert [each.column for each in found] == ["group", "tiny", "when"]
    assert str(found[0]) == "group: a: 100% against 0%"
    assert found[1].score == pytest.approx(np.corrcoef(chosen, data["tiny"])[0, 1])
    assert found[1].inside == pytest.approx(data["tiny"][chosen].mean())
    assert found[2].summary.startswith("2024-01-")


def test_gaps_are_skipped_and_constants_never_differ():
    data = pd.DataFrame({"gappy": [1, None, 5, 7], "flat": 0.1, "absent": [None, None, 1, 2]})
    (found,) = contrast(UserTable(data), [0, 1])
    assert (found.column, found.inside, found.outside) == ("gappy", 1, 6)


def test_sparse_and_dense_agree():
    values = np.random.default_rng(0).poisson(0.2, (300, 100))
    values[:50, 77] += 2
    found = contrast(UserTable(sparse.csr_matrix(values)), range(50))
    assert found[0].column == "x77"
    assert found == contrast(UserTable(values), range(50))


@pytest.mark.parametrize("rows", [[], [0, 1]])
def test_no_rows_or_all_rows_have_no_contrast(rows):
    assert contrast(UserTable([[1.0], [2.0]]), rows) == []
