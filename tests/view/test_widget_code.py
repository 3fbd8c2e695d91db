"""The Share code, and the output that a notebook saves."""

import html
import json
import re

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from sklearn.cluster import DBSCAN
from sklearn.decomposition import PCA

import densitymapper as dm

from .samples import members, sent


@pytest.mark.parametrize("has_file", [False, True])
@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"lens": ["x", "y"], "n_cubes": (4, 5), "features": ["y"], "standardise": True},
        {"lens": PCA(1), "clusterer": DBSCAN(0.2, min_samples=3), "nerve": "multi"},
        {"lens": "y", "limits": (-0.5, np.inf), "n_branches": 3, "n_cubes": np.int64(7)},
        {"lens": dm.Pseudotime([3]), "color": "coin", "graph_layout": "force"},
    ],
)
def test_the_code_brings_back_all_that_is_on_screen(widget, table, tmp_path, changes, has_file):
    def cell():
        return widget(table, lens="x", n_cubes=9, state=tmp_path / "a.json" if has_file else None)

    w = cell()
    w.perc_overlap, w.selected_rows = 0.2, np.r_[0:300, 350:600:2]
    w.keep('it\'s "most"')
    w.focus()
    for name, value in changes.items():
        setattr(w, name, value)
    w.labels[0], w.positions, w.selected_rows = "mine", {w.graph.node_ids[0]: (1, 2)}, [4, 5]
    exec(w.to_python(), {"w": (again := cell())})
    for part in ("_scene", "_selection", "_groups"):
        assert sent(again)[part] == sent(w)[part]
    assert (again.labels, again.positions) == (w.labels, w.positions)
    w.back()
    again.back()
    assert members(again.graph) == members(w.graph)


def test_the_code_says_what_it_cannot_write(widget, table):
    w = widget(table, lens=table.x.to_numpy(), n_cubes=8)
    assert "lens" not in w.to_python()
    w.lens = table.y.to_numpy()
    assert w.to_python().startswith("# w.lens = ...")


def run(*cells):
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    return NotebookClient(notebook, timeout=300).execute()


def test_a_headless_run_saves_the_graph_its_picture_and_the_code_for_it():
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
    rebuilt = run(cell + "\n" + code, "assert mine.color == 'size'\nprint(mine.graph)")
    assert rebuilt.cells[1].outputs == saved.cells[1].outputs
