"""The widget in plain Python, with no browser."""

import gc
import json
import threading
import weakref

import kmapper as km
import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy.sparse import csr_array
from sklearn.cluster import DBSCAN
from sklearn.datasets import load_breast_cancer
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler

import densitymapper as dm
from densitymapper import pipeline
from densitymapper.widget import presenter
from densitymapper.widget.controls import PANELS
from densitymapper.widget.wording import for_screen

from .samples import Broken, Gated, Listener, members, sent, survey


def fitted(table, **parameters):
    return dm.DensityMapper(**{"n_cubes": 20} | parameters).fit(table[["x", "y"]], lens="x").graph_


def test_it_chooses_a_resolution_that_shows_the_shape(widget, table):
    w = widget(table, lens="x")
    assert w.n_cubes == "auto"
    assert w.graph.betti == (2, 1)
    assert sent(w)["_auto"] == {"text": str(w.mapper.auto_), "stable": True}
    assert w.mapper.graph_ is w.graph


def test_every_parameter_is_a_trait_and_the_graph_is_never_stale(widget, table):
    changes = {
        "n_cubes": 13,
        "perc_overlap": 0.45,
        "spacing": "quantile",
        "n_neighbors": 8,
        "separation": 0.5,
        "n_branches": 3,
        "widening": "sigmoid",
        "c_max": 2.0,
        "kernel": "square",
        "metric": "manhattan",
        "clusterer": DBSCAN(0.3),
        "weighted": True,
        "nerve": "full",
        "min_intersection": 3,
        "limits": [[0.1, 0.9]],
        "n_jobs": 1,
        "features": ["y", "x"],
        "standardise": True,
    }
    assert {*changes, "features", "standardise"} == dm.DensityMapper().get_params().keys()
    w, so_far = widget(table, lens="x"), {}
    for name, so_far[name] in changes.items():
        setattr(w, name, so_far[name])
        expected = fitted(table, **so_far)
        assert members(w.graph) == members(expected)
        np.testing.assert_allclose(w.graph.edge_weights, expected.edge_weights)


def test_the_latest_request_wins_and_the_neighbours_are_found_once(widget, table, monkeypatch):
    searches, find = [], pipeline.find_neighbours
    monkeypatch.setattr(pipeline, "find_neighbours", lambda *x: searches.append(1) or find(*x))
    slow = Gated()
    w = widget(table, lens="x", n_cubes=5, clusterer=slow)
    assert slow.entered.wait(60)
    for w.n_cubes in range(6, 30):
        pass
    slow.gate.set()
    assert w.graph.settings["n_cubes"] == 29
    assert sent(w)["_scene"]["nCubes"] == [29]
    assert len(searches) == 1


def test_a_flood_of_changes_makes_few_messages_and_the_last_is_right(widget, table):
    w = widget(table, lens="x", n_cubes=5)
    view = Listener(w)
    for step in range(3000):
        w.min_node_size = step
    assert view.catch_up()["min_node_size"] == 2999
    assert len(view.threads) < 1000


def test_results_arrive_without_any_message_from_a_background_thread(widget, table):
    w = widget(table, lens="x", n_cubes=5)
    view = Listener(w)
    w.set_state({"n_cubes": 12, "panel": "stability"})
    state = view.catch_up()
    assert state["_scene"]["nCubes"] == [12]
    assert len(state["_sweep"]["cells"]) == 32
    assert state["_support"]["version"] == state["_scene"]["version"]
    assert set(view.threads) == {threading.current_thread()}


_ARGUMENTS = {
    "lens": ["x", "when", "eccentricity", ["x", "y"], None],
    "features": [None, ["x", "y"], ["y", "part"]],
    "standardise": [None, True, False],
    "n_cubes": [4, 9, "auto"],
    "metric": ["euclidean", "manhattan"],
    "clusterer": [None, DBSCAN(0.3)],
    "separation": [0.5, 1.0],
}


