"""What the widget says about the parts of a graph: labels, contents, groups and focus."""

from base64 import b64decode
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text
from PIL import Image

import densitymapper as dm

from .samples import members, sent

LINE, RING = list(range(400, 600)), list(range(400))


def branch_of(w, row):
    return next(branch.number for branch in w.graph.branches() if row in branch.rows)


def pick(w, **request):
    w._answer({"do": "pick", "nonce": 1, "version": sent(w)["_scene"]["version"], **request})


def test_adding_a_node_to_a_search_keeps_exactly_its_rows(widget, table):
    w = widget(table, lens="x", n_cubes=10)
    heads = w.find("coin=heads")
    assert not sent(w)["_selection"]["main"]["exact"]
    pick(w, nodes=[3], add=True)
    assert w.selected_rows.tolist() == sorted({*heads, *w.graph.rows(3)})
    pick(w, undo=True)
    assert w.selected_rows.tolist() == heads.tolist()
    w.undo()
    assert len(w.selected_rows) == 0
    assert sent(w)["_undoable"] is False


def test_a_failed_search_keeps_the_selection_and_says_why(widget, table):
    w = widget(table, lens="x", n_cubes=10)
    w.find("line")
    pick(w, find="prat=ring")
    assert w.selected_rows.tolist() == LINE
    assert "Did you mean part" in sent(w)["_found"]["message"]


def test_labels_are_automatic_and_your_own_follow_their_rows(widget, table):
    w = widget(table, lens="x", n_cubes=10, color="part")
    assert w.labels[branch_of(w, 500)] == "line"
    w.labels[branch_of(w, 500)] = "the floor"
    w.n_cubes = 25
    assert w.labels[branch_of(w, 500)] == "the floor"
    assert {each["text"] for each in sent(w)["_labels"]["labels"]} == {"ring", "the floor"}
    w.labels = {branch_of(w, 500): ""}
    w.labels[branch_of(w, 0)] = "ring"
    assert set(w.labels.values()) == {"ring"}
    w.labels = None
    assert w.labels[branch_of(w, 500)] == "line"
    with pytest.raises(ValueError, match="branch numbers"):
        w.labels = {99: "nowhere"}


def test_a_node_shows_its_typical_rows_with_their_text_and_images(widget, table):
    images = np.arange(600)[:, None, None] * np.ones((600, 4, 5))
    w = widget(table, lens="x", n_cubes=10, text=[f"row {i}" for i in range(600)], images=images)
    w._answer({"do": "peek", "version": sent(w)["_scene"]["version"], "node": 4})
    card, rows = sent(w)["_card"], w.graph.rows(4)
    points = w.mapper.matrix_[rows]
    nearest = rows[np.linalg.norm(points - points.mean(axis=0), axis=1).argmin()]
    assert card["preview"]["ids"][0] == table.index[nearest]
    assert card["preview"]["texts"][0] == f"row {nearest}"
    image = Image.open(BytesIO(b64decode(card["preview"]["images"][0].split(",")[1])))
    assert (image.size, image.getpixel((0, 0))) == ((5, 4), round(255 * nearest / 599))
    coins = next(each for each in card["categories"] if each["column"] == "coin")
    expected = table.coin.iloc[rows].value_counts(normalize=True).to_dict()
    assert dict(zip(coins["labels"], coins["shares"], strict=True)) == pytest.approx(expected)


@pytest.mark.parametrize("shape", [(599, 4, 4), (600, 16), (600, 4, 4, 2)])
def test_images_of_the_wrong_shape_are_refused(widget, table, shape):
    with pytest.raises(ValueError, match=r"images must be.*600 rows"):
        widget(table, images=np.zeros(shape))


def test_groups_colour_the_graph_and_can_be_compared(widget, table):
    w = widget(table, lens="x", n_cubes=10)
    with pytest.raises(ValueError, match="No rows are selected"):
        w.keep("nothing")
    w.selected_rows = table.y > 0
    w.keep("top")
    w.color, w.selected_rows = "groups", LINE
    assert "top" in sent(w)["_scene"]["colouring"]["labels"]
    found = {each.column: each for each in w.contrast(against="top")}
    assert found["y"].outside == pytest.approx(table.y[table.y > 0].mean())
    assert found["y"].q is None
    assert found["part"].q < 0.001
    del w.groups["top"]
    with pytest.raises(ValueError, match="no group 'top'"):
        w.contrast(against="top")


