import json
from pathlib import Path

import pandas as pd
import polars as pl
import pytest

from densitymapper.data.table import Table
from densitymapper.explain.search import search

CASES = json.loads((Path(__file__).parents[1] / "search_cases.json").read_text("utf-8"))


def series(column):
    cells = pd.Series(column["cells"], name=column["name"])
    return {
        "text": lambda: cells,
        "boolean": lambda: cells == "True",
        "date": lambda: pd.to_datetime(cells),
        "duration": lambda: pd.to_timedelta(cells.astype(float), "s"),
    }.get(column["type"], lambda: cells.astype(column["type"]))()


def frame(name):
    table = CASES["tables"][name]
    data = pd.concat(map(series, table["columns"]), axis=1)
    return data.set_index(series(table["index"])) if table["index"] else data


@pytest.mark.parametrize("case", CASES["cases"], ids=lambda case: case["query"])
def test_the_cases_that_pages_share(case):
    data = frame(case["table"])
    kinds = [data, data.convert_dtypes(convert_integer=False, dtype_backend="pyarrow")]
    if not CASES["tables"][case["table"]]["index"]:
        kinds.append(pl.from_pandas(data))
    for each in kinds:
        found = search(Table(each), case["query"])
        assert found.rows.tolist() == case["rows"]
        assert case["says"] in found.message


def test_long_ids_stay_exact_beside_a_gap_and_in_the_index():
    ids = pd.array([2**62 + 1, None, 2**62 + 2], "Int64")
    for data in (pd.DataFrame({"id": ids}), pd.DataFrame({"x": 0.5}, pd.Index(ids, name="key"))):
        assert search(Table(data), str(2**62 + 2)).rows.tolist() == [2]
    assert search(Table(pd.DataFrame({"id": ids})), "id<1").rows.tolist() == []


def test_each_level_of_an_index_is_searched_and_times_are_the_local_clocks():
    when = pd.date_range("2024-03-05 23:30", periods=2, freq="h", tz="Asia/Tokyo")
    index = pd.MultiIndex.from_arrays([["a", "b"], when], names=["site", "when"])
    table = Table(pd.DataFrame({"x": [0.5, 1.5]}, index))
    assert search(table, "site=B").rows.tolist() == search(table, "2024-03-06").rows.tolist() == [1]


def test_a_misspelt_column_gets_a_suggestion():
    assert "Did you mean diagnosis?" in search(Table(frame("records")), "diagnsis=M").message


@pytest.mark.parametrize(
    ("query", "columns"),
    [
        ("DIAGNOSIS=B and v>1 or v<0", ("diagnosis", "v")),
        ("oslo", ("site",)),
        ("row=3", ()),
        ("nowhere=1", ()),
    ],
)
def test_it_names_the_columns_that_it_matched_on(query, columns):
    assert search(Table(frame("records")), query).columns == columns


def test_a_search_within_some_rows_sees_no_others():
    table = Table(frame("records"))
    found = search(table, "oslo", within=[0, 4])
    assert (found.rows.tolist(), found.message) == ([4], "1 row where site contains oslo.")
    assert search(table, "v>0 or site!=Oslo", within=[1, 4]).rows.tolist() == [1, 4]