@pytest.mark.parametrize("seed", range(12))
def test_the_same_arguments_give_the_estimators_graph_in_any_order(widget, seed):
    rng, table = np.random.default_rng(seed), survey(240)
    table["when"], table["wide"] = (2000 + 8 * table.x).round(), 300 * table.y

    def drawn():
        return {name: each[rng.integers(len(each))] for name, each in _ARGUMENTS.items()}

    w, last = widget(table, **drawn()), drawn()
    for name in rng.permutation(list(last)):
        setattr(w, name, last[name])
        w.color = rng.choice(["when", "y", "size"])
        if rng.random() < 0.5:
            assert w.error is None
    lens = last.pop("lens")
    assert members(w.graph) == members(dm.DensityMapper(**last).fit(table, lens=lens).graph_)


def test_none_restores_the_automatic_features_and_scaling(widget, table):
    w = widget(table.assign(y=1000 * table.y), lens="x", n_cubes=8)
    first = members(w.graph)
    w.features, w.standardise = ["x"], False
    assert members(w.graph) != first
    w.set_state({"features": None})
    w.standardise = None
    assert (w.features, w.standardise, members(w.graph)) == (["x", "y"], True, first)
    assert sent(w)["features"] is None


def test_changes_in_place_take_effect(widget, table):
    w = widget(table, lens="x", n_cubes=8, features=["x"], clusterer=DBSCAN(0.3))
    assert w.graph.betti == (1, 0)
    w.features += ["y"]
    assert w.graph.betti == (2, 1)
    w.features.remove("y")
    assert w.graph.betti == (1, 0)
    w.clusterer.eps = 1e-9
    assert w.graph.n_nodes == 0
    assert sent(w)["clusterer"]["params"]["eps"] == 1e-9


def test_arrays_are_copied_and_cannot_be_changed_in_place(widget, table):
    lens = table.x.to_numpy(copy=True)
    w = widget(table, lens=lens, n_cubes=5)
    lens[:] = 0
    w.n_cubes = 10
    assert w.graph.betti == (2, 1)
    with pytest.raises(ValueError, match="read-only"):
        w.lens[0] = 1


def test_limits_go_with_their_lens_and_can_be_cleared(widget, table):
    w = widget(table, lens="x", n_cubes=5, limits=(0, 0.5))
    assert sent(w)["limits"] == "0 to 0.5"
    w.set_state({"limits": None})
    assert len(w.graph.unassigned) == 0
    w.limits = (0, 0.5)
    w.lens = "day"
    assert (w.limits, len(w.graph.unassigned)) == (None, 0)


def test_a_clusterer_from_the_menu_keeps_the_units_even_while_an_error_shows(widget, table):
    w = widget(table.assign(y=1000 * table.y), lens="x", n_cubes=8)
    sent(w)
    w.set_state({"features": []})
    assert "features=" not in sent(w)["_error"]["text"]
    w.set_state({"clusterer": {"name": "DBSCAN", "params": {}}})
    w.set_state({"features": ["x", "y"]})
    assert isinstance(w.mapper.clusterer, DBSCAN)
    assert w.mapper.columns_.standardised
    assert w.graph.betti == (2, 1)


def test_a_refused_control_goes_back_on_screen(widget, table):
    w = widget(table, lens="x", n_cubes=8)
    view = Listener(w)
    view.catch_up()
    w.set_state({"n_cubes": 0})
    assert view.state["n_cubes"] == w.n_cubes == 8
    assert view.state["_error"]["text"].startswith("Intervals must be")


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("Lower n_cubes or perc_overlap.", "Lower Intervals or Overlap."),
        ("Name them in features=[...].", "Name them in Features."),
        ("Use clusterer=None.", "Use “Clusterer: default”."),
        ("Column 'n_cubes' holds text.", "Column 'n_cubes' holds text."),
    ],
)
def test_banners_speak_of_controls(message, shown):
    assert for_screen(message) == shown


def test_a_failure_keeps_the_last_graph_and_says_so(widget, table):
    w = widget(table, lens="x", n_cubes=10)
    good = w.graph
    w.clusterer = Broken()
    with pytest.warns(RuntimeWarning, match="last graph that worked"):
        assert w.graph is good
    assert "out of <b>order</b>" in sent(w)["_error"]["text"]
    w.clusterer = None
    assert w.error is None
    assert sent(w)["_error"] is None
    with pytest.raises(RuntimeError, match="out of"):
        _ = widget(table, clusterer=Broken()).graph


