import datetime as dt
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from sklearn.datasets import load_breast_cancer, load_digits

from densitymapper.view.table import UserTable

COLUMNS = {
    "patient_id": [901, 457, 333, 128],
    "height": [1.5, 1.6, 1.7, 1.8],
    "visits": [1, 2, 2, 1],
    "city": ["Oslo", "New Oslo", None, "=1+1"],
    "seen": [dt.date(2024, 3, 1), dt.date(2024, 3, 31), dt.date(2024, 4, 1), None],
    "cured": [True, False, True, True],
    "blank": [None] * 4,
}
MAKERS = {
    "pandas": pd.DataFrame,
    "nullable": lambda columns: pd.DataFrame(columns).convert_dtypes(),
    "arrow": lambda columns: pd.DataFrame(columns).convert_dtypes(dtype_backend="pyarrow"),
    "objects": lambda columns: pd.DataFrame(columns).astype({"height": object, "city": object}),
    "polars": pl.DataFrame,
}


@pytest.fixture(params=MAKERS)
def make(request):
    return MAKERS[request.param]


def test_only_measurements_are_features(make):
    table = UserTable(make(COLUMNS))
    assert table.features == ["height", "visits"]
    assert table.left_out == {
        "patient_id": "looks like a row id",
        "city": "text",
        "seen": "dates",
        "cured": "true or false",
        "blank": "empty",
    }
    np.testing.assert_array_equal(table.matrix(), np.c_[COLUMNS["height"], COLUMNS["visits"]])


def test_named_features_override_the_rules(make):
    table = UserTable(make(COLUMNS), features=["cured", "patient_id"])
    np.testing.assert_array_equal(table.matrix(), np.c_[COLUMNS["cured"], COLUMNS["patient_id"]])
    assert table.left_out["height"] == "not in features"
    with pytest.raises(ValueError, match="'city' holds text"):
        table.matrix(["city"])
    with pytest.raises(ValueError, match="Did you mean 'height'"):
        table.matrix(["hieght"])


def test_gaps_name_the_column_the_rows_and_the_fix(make):
    table = UserTable(make(COLUMNS | {"weight": [60.5, None, 70.0, None]}))
    with pytest.raises(ValueError, match=r"2 of 4 rows.*1, 3.*'weight'.*features="):
        table.matrix()
    assert table.matrix(["height"]).shape == (4, 1)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("oslo", [0]),
        ("osl", [0, 1]),
        ("457", [1]),
        ("3", [3]),
        ("2024-03", [0, 1]),
        ("visits = 2", [1, 2]),
        ("=1+1", [3]),
        ("nowhere", []),
        ("", []),
    ],
)
def test_find(make, text, rows):
    assert UserTable(make(COLUMNS)).find(text).tolist() == rows


def test_preview_is_text_with_blank_gaps(make):
    preview = UserTable(make(COLUMNS)).preview([2, 3], limit=1)
    assert preview["ids"] == ["2"]
    cells = dict(zip(preview["columns"], preview["cells"][0], strict=True))
    assert cells == {
        "patient_id": "333",
        "height": "1.7",
        "visits": "2",
        "city": "",
        "seen": "2024-04-01",
        "cured": "True",
    }


def test_take_keeps_the_type(make):
    data = make(COLUMNS)
    assert UserTable(data).take([1, 3]).equals(data[1::2])
    assert UserTable(data).take([]).shape == (0, len(COLUMNS))


@pytest.mark.parametrize(
    ("index", "ids", "query"),
    [
        (pd.Index(["a", "b", "b"]), ["b", "b"], "b"),
        (pd.Index([7, 0, 0]), ["0", "0"], "0"),
        (pd.date_range("2024-01-31", periods=3), ["2024-02-01", "2024-02-02"], "2024-02"),
        (pd.MultiIndex.from_arrays([list("abb"), [1, 1, 2]]), ["('b', 1)", "('b', 2)"], "b"),
    ],
)
def test_any_index(index, ids, query):
    table = UserTable(pd.DataFrame({"x": [0.5, 1.5, 2.5]}, index))
    assert table.row_ids([1, 2]) == ids
    assert table.take([1, 2]).index.equals(index[1:])
    assert table.find(query).tolist() == [1, 2]


