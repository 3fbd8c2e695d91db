"""Work that outlives the kernel, in the state file."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.cluster import DBSCAN
from sklearn.decomposition import PCA

import densitymapper as dm

from .samples import members, sent

HERE = Path(__file__).parent


@pytest.fixture
def path(tmp_path):
    return tmp_path / "analysis.json"


def test_the_state_file_brings_the_work_back(widget, table, path):
    w = widget(table, lens="x", n_cubes=10, state=path)
    w.n_cubes, w.clusterer, w.color, w.palette = 14, DBSCAN(0.3), "coin", {"heads": "red"}
    w.find("ring")
    w.keep("round")
    w.focus()
    w.lens = dm.Pseudotime([0, 1])
    w.labels, w.positions = {0: "mine"}, {w.graph.node_ids[1]: (2, 3)}
    again = widget(table.assign(later="a new column"), lens="x", n_cubes=10, state=path)
    assert members(again.graph) == members(w.graph)
    assert (again.color, again.palette, again.labels[0]) == ("coin", {"heads": "red"}, "mine")
    assert again.groups["round"].tolist() == list(range(400))
    assert again.positions == w.positions
    again.back()
    assert len(again.selection) == 400
    assert [each.name for each in path.parent.iterdir()] == [path.name]


def test_the_file_wins_except_where_the_call_was_edited(widget, table, path):
    w = widget(table, lens="x", n_cubes=10, state=path)
    w.n_cubes, w.perc_overlap, w.limits = 14, 0.4, (0, 1)
    edited = widget(table, lens="y", n_cubes=7, state=path)
    assert (edited.lens, edited.limits, edited.n_cubes, edited.perc_overlap) == ("y", None, 7, 0.4)
    edited.n_cubes = 9
    assert widget(table, lens="y", n_cubes=7, state=path).n_cubes == 9


@pytest.mark.parametrize(
    "other", [lambda t: t.assign(x=t.x + 1, y=t.y + 1), lambda t: t.add_prefix("other ")]
)
def test_a_file_for_other_data_is_neither_used_nor_overwritten(widget, table, path, other):
    widget(table, state=path).n_cubes = 14
    before = path.read_bytes()
    with pytest.warns(UserWarning, match="other data"):
        w = widget(other(table), n_cubes=5, state=path)
    assert w.n_cubes == 5
    w.n_cubes = 6
    assert "nothing is being saved" in sent(w)["_unsaved"]
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    "spoil",
    [
        lambda text: text[:100],
        lambda text: "[1, 2]",
        lambda text: text.replace('"version": 2', '"version": 3'),
        lambda text: text.replace('"groups": {}', '"groups": {"a": "??"}'),
        lambda text: text.replace('"nerve": "adjacent"', '"nerve": "loose"'),
    ],
)
def test_an_unreadable_file_is_reported_and_never_overwritten(widget, table, path, spoil):
    widget(table, n_cubes=5, nerve="full", state=path).nerve = "adjacent"
    path.write_text(spoilt := spoil(path.read_text()))
    with pytest.warns(UserWarning, match="analysis.json.*left as it is"):
        widget(table, n_cubes=5, nerve="full", state=path).n_cubes = 6
    assert path.read_text() == spoilt


def test_a_file_that_cannot_be_written_is_reported(widget, table, tmp_path):
    with pytest.warns(UserWarning, match="cannot be written"):
        widget(table, n_cubes=5, state=tmp_path / "no folder" / "analysis.json")


def test_limits_of_version_1_keep_their_lens(widget, path):
    content = json.loads((HERE / "state-version-1.json").read_text())
    content["settings"] |= {"lens": None, "limits": [[-5.0, 5.0]]}
    path.write_text(json.dumps(content))
    assert widget(np.c_[np.arange(60.0), np.arange(60) // 30 * 100], state=path).lens == "pca"


@pytest.mark.parametrize("version", [1, 2])
def test_a_file_of_each_version_opens(widget, path, version):
    shutil.copy(HERE / f"state-version-{version}.json", path)
    w = widget(np.c_[np.arange(60.0), np.arange(60) // 30 * 100], state=path)
    assert (w.n_cubes, w.color, w.clusterer.eps, w.lens) == (4, "groups", 3.0, dm.Pseudotime([0]))
    assert w.groups["first"].tolist() == list(range(30))
    assert w.graph.fitted_rows.tolist() == list(range(30))
    assert w.labels == {0: "low"}
    w.lens = "x0"
    assert w.positions[w.graph.node_ids[0]] == (1.5, 2.5)


def test_a_later_versions_file_is_not_overwritten_by_an_open_widget(widget, table, path):
    w = widget(table, n_cubes=5, state=path)
    path.write_text(newer := path.read_text().replace('"version": 2', '"version": 3'))
    w.n_cubes = 6
    assert path.read_text() == newer
    assert "newer densitymapper" in sent(w)["_unsaved"]


def test_two_widgets_keep_each_others_work(widget, table, path):
    old, new = (widget(each, n_cubes=5, state=path) for each in (table, table[::-1]))
    new.groups, new.n_cubes = {"mine": [0], "both": [1]}, 9
    old.groups, old.graph_layout = {"both": [2]}, "force"
    again = widget(table, n_cubes=5, state=path)
    groups = {name: rows.tolist() for name, rows in again.groups.items()}
    assert groups == {"mine": [599], "both": [2], "both (2)": [598]}
    assert (again.n_cubes, again.graph_layout) == (9, "force")


def test_rows_that_a_table_lacks_are_named_and_come_back(widget, table, path):
    widget(table, n_cubes=5, state=path).groups = {"g": [0, 1, 500]}
    fewer = widget(table[2:], n_cubes=5, state=path)
    assert fewer.groups["g"].tolist() == [498]
    assert "lacks 2 of the rows of the group 'g'" in sent(fewer)["_notes"][0]
    fewer.groups["other"] = [0]
    assert widget(table, n_cubes=5, state=path).groups["g"].tolist() == [0, 1, 500]


@pytest.mark.parametrize("form", [lambda table: table, pl.from_pandas], ids=["pandas", "polars"])
def test_a_new_column_does_not_change_which_categories_count(widget, table, path, form):
    table = table[["x", "part", "coin"]]
    w = widget(form(table), n_cubes=5, state=path)
    outer, w.selected_rows = members(w.graph), range(450)
    w.focus()
    again = widget(form(table.assign(new=np.sin(np.arange(600)))), n_cubes=5, state=path)
    assert "coin" in again.features
    assert members(again.graph) == members(w.graph)
    again.back()
    assert members(again.graph) == outer


def test_a_new_column_does_not_change_a_saved_graph(widget, table, path):
    before = members(widget(table, n_cubes=5, state=path).graph)
    again = widget(table.assign(ratio=table.x * table.y), n_cubes=5, state=path)
    assert members(again.graph) == before
    assert "without 'ratio'" in sent(again)["_notes"][0]
    again.features = None
    assert "ratio" in widget(again.data, n_cubes=5, state=path).features


@pytest.mark.parametrize(
    ("first", "edited"),
    [(PCA(1), PCA(2)), (lambda X: X.iloc[:, 0], lambda X: X.iloc[:, 1])],
    ids=["estimator", "function"],
)
def test_an_edited_object_wins(widget, table, path, first, edited):
    table = table[["x", "y"]]
    widget(table, lens=first, n_cubes=5, state=path).lens = "y"
    assert widget(table, lens=first, n_cubes=5, state=path).lens == "y"
    assert widget(table, lens=edited, n_cubes=5, state=path).lens is edited


def test_labels_in_the_call_delete_no_typed_label(widget, table, path):
    widget(table, n_cubes=5, state=path).labels = {0: "typed", 1: "too"}
    again = widget(table, n_cubes=5, labels={1: "given"}, state=path)
    assert (again.labels[0], again.labels[1]) == ("typed", "given")
    assert sent(again)["_aside"]["labels"] == ["too"]


def test_limits_go_with_a_lens_that_cannot_be_stored(widget, table, path):
    w = widget(table, n_cubes=5, state=path)
    w.lens, w.limits = 1000 + table.x.to_numpy(), (999, 1001)
    again = widget(table, n_cubes=5, state=path)
    assert (again.lens, again.limits) == (None, None)
    assert "'lens', 'limits'" in sent(again)["_notes"][0]


@pytest.mark.parametrize("day", [pd.Timestamp, lambda text: np.datetime64(text, "ns")])
def test_date_limits_come_back(widget, table, path, day):
    table["when"] = pd.date_range("2024-01-01", periods=len(table))
    w = widget(table, lens="when", n_cubes=5, state=path)
    w.limits = day("2024-02-01"), day("2024-09-01")
    assert members(widget(table, lens="when", n_cubes=5, state=path).graph) == members(w.graph)
