"""Tables as people have them give the graph of the clean array, or name the columns at fault."""

from decimal import Decimal
from io import StringIO

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_breast_cancer

from tests.inputs.samples import fit, outline, ring

pytestmark = pytest.mark.filterwarnings("error")

X = np.round(1000 * ring())
TABLE = pd.DataFrame(X, columns=["x", "y"])
N = len(X)
SHUFFLED = np.random.default_rng(0).permutation(N)

VARIANTS = {
    "shuffled index": TABLE.set_axis(SHUFFLED),
    "repeated index": TABLE.set_axis(np.arange(N) % 3),
    "text index": TABLE.set_axis([f"row {i}" for i in range(N)]),
    "date index": TABLE.set_axis(pd.date_range("2020", periods=N, tz="Europe/Oslo")),
    "multi-index": TABLE.set_axis(pd.MultiIndex.from_arrays([SHUFFLED % 2, SHUFFLED])),
    "nullable": TABLE.astype({"x": "Int32", "y": "Float64"}),
    "arrow": TABLE.convert_dtypes(dtype_backend="pyarrow"),
    "objects": TABLE.astype(object),
    "decimals": TABLE.map(Decimal),
    "arrow decimals": TABLE.astype(pd.ArrowDtype(pa.decimal128(12, 2))),
    "sparse": TABLE.astype(pd.SparseDtype(float, 0)),
    "columns swapped": TABLE[["y", "x"]],
    "polars": pl.from_pandas(TABLE),
    "polars integers": pl.from_pandas(TABLE).cast(pl.Int16),
    "polars decimals": pl.from_pandas(TABLE).cast(pl.Decimal(12, 2)),
    "pyarrow": pa.table(TABLE),
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_table_gives_the_graph_of_its_numbers(build, variant):
    assert build(VARIANTS[variant], X[:, 0]) == build(X, X[:, 0])


@pytest.mark.parametrize("variant", VARIANTS)
def test_its_column_is_a_lens_by_name_or_by_value(variant):
    table, expected = VARIANTS[variant], outline(fit(X, X[:, 0]))
    for lens in "x", table["x"], lambda table: table["x"]:
        mapper = fit(table, lens)
        assert outline(mapper) == expected
    assert outline(mapper.update(lens=None)) == outline(fit(X))


@pytest.mark.parametrize(
    "labels",
    [[0, 1], [1, 0], [2020.5, 2021.5], [("a", "x"), ("a", "y")], pd.date_range("2020", periods=2)],
    ids=str,
)
def test_columns_with_any_labels(labels):
    table = TABLE.set_axis(pd.Index(labels), axis=1)
    assert outline(fit(table, labels[1])) == outline(fit(X, X[:, 1]))
    for both in list(labels), table.columns:
        assert outline(fit(table, both)) == outline(fit(X, X))


def test_repeated_column_names(build):
    table = TABLE.set_axis(["a", "a"], axis=1)
    assert build(table, X[:, 0]) == build(X, X[:, 0])
    assert (fit(table).locate(table) != fit(X).locate(X)).nnz == 0
    with pytest.raises(ValueError, match="several columns of that name"):
        fit(table, "a")


def test_true_and_false_count_as_one_and_zero():
    flag = X[:, 1] > 0
    expected = outline(fit(np.c_[X / 1000, flag]))
    table = (TABLE / 1000).assign(flag=flag)
    for each in table, table.astype({"flag": "boolean"}), pl.from_pandas(table):
        assert outline(fit(each)) == expected


def test_the_graph_keeps_the_index_and_goes_by_position():
    graph = fit(VARIANTS["shuffled index"], "x").graph_
    assert graph.index.tolist() == SHUFFLED.tolist()


def test_a_csv_with_an_id_a_label_and_an_empty_column(build):
    features, target = load_breast_cancer(return_X_y=True, as_frame=True)
    ids = np.random.default_rng(0).integers(10_000, 10**8, len(features))
    text = features.assign(id=ids, diagnosis=target.map({0: "M", 1: "B"})).to_csv(index=False)
    table = pd.read_csv(StringIO(text.replace("\n", ",\n")))
    assert build(table, target) == build(
        pd.read_csv(StringIO(features.to_csv(index=False))), target
    )
    left_out = {"id": "row id", "diagnosis": "category", "Unnamed: 32": "empty"}
    assert fit(table).columns_.left_out == left_out


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("customerID", SHUFFLED * 7, "row id"),
        ("patient_id", SHUFFLED // 4 * 1.0, "row id"),
        ("id", pd.array(SHUFFLED, object), "row id"),
        ("Unnamed: 0", np.arange(N), "row id"),
        ("invoice no", SHUFFLED * 1300, "row id"),
        ("anything", SHUFFLED + 1.0, "row id"),
        ("a sample, shuffled", np.random.default_rng(0).choice(5000, N, replace=False), "row id"),
        ("digits", SHUFFLED.astype(str), "row id"),
        ("padded", [f"{i:05}" for i in SHUFFLED * 77], "row id"),
        ("ticket", [f"A/{i}" if i % 4 == 0 else str(i) for i in SHUFFLED], "text"),
        ("year", 2007 + SHUFFLED % 3, "label"),
        ("modelYear", 1970.0 + SHUFFLED % 40, "label"),
        ("target", SHUFFLED % 10, "label"),
        ("leiden", (SHUFFLED % 9).astype(str), "category"),
        ("kind", pd.Categorical(SHUFFLED % 3), "category"),
        ("when", pd.date_range("2020", periods=N), "time"),
        ("day", pd.date_range("2020", periods=N).strftime("%d.%m.%Y"), "text"),
        ("file", [f"{i}.png" for i in SHUFFLED], "text"),
        ("children", np.array(["0", "1", "2", "3+"])[SHUFFLED % 4], "category"),
        ("seldom", np.where(SHUFFLED < 9, SHUFFLED / 7, np.nan), "mostly empty"),
        ("embedding", list(X), "lists"),
        ("blank", None, "empty"),
    ],
)
def test_bookkeeping_does_not_shape_the_graph(build, name, values, reason):
    table = TABLE.assign(**{name: values})
    assert build(table, X[:, 0]) == build(X, X[:, 0])
    assert fit(table).columns_.left_out == {name: reason}