@pytest.mark.parametrize(
    ("labels", "names"),
    [
        ([2, 0, 1], ["2", "0", "1"]),
        (["a", "a", "a (2)"], ["a", "a (2)", "a (2) (2)"]),
        (pd.MultiIndex.from_product([["a"], [1, 2, 3]]), ["a / 1", "a / 2", "a / 3"]),
    ],
)
def test_any_column_labels(labels, names):
    values = np.random.default_rng(0).normal(size=(5, 3))
    table = UserTable(pd.DataFrame(values, columns=labels))
    assert table.columns == names
    np.testing.assert_array_equal(table.matrix(), values)
    np.testing.assert_array_equal(table.column(labels[0]).values, values[:, 0])


def test_a_lens_is_left_out_only_if_it_dwarfs_the_rest():
    rng = np.random.default_rng(0)
    data = pd.DataFrame(rng.normal(size=(200, 2)), columns=["x", "y"])
    data["year"] = rng.integers(1990, 2020, 200)
    for lens in ("year", ["x", "year"], data["year"]):
        assert UserTable(data, lens=lens).features == ["x", "y"]
    assert UserTable(data[["x", "y"]], lens="x").features == ["x", "y"]
    assert UserTable(data[["year"]], lens="year").features == ["year"]


def test_indicators_and_decimals_are_measurements():
    assert UserTable(pd.get_dummies(pd.Series(list("aba")))).matrix().tolist()[1] == [0, 1]
    assert UserTable(pd.DataFrame({"price": [Decimal("1.5")]})).matrix().tolist() == [[1.5]]


def test_a_table_without_features_says_why():
    with pytest.raises(ValueError, match=r"No column is a feature.*city: text"):
        UserTable(pd.DataFrame({"city": ["Oslo"]})).matrix()


def test_standardising_is_suggested_for_mixed_units_only():
    assert not UserTable(load_digits().data).suggests_standardising
    table = UserTable(load_breast_cancer(as_frame=True).data)
    assert table.suggests_standardising
    np.testing.assert_allclose(table.to_fit(table.features, True).values.std(axis=0), 1)


def test_sparse_data_stays_sparse():
    shape = (200_000, 100_000)  # 160 GB if dense
    data = sparse.coo_array(([2.0, 4.0], ([0, 5], [1, 99_999])), shape)
    table = UserTable(data)
    assert table.to_fit(table.features, True).values.nnz == 2
    assert table.take([5]).sum() == 4
    assert table.column("x1").values[:2].tolist() == [2, 0]
    assert table.preview([0])["cells"][0][:2] == ["0", "2"]
    assert not table.suggests_standardising


def test_a_column_of_vectors_is_left_out_with_the_fix(make):
    table = UserTable(make(COLUMNS | {"embedding": [[0.5, 1.5]] * 4}))
    assert table.left_out["embedding"].startswith("lists")
    assert table.find("0.5").tolist() == []
    with pytest.raises(ValueError, match=r"numpy\.stack"):
        table.matrix(["embedding"])


def test_periods_are_dates_and_masks_are_gaps():
    months = pd.DataFrame({"month": pd.period_range("1970-01", periods=2, freq="M")})
    assert UserTable(months).column("month").values.tolist() == [0, 31 * 86400]
    np.testing.assert_array_equal(
        UserTable(np.ma.masked_equal([1, 9], 9)).matrix(), [[1], [np.nan]]
    )


@pytest.mark.parametrize(
    "make",
    [
        pd.DataFrame,
        lambda columns: pd.DataFrame(columns).astype({"day": object}),
        lambda columns: pd.DataFrame(columns).convert_dtypes(dtype_backend="pyarrow"),
        lambda columns: pl.from_pandas(pd.DataFrame(columns)),
    ],
)
def test_zoned_times_are_found_by_their_own_clock_and_measured_in_utc(make):
    days = pd.to_datetime(["2024-02-29", "2024-03-01", None, "2024-04-01"])
    days = days.tz_localize("Europe/Paris")
    table = UserTable(make({"day": days, "x": [0.5, 1.5, 2.5, 4.5]}))
    assert table.find("2024-03").tolist() == table.find("day=2024-03-01").tolist() == [1]
    labels = table.column("day").as_categories().labels
    assert labels.tolist() == ["2024-02-29", "2024-03-01", "2024-04-01"]
    assert table.numbers(["day"])[[0, 1, 3], 0].tolist() == [d.timestamp() for d in days.dropna()]