def test_focus_refits_on_the_selection_and_keeps_positions_and_index(widget, table):
    table = table.sample(frac=1, random_state=0)
    w = widget(table, lens="x", n_cubes=10)
    whole, rows = members(w.graph), w.find("ring")
    w.focus()
    alone = dm.DensityMapper(10).fit(table.iloc[rows], lens="x").graph_
    assert members(w.graph) == {node: rows[at].tolist() for node, at in members(alone).items()}
    assert (sent(w)["_focus"], sent(w)["_scene"]["unassigned"]) == (400, 0)
    w.selected_nodes = [2]
    pd.testing.assert_frame_equal(w.selection, table.iloc[rows].iloc[alone.rows(2)])
    assert "part" not in [each.column for each in w.contrast()]
    for w.panel in ("selection", "cover", "rows"):
        assert sent(w)["_error"] is None
    w.back()
    assert members(w.graph) == whole
    assert w.selected_rows.tolist() == rows.tolist()


def test_the_selection_can_be_the_start_of_pseudotime(widget, table):
    w = widget(table[400:], lens="y", n_cubes=5, standardise=False)
    w.selected_rows = [199]
    w._answer({"do": "pseudotime"})
    assert np.corrcoef(w.graph.lens.values[:, 0], table.x[400:])[0, 1] < -0.99
    assert sent(w)["lens"][0] in sent(w)["_menus"]["fit"]["lenses"]


def test_values_for_nodes_never_colour_other_nodes(widget, table):
    w = widget(table, lens="x", n_cubes=10)
    w.color = values = np.linspace(0, 1, w.graph.n_nodes)
    assert sent(w)["_scene"]["colouring"]["values"] == values.tolist()
    w.n_cubes = 20
    assert "other nodes" in sent(w)["_scene"]["colouring"]["note"]


def test_a_figure_gets_the_filters_labels_and_positions_of_its_own_layout(
    widget, table, monkeypatch
):
    w = widget(table, lens="x", n_cubes=10, min_node_size=10, labels={0: "mine"})
    w.selected_rows, w.positions = LINE, {w.graph.node_ids[0]: (5, 5)}
    (figure := w.to_matplotlib()).savefig(BytesIO())
    assert "mine" in [text.get_text() for text in figure.findobj(Text)]
    monkeypatch.setattr(dm.MapperGraph, "to_matplotlib", lambda graph, **options: options)
    options = w.to_matplotlib()
    assert (options["min_node_size"], options["selected"].rows.tolist()) == (10, LINE)
    assert options["positions"] == {w.graph.node_ids[0]: (5, 5)}
    assert w.to_matplotlib(layout="force")["positions"] == {}


def test_a_group_that_overlaps_the_selection_keeps_its_rows(widget, table):
    w = widget(table, lens="x", n_cubes=8)
    w.groups, w.selected_rows = {"g": range(100, 500)}, range(300)
    found = next(each for each in w.contrast(against="g") if each.column == "y")
    assert (found.inside, found.outside) == pytest.approx(
        (table.y[:300].mean(), table.y[100:500].mean())
    )


@pytest.mark.parametrize("role", ["color", "lens", "features", "search", "earlier colour", None])
@pytest.mark.parametrize("form", [lambda z: "z", lambda z: z, lambda z: np.exp(z.to_numpy())])
def test_a_column_that_guided_the_choice_has_no_q(widget, role, form):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 3)), columns=list("xyz"))
    options, z = {"features": ["x", "y"], "n_cubes": 5}, form(table.z)
    if role == "features":
        options[role] = ["x", z] if isinstance(z, str) else np.c_[table.x, z]
    elif role in ("color", "lens", "earlier colour"):
        options["lens" if role == "lens" else "color"] = z
    w = widget(table, **options)
    if role == "earlier colour":
        w.color = "size"
    if role == "search":
        w.find("z>1")
    w.selected_rows = table.z > 0
    w.color = "z"  # looking afterwards guides nothing
    assert (w.contrast(1)[0].q is None) == (role is not None)