def test_a_graph_too_large_to_draw_is_no_failure(widget, table, monkeypatch):
    monkeypatch.setattr(presenter, "MOST_ELEMENTS", 60)
    w = widget(table, lens="x", n_cubes=5)
    w.n_cubes, w.panel = 30, "cover"
    state = sent(w)
    assert state["_error"] is None
    assert state["_scene"]["size"]["nodes"] == w.graph.n_nodes
    assert state["_scene"]["nodes"]["ids"] == []
    assert len(state["_cover"][0]["base"]) == 30
    assert members(w.graph) == members(fitted(table, n_cubes=30))


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("n_cubes", 0, "n_cubes must be"),
        ("perc_overlap", 30, "0.3 for 30%"),
        ("lens", "dya", "Did you mean 'day'"),
        ("color", "prat", "Did you mean 'part'"),
        ("color", [1, 2], "one for each row"),
        ("features", ["x", "nope"], "no column 'nope'"),
        ("features", np.ones((5, 2)), "features has 5 rows"),
        ("palette", "nope", "colour maps"),
        ("period", 0, "period must be"),
    ],
)
def test_a_bad_value_is_refused_where_it_is_set(widget, table, name, value, message):
    with pytest.raises(ValueError, match=message):
        widget(table, **{name: value})
    w = widget(table, n_cubes=5)
    with pytest.raises(ValueError, match=message):
        setattr(w, name, value)
    assert w.error is None


def test_bad_data_and_unknown_options_are_refused_at_once(widget, table):
    with pytest.raises(TypeError, match="Did you mean 'standardise'"):
        widget(table, standardize=True)
    with pytest.raises(ValueError, match="such as text"):
        widget(table, lens="part")
    with pytest.raises(ValueError, match="600"):
        widget(table, lens=np.arange(5))


def test_a_table_with_an_id_a_label_and_an_empty_column(widget):
    features = load_breast_cancer(as_frame=True).data
    ids = np.random.default_rng(0).choice(10**8, len(features), replace=False)
    w = widget(features.assign(id=ids, label="M", empty=np.nan), n_cubes=10)
    expected = dm.DensityMapper(10).fit(StandardScaler().fit_transform(features)).graph_
    assert w.features == list(features)
    assert w.standardise
    assert members(w.graph) == members(expected)
    assert [name for name, _ in sent(w)["_basis"]["leftOut"]] == ["id", "label", "empty"]


_TABLE = survey()
_XY = _TABLE[["x", "y"]].to_numpy()
CASES = {
    "dates": (_TABLE, "day"),
    "durations": (_TABLE, _TABLE.day - _TABLE.day.min()),
    "true or false": (_TABLE.assign(up=_TABLE.y > 0), "up"),
    "two columns": (_TABLE, ["x", "day"]),
    "function": (_TABLE, lambda table: table.x**2),
    "transformer": (_TABLE, PCA(2)),
    "polars": (pl.from_pandas(_TABLE), "x"),
    "numbered columns": (pd.DataFrame(_XY), 0),
    "levels": (_TABLE.set_index(["part", "day"]), "x"),
    "lists": (_XY.tolist(), _XY[:, 0].tolist()),
    "sparse": (csr_array(np.c_[_XY, np.eye(600, 2000) / 100]), None),
    "one feature": (_XY[:, :1].astype(np.float32), None),
    "one row": (_XY[:1], None),
    "constant": (np.ones((20, 3), int), None),
}


@pytest.mark.parametrize("case", CASES)
def test_every_panel_and_the_page_take_any_data(widget, case, tmp_path):
    w = widget(*CASES[case], n_cubes=6, compare=True)
    w.selected_rows = [0]
    for w.panel in PANELS:
        assert sent(w)["_error"] is None
    assert sent(w)["_scene"]["nodes"]["ids"] == list(w.graph.node_ids)
    assert w.to_html(tmp_path / "page.html").stat().st_size > 0


def test_every_panel_takes_a_graph_with_no_nodes(widget, table):
    w = widget(table, lens="x", n_cubes=6, clusterer=DBSCAN(1e-9), color="part", fade=True)
    w.selected_rows, view = [0], Listener(w)
    for w.panel in PANELS:
        assert view.catch_up()["_error"] is None


