"""Work that outlives the kernel: the state file, the Share code and the saved output."""

import html
import json
import re
import shutil
from pathlib import Path

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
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
    "other", [lambda t: t[::-1], lambda t: t[1:], lambda t: t.assign(y=t.y + 1e-3)]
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


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"lens": ["x", "y"], "n_cubes": (4, 5), "features": ["y"], "standardise": True},
        {"lens": PCA(1), "clusterer": DBSCAN(0.2, min_samples=3), "nerve": "multi"},
        {"lens": np.linspace(0, 1, 600), "kernel": lambda u: 1 / (1 + u), "n_cubes": np.int64(7)},
        {"lens": dm.Pseudotime([3]), "color": "coin", "graph_layout": "force", "labels": {0: "a"}},
    ],
)
def test_its_code_rebuilds_the_view_once_what_it_asks_for_is_filled_in(widget, table, options):
    w = widget(table, **options)
    code, given = w.to_python(), {"data": table, **options}
    names = {f"your_{name}": given[name] for name in re.findall(r"your_(\w+),  # fill in", code)}
    exec(code, names)
    assert sent(names["w"])["_scene"] == sent(w)["_scene"]
    assert names["w"].labels == w.labels
    names["w"].close()


def test_its_code_keeps_the_features_when_the_colour_that_chose_them_changes(widget, table):
    table["score"] = np.resize([0, 1, 2], 600)
    w = widget(table, lens="x", n_cubes=8, color="score")
    w.color = "part"
    exec(w.to_python(), names := {"your_data": table})
    assert members(names["w"].graph) == members(w.graph)
    names["w"].close()


def test_its_code_says_when_the_table_was_changed_in_place(widget, table):
    w = widget(table, lens="x", n_cubes=8)
    assert "has changed" not in w.to_python()
    table.loc[table.index[0], "y"] = 7
    assert "The data has changed" in w.to_python()


def run(*cells):
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    return NotebookClient(notebook, timeout=300).execute()


def test_a_headless_run_saves_the_graph_its_picture_and_a_cell_that_runs_alone():
    cell = """import densitymapper as dm
rings = dm.datasets.rings()  # β
mine = dm.MapperWidget(rings.X, lens=rings.lens)
mine.n_cubes = 9
mine"""
    saved = run(cell, "mine.n_cubes, mine.color = 31, 'size'\nprint(mine.graph)")
    still = saved.cells[0].outputs[1].data["text/html"]
    assert len(re.search(r'base64,([^"]+)', still)[1]) > 10_000
    assert '"nCubes": [31]' in json.dumps(saved.metadata.widgets)
    code = html.unescape(re.search("<pre>(.*)</pre>", still, re.DOTALL)[1])
    rebuilt = run(code, "assert mine.color == 'size'\nprint(mine.graph)")
    assert rebuilt.cells[1].outputs == saved.cells[1].outputs
