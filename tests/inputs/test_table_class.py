import datetime as dt

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse

import densitymapper as dm
from densitymapper.data.table import Table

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


def test_measurements_and_booleans_are_features(make):
    mapper = dm.DensityMapper().fit(make(COLUMNS))
    assert mapper.feature_names_in_.tolist() == ["height", "visits", "cured"]
    assert str(mapper.columns_) == (
        "3 columns: height, visits, cured. "
        "Left out: patient_id (row id); city (text); seen (time); blank (empty)."
    )
    expected = np.c_[COLUMNS["height"], COLUMNS["visits"], COLUMNS["cured"]]
    np.testing.assert_array_equal(mapper.matrix_, expected)


def test_named_features_override_the_rules(make):
    mapper = dm.DensityMapper(features=["cured", "patient_id"], standardise=False)
    mapper.fit(make(COLUMNS))
    np.testing.assert_array_equal(mapper.matrix_, np.c_[COLUMNS["cured"], COLUMNS["patient_id"]])
    assert mapper.columns_.left_out["height"] == "not in features"
    with pytest.raises(ValueError, match="Did you mean 'height'"):
        mapper.update(features=["hieght"])


def test_long_integers_keep_every_digit(make):
    ids = [17 * 10**17 + 1, 17 * 10**17 + 2]
    assert Table(make({"height": [1, 2], "city": ids})).column("city").stored.tolist() == ids


def test_preview_is_text_with_blank_gaps(make):
    preview = Table(make(COLUMNS)).preview([2, 3], limit=1)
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
    assert Table(data).take([1, 3]).equals(data[1::2])
    assert Table(data).take([]).shape == (0, len(COLUMNS))


@pytest.mark.parametrize(
    ("index", "ids"),
    [
        (pd.Index(["a", "b", "b"]), ["b", "b"]),
        (pd.Index([7, 0, 0]), ["0", "0"]),
        (pd.date_range("2024-01-31", periods=3), ["2024-02-01", "2024-02-02"]),
        (pd.MultiIndex.from_arrays([list("abb"), [1, 1, 2]]), ["('b', 1)", "('b', 2)"]),
    ],
)
def test_any_index(index, ids):
    table = Table(pd.DataFrame({"x": [0.5, 1.5, 2.5]}, index))
    assert table.row_ids([1, 2]) == ids
    assert table.take([1, 2]).index.equals(index[1:])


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
    table = Table(pd.DataFrame(values, columns=labels))
    assert table.columns == names
    np.testing.assert_array_equal(table.numbers(names), values)
    np.testing.assert_array_equal(table.column(labels[0]).values, values[:, 0])


def test_a_lens_is_left_out_only_if_it_dwarfs_the_rest():
    rng = np.random.default_rng(0)
    data = pd.DataFrame(rng.normal(size=(200, 2)), columns=["x", "y"])
    data["when"] = rng.integers(1990, 2020, 200)
    check = dm.DensityMapper().check
    for lens in ("when", ["x", "when"], data["when"]):
        assert check(data, lens).used == ("x", "y")
    assert check(data, "x").used == ("x", "y", "when")
    assert check(data[["when"]], "when").used == ("when",)


def test_a_table_without_features_says_why():
    with pytest.raises(ValueError, match=r"No column is a feature.*city: text"):
        dm.DensityMapper().fit(pd.DataFrame({"city": ["Oslo", "Rome", "Lima"]}))


def test_sparse_data_stays_sparse():
    shape = (200_000, 100_000)  # 160 GB if dense
    table = Table(sparse.coo_array(([2.0, 4.0], ([0, 5], [1, 99_999])), shape))
    assert dm.DensityMapper(standardise=True).check(table).n_features == 100_000
    assert table.take([5]).sum() == 4
    assert table.column("x1").values[:2].tolist() == [2, 0]
    assert table.preview([0])["cells"][0][:2] == ["0", "2"]


def test_a_column_of_vectors_is_left_out_with_the_fix(make):
    data = make(COLUMNS | {"embedding": [[0.5, 1.5]] * 4})
    assert dm.DensityMapper().check(data).left_out["embedding"] == "lists"
    for features, table in (["embedding", "height"], data), (None, data[["city", "embedding"]]):
        with pytest.raises(ValueError, match="features='embedding'"):
            dm.DensityMapper(features=features).fit(table)