def test_a_lens_of_dates_stays_one(widget, table):
    w = widget(table, lens="day", n_cubes=8)
    assert sent(w)["_scene"]["axes"] == [{"name": "day", "kind": "date"}]
    assert w.mapper.locate(table[w.features].to_numpy(), lens=table.day).sum(axis=1).min() > 0


def test_its_mapper_reads_new_rows_as_the_widget_read_its_own(widget, table):
    table["y"] *= 1000
    w = widget(table, n_cubes=8)
    assert w.standardise
    found = w.mapper.locate(table[::-1]).toarray()[::-1]
    np.testing.assert_array_equal(found, w.graph.membership.T.toarray())
    assert w.mapper.update(n_cubes=5).graph_.index.equals(table.index)


def test_later_changes_to_the_table_do_not_change_what_is_selected(widget, table):
    w, before = widget(table, lens="x", n_cubes=10), table.copy()
    table["part"] = "ring"
    w.find("line")
    pd.testing.assert_frame_equal(w.selection, before[before.part == "line"])


def test_a_column_called_beta_is_not_taken_for_the_density(widget, table, tmp_path):
    w = widget(table.assign(beta=7.0), lens="x", features=["x", "y"], n_cubes=5)
    assert sent(w)["_scene"]["colouring"]["title"] == "mean β"
    assert "mean beta" not in w.to_html(tmp_path / "page.html").read_text("utf-8")
    w.set_state({"color": "beta", "aggregate": "mean"})
    assert set(sent(w)["_scene"]["colouring"]["values"]) == {7.0}


def test_features_may_be_a_matrix_beside_the_table(widget, table):
    notes = table[["part", "x"]].assign(embedding=list(_XY))
    with pytest.raises(ValueError, match=r"numpy\.stack"):
        widget(notes, lens="x")
    with pytest.raises(ValueError, match="features has 599 rows"):
        widget(notes, lens="x", features=_XY[1:])
    w = widget(notes, lens="x", features=np.stack(notes["embedding"]), n_cubes=10)
    assert members(w.graph) == members(fitted(table, n_cubes=10))
    assert "features" not in w.to_python()
    for w.panel in PANELS:
        assert sent(w)["_error"] is None


def test_a_series_in_another_order_is_never_read_by_position(widget, table, tmp_path):
    w, other = widget(table, lens="x", n_cubes=5), table.sort_values("y")
    for use in (
        lambda: setattr(w, "color", other.y),
        lambda: setattr(w, "selected_rows", other.y > 0),
        lambda: w.graph.to_matplotlib(color=other.y),
        lambda: w.to_html(tmp_path / "page.html", more_colors=[other.y]),
        lambda: w.graph.to_html(tmp_path / "page.html", selected=other.y > 0),
    ):
        with pytest.raises(ValueError, match="another index"):
            use()


def test_a_table_of_distances_keeps_every_column(widget):
    steps = np.arange(60)
    w = widget(pd.DataFrame(abs(steps - steps[:, None])), steps, metric="precomputed", n_cubes=4)
    assert w.graph.betti == (1, 0)
    for w.panel in PANELS:
        assert sent(w)["_error"] is None


def test_the_selection_keeps_the_index_and_outlives_the_graph(widget, table):
    w, heard = widget(table, lens="x", n_cubes=10), []
    w.observe(lambda change: heard.append(change.new), "selected_nodes")
    nodes = w.graph.to_kmapper()["nodes"]
    chosen = list(nodes)[3:5]
    rows = sorted({row for node in chosen for row in nodes[node]})
    w.selected_nodes = chosen
    assert heard == [chosen]
    assert w.selected_rows.tolist() == rows
    pd.testing.assert_frame_equal(w.selection, table.iloc[rows])
    w.n_cubes = 25
    mostly = [n for n, held in members(w.graph).items() if np.isin(held, rows).mean() >= 0.5]
    assert w.selected_rows.tolist() == rows
    assert w.selected_nodes == mostly != []


def test_rows_are_selected_by_mask_or_label_and_contrasted(widget, table):
    w = widget(table, lens="x", n_cubes=10)
    w.selected_rows = table.part == "line"
    assert w.selected_rows.tolist() == list(range(400, 600)) == w.find("line").tolist()
    assert {each.column for each in w.contrast(2)} == {"part", "y"}
    with pytest.raises(ValueError, match="positions from 0 to 599"):
        w.selected_rows = ["r0-0"]
    w.selected_nodes = []
    assert len(w.selection) == 0