@pytest.mark.parametrize(
    "name", ["width", "valid", "humidity", "key", "row", "room number", "visits per year", "years"]
)
def test_a_measurement_is_not_taken_for_an_id(name):
    assert fit(TABLE.assign(**{name: SHUFFLED % 12})).n_features_in_ == 3


@pytest.mark.parametrize("column", [pd.date_range("2020", periods=N), np.arange(N)])
def test_a_date_or_counter_serves_as_the_lens_alone(column):
    table = TABLE.assign(when=column)
    for lens in "when", table["when"]:
        mapper = fit(table, lens)
        assert outline(mapper) == outline(fit(X, np.arange(N)))
    assert outline(mapper.update(lens="x")) == outline(fit(X, X[:, 0]))


@pytest.mark.parametrize(
    "convert",
    [
        lambda table: table,
        lambda table: table.astype("Int64"),
        lambda table: table.astype("Float64").astype(object),
        lambda table: table.convert_dtypes(dtype_backend="pyarrow"),
        pl.from_pandas,
        pa.table,
    ],
)
def test_gaps_are_filled_alike_in_any_storage(convert):
    table = TABLE.copy()
    table.loc[[3, 17], "y"] = np.nan
    mapper = fit(convert(table), X[:, 0])
    assert mapper.columns_.n_filled == 2
    assert outline(mapper) == outline(fit(table.to_numpy(), X[:, 0]))


def test_a_lens_in_another_row_order_is_refused():
    for table, lens in [
        (TABLE, TABLE.x.sort_values()),
        (TABLE.sort_values("y"), TABLE.x),
        (TABLE.sort_values("y"), TABLE[["x"]]),
        (TABLE.sort_values("y"), TABLE.x + TABLE.y),
    ]:
        with pytest.raises(ValueError, match=r"lens .*\.loc\[data.index\]"):
            fit(table, lens)


def test_a_series_without_the_tables_labels_goes_by_position():
    for lens in pd.Series(X[:, 0]), pd.DataFrame(X[:, 0]):
        for table in VARIANTS["text index"], TABLE.set_axis(2 * np.arange(N)):
            assert outline(fit(table, lens)) == outline(fit(X, X[:, 0]))


def test_a_transformer_picks_columns_by_name():
    lens = make_column_transformer(("passthrough", ["y"]))
    assert outline(fit(TABLE, lens)) == outline(fit(X, X[:, 1]))


def test_the_users_table_is_neither_changed_nor_kept():
    def careless(table):
        table["x"] *= 2
        return table["x"]

    table = TABLE.copy()
    mapper = fit(table, careless)
    pd.testing.assert_frame_equal(table, TABLE)
    table["y"] = 0
    assert outline(mapper.update(lens="y")) == outline(fit(X, X[:, 1]))