@pytest.mark.parametrize(
    "make",
    [
        lambda rows: pd.DataFrame({"vector": rows}),
        lambda rows: pd.DataFrame({"vector": [row and np.array(row) for row in rows]}),
        lambda rows: pa.table({"vector": rows}),
        lambda rows: pa.table({"vector": rows}).to_pandas(types_mapper=pd.ArrowDtype),
        lambda rows: pl.DataFrame({"vector": rows}),
        lambda rows: pl.DataFrame({"vector": rows}, {"vector": pl.Array(pl.Float64, 2)}),
    ],
)
def test_a_column_of_vectors_can_be_the_features(make):
    X = np.random.default_rng(0).normal(size=(100, 2)) * [100, 1]
    data = make([*X.tolist(), None])
    for features in "vector", ["vector"]:
        mapper = dm.DensityMapper(features=features).fit(data)
        np.testing.assert_array_equal(mapper.matrix_, X)
    assert str(mapper.columns_) == "2 columns of vector."
    assert mapper.graph_.unassigned[100] == "without a value for any feature"
    assert (mapper.locate(data)[:100] != mapper.locate(X)).nnz == 0
    widget = dm.MapperWidget(data, features="vector")
    assert widget.graph.node_rows.tolist() == mapper.graph_.node_rows.tolist()


@pytest.mark.parametrize("cells", [[[0.5], [0.5, 1.5]], [["a", "b"], ["c", "d"]]])
def test_other_lists_cannot_be_the_features(make, cells):
    with pytest.raises(ValueError, match=r"'tags' needs a list of numbers .* same length"):
        dm.DensityMapper(features="tags").fit(make(COLUMNS | {"tags": 2 * cells}))


@pytest.mark.parametrize("zone", [None, "UTC"])
@pytest.mark.parametrize(
    "make",
    [
        pd.DataFrame,
        pa.table,
        pl.from_pandas,
        lambda x: pa.table(x).to_pandas(types_mapper=pd.ArrowDtype),
    ],
)
def test_a_date_may_lie_beyond_the_range_of_nanoseconds(make, zone):
    days = pd.Series(np.array(["9999-12-31", "1500-01-01"], "M8[us]")).dt.tz_localize(zone)
    table = Table(make(pd.DataFrame({"until": days})))
    assert table.column("until").as_categories().labels.tolist() == ["1500-01-01", "9999-12-31"]
    assert table.numbers(["until"])[0, 0] == 253_402_214_400


def test_arrow_string_views():
    plain = pa.table({"x": [0.5, 1.5, 2.5], "city": ["Oslo", None, "Oslo"]})
    views = plain.cast(pa.schema([("x", pa.float64()), ("city", pa.string_view())]))
    for data in views, views.to_pandas(types_mapper=pd.ArrowDtype):
        table = Table(data)
        assert table.column("city").codes.tolist() == [0, -1, 0]
        assert table.preview([2, 1])["cells"] == [["Oslo", "2.5"], ["", "1.5"]]
        assert len(table.take([0, 2])) == 2


def test_later_changes_to_the_data_do_not_reach_it():
    array = np.arange(6.0).reshape(3, 2)
    frame, matrix, colour = pd.DataFrame(array.copy()), sparse.csr_array(array), np.arange(3)
    tables = [Table(each) for each in (array, frame, matrix)]
    column = tables[0].per_row(colour, "color")
    array[:] = frame.iloc[:] = matrix.data[:] = colour[:] = 9
    assert [table.column(1).values.tolist() for table in tables] == [[1, 3, 5]] * 3
    assert column.values.tolist() == column.stored.tolist() == [0, 1, 2]


def test_periods_are_dates_and_masks_are_gaps():
    months = pd.DataFrame({"month": pd.period_range("1970-01", periods=2, freq="M")})
    assert Table(months).column("month").values.tolist() == [0, 31 * 86400]
    masked = Table(np.ma.masked_equal([1, 9], 9))
    np.testing.assert_array_equal(masked.numbers(["x0"]), [[1], [np.nan]])


@pytest.mark.parametrize(
    "make",
    [
        pd.DataFrame,
        lambda columns: pd.DataFrame(columns).astype({"day": object}),
        lambda columns: pd.DataFrame(columns).convert_dtypes(dtype_backend="pyarrow"),
        lambda columns: pl.from_pandas(pd.DataFrame(columns)),
        lambda columns: pa.table(pd.DataFrame(columns)),
    ],
)
def test_zoned_times_read_by_their_own_clock_and_measured_in_utc(make):
    days = pd.to_datetime(["2024-02-29", "2024-03-01", None, "2024-04-01"])
    days = days.tz_localize("Europe/Paris")
    table = Table(make({"day": days, "x": [0.5, 1.5, 2.5, 4.5]}))
    labels = table.column("day").as_categories().labels
    assert labels.tolist() == ["2024-02-29", "2024-03-01", "2024-04-01"]
    assert table.numbers(["day"])[[0, 1, 3], 0].tolist() == [d.timestamp() for d in days.dropna()]