def test_a_late_click_means_the_graph_that_was_clicked(widget, table):
    w = widget(table, lens="x", n_cubes=10)
    before, version = w.graph, sent(w)["_scene"]["version"]
    w.n_cubes = 30
    sent(w)
    w._answer({"do": "pick", "version": version, "nodes": [4]})
    assert w.selected_rows.tolist() == before.rows(4).tolist()


def test_what_is_sent_does_not_grow_with_the_rows(widget):
    def size(n):
        w = widget(survey(n), lens="x", n_cubes=10, clusterer=None, color="coin")
        w.find("ring")
        for w.panel in ("selection", "cover", "rows"):
            state = sent(w)
        return len(json.dumps(state))

    assert size(60_000) < 1.3 * size(6000)


def test_closing_frees_it_even_during_a_fit(table):
    slow, before = Gated(), set(threading.enumerate())
    w = dm.MapperWidget(table, n_cubes=5, clusterer=slow)
    assert slow.entered.wait(60)
    w.close()
    slow.gate.set()
    for thread in set(threading.enumerate()) - before:
        if thread.name == "densitymapper":
            thread.join()
    gone = weakref.ref(w)
    del w
    gc.collect()
    assert gone() is None


@pytest.mark.parametrize("given", ["nothing", "data", "cover"])
def test_it_shows_a_keplermapper_graph(given):
    lens, cover = _XY[:, :1], dm.DensityCover(_XY, n_cubes=8)
    graph = km.KeplerMapper().map(lens, _XY, DBSCAN(0.3), cover=cover, nerve=cover.nerve())
    extras = {"nothing": (), "data": (_XY, lens), "cover": (_XY, lens, cover)}[given]
    w = dm.MapperWidget.from_kmapper(graph, *extras)
    assert members(w.graph) == graph["nodes"]
    w.selected_nodes = ["cube2_cluster1"]
    assert w.selected_rows.tolist() == graph["nodes"]["cube2_cluster1"]
    for panel in sent(w)["_menus"]["panels"]:
        w.panel = panel
        assert sent(w)["_error"] is None
    assert ("β" in sent(w)["_scene"]["colouring"]["title"]) == (given == "cover")
    assert sent(w)["color"] == ("β" if given == "cover" else "lens")
    with pytest.raises(ValueError, match="finished graph"):
        w.n_cubes = 4
    w.close()


def test_what_is_not_data_is_sent_to_the_right_call(table):
    mapper = dm.DensityMapper(5).fit(table[["x", "y"]])
    for given, remedy in [
        (mapper, "from_graph"),
        (mapper.graph_, "from_graph"),
        (mapper.graph_.to_kmapper(), "from_kmapper"),
        ("survey.csv", "read_csv"),
        (table.to_dict("list"), "DataFrame"),
        (dm.datasets.rings(), "different lengths"),
        ([[1, 2], [3]], "different lengths"),
    ]:
        with pytest.raises(ValueError, match=f"^The data must be a table.*{remedy}"):
            dm.MapperWidget(given)


def test_an_index_named_as_a_column_is_explained(table):
    for option in ("lens", "color"):
        with pytest.raises(ValueError, match=r"'day' is in the data's index.*reset_index"):
            dm.MapperWidget(table.set_index("day"), **{option: "day"})


def test_the_data_cannot_be_swapped_unnoticed(widget, table):
    w = widget(table, n_cubes=5)
    with pytest.raises(AttributeError):
        w.data = table[:100]
    assert w.data is table


def test_trying_a_clusterer_from_the_menu_and_returning_gives_the_first_graph(widget, table):
    w = widget(table.assign(x=1000 * table.x), n_cubes=8)
    before = members(w.graph)
    for name in ("DBSCAN", "KMeans", "neighbour graph"):
        w.set_state({"clusterer": {"name": name, "params": {}}})
        assert (members(w.graph) == before) == (name == "neighbour graph")
    assert w._session.chosen.pick(["features", "standardise"]) == dict.fromkeys(
        ["features", "standardise"]
    )
