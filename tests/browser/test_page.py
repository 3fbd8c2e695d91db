"""The exported page, with the network blocked."""

import csv
import io
import re
from itertools import pairwise
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from matplotlib.image import imread
from playwright.sync_api import expect
from sklearn.cluster import DBSCAN
from sklearn.datasets import load_digits

import densitymapper as dm

from ..explain.test_search import CASES, frame
from ..view.samples import survey
from .viewer import Viewer

NASTY = ["</script><script>window.ran=1</script>", "<img src=x onerror=window.ran=1>", "=1+1"]


@pytest.fixture
def visit(page, tmp_path):
    """Exports a widget or graph and opens its page, which must ask for nothing."""
    requests = []
    page.context.set_offline(True)
    page.on("request", lambda request: requests.append(request.url))

    def visit(source, **options):
        page.goto(source.to_html(tmp_path / "page.html", **options).as_uri())
        return Viewer(page).painted()

    yield visit
    assert [url for url in requests if not url.startswith(("file:", "data:", "blob:"))] == []


@pytest.fixture
def w():
    w = dm.MapperWidget(survey(), lens="x", n_cubes=10)
    yield w
    w.close()


def downloaded(view, kind="ids"):
    name = f"Download row {kind}"
    if not view.button(name).is_visible():
        view.button("Selection").click()
    return list(csv.reader(io.StringIO(view.download(name).decode("utf-8-sig"))))


def test_it_selects_the_same_rows_as_python(visit, w):
    graph, view = w.graph, visit(w.graph, ids=True)
    view.expect_nodes(graph.n_nodes)
    view.click(view.nodes()[5])
    assert downloaded(view) == [["row"], *([name] for name in w.data.index[graph.rows(5)])]
    view.click(view.edges()[8])
    assert downloaded(view)[1:] == [[name] for name in w.data.index[graph.edge_rows(8)]]
    view.find(w.data.index[77])
    view.expect_selected(1)
    assert view.picked() == [node for node in range(graph.n_nodes) if 77 in graph.rows(node)]
    view.button("Persistence").click()
    view.root.get_by_role("button", name="loop from").click()
    view.expect_selected(400)


def test_it_keeps_what_the_widget_showed(visit, w):
    w.color, w.graph_layout, w.min_node_size = "coin", "force", 30
    w.selected_nodes = w.graph.node_ids[:2]
    w.positions = {w.graph.node_ids[0]: w.positions[w.graph.node_ids[9]]}
    view = visit(w, more_colors=["y"])
    nodes = view.nodes()
    assert all(node["pie"] for node in nodes)
    assert [node["shown"] for node in nodes] == (w.graph.node_sizes >= 30).tolist()
    assert view.picked() == [0, 1]
    assert view.places()[0] == pytest.approx(view.places()[9], abs=0.5)
    view.menu("Colour").select_option("y")
    expect(view.root.locator(".dm-legends")).to_contain_text("mean y")
    view.button("Display").click()
    view.menu("Layout").select_option("lens")
    assert np.corrcoef(np.array(view.places())[:, 0], w.graph.node_lens[:, 0])[0, 1] > 0.9999
    view.page.emulate_media(color_scheme="dark")
    expect(view.root).to_have_attribute("data-theme", "dark")


def test_its_slider_goes_through_resolutions_and_keeps_the_rows(visit, w):
    view = visit(w, resolutions=[20, 5, 10], columns=["part"])
    view.find("line")
    for step, w.n_cubes in enumerate([5, 10, 20]):
        view.slider("Intervals").fill(str(step))
        view.expect_nodes(w.graph.n_nodes)
        w.find("line")
        view.expect_selected(200)
        assert [w.graph.node_ids[node] for node in view.picked()] == w.selected_nodes


@pytest.mark.parametrize("name", CASES["tables"])
def test_it_searches_as_python_does(visit, name):
    data = frame(name)
    graph = dm.DensityMapper(1).fit(np.zeros((len(data), 1))).graph_
    view = visit(graph, data=data.assign(at_=range(len(data))), ids=True, columns=[*data, "at_"])
    # From the preview, since Chromium silently drops downloads beyond ten in a second.
    view.button("Selection").click()
    selected = view.root.locator(".dm-table td:last-child")
    for case in CASES["cases"]:
        if case["table"] == name and case["query"].strip():
            view.find("at_=0")
            view.find(case["query"])
            expect(view.root).to_contain_text(case["says"])
            # A search that finds nothing leaves the selection as it was.
            expect(selected, str(case)).to_have_text([str(row) for row in case["rows"] or [0]])


def test_shift_adds_rows_to_a_search_and_undo_takes_them_back(visit, w):
    view, heads = visit(w, columns=["coin"]), np.flatnonzero(w.data["coin"] == "heads")
    view.find("coin=heads")
    view.expect_selected(len(heads))
    view.page.keyboard.down("Shift")
    view.click(view.nodes()[3])
    view.page.keyboard.up("Shift")
    rows = [int(line[0]) for line in downloaded(view, "positions")[1:]]
    assert rows == np.union1d(heads, w.graph.rows(3)).tolist()
    view.button("Undo").click()
    view.expect_selected(len(heads))


def test_the_csv_reads_back_as_the_table(visit):
    columns = {
        "post": pd.array([17 * 10**17 + 1, None, -3], "Int64"),
        "v": np.float32([17.99, 0.1, 1e-7]),
        "wait": pd.to_timedelta(["3 days 01:02:03.5", "-90s", None]),
        "when": pd.to_datetime(["2024-03-01 00:00:00.25", None, "2024-07-01 12:00:00.00"]),
        "town": ["São Paulo", 'a "b", c', "Zürich"],
    }
    data = pd.DataFrame(columns, pd.Index(["é", "b", "c"], name="patient"))
    data["zoned"] = data["when"].dt.tz_localize("Europe/Oslo")
    graph = dm.DensityMapper(1).fit(np.zeros((3, 1))).graph_
    view = visit(graph, data=data, ids=True, columns=data.columns, selected=[0, 1, 2])
    downloaded(view)
    file = view.download("Download row ids")
    assert file.startswith(b"\xef\xbb\xbf")
    read = pd.read_csv(io.BytesIO(file), index_col="patient", dtype={"post": str, "v": str})
    assert read["v"].tolist() == ["17.99", "0.1", "1e-07"]
    assert read["post"].fillna("").tolist() == ["1700000000000000001", "", "-3"]
    assert pd.to_timedelta(read["wait"]).equals(data["wait"])
    assert pd.to_datetime(read["when"], format="ISO8601").equals(data["when"])
    zoned = pd.to_datetime(read["zoned"], format="ISO8601", utc=True)
    assert zoned.equals(data["zoned"].dt.tz_convert("UTC"))
    assert read["town"].equals(data["town"])


def test_it_labels_branches_and_shows_what_a_node_holds(visit, w):
    w.labels = {0: NASTY[1]}
    notes = [f"note {row} on the {part}" for row, part in enumerate(w.data["part"])]
    view = visit(w, more_colors=["coin"], text=notes, examples=2)
    expect(view.labels.filter(has_text="<img src")).to_have_count(1)
    view.hover(view.nodes()[4])
    expect(view.tooltip).to_contain_text("heads")
    shown = view.tooltip.locator(".dm-texts p").all_inner_texts()
    assert shown
    assert set(shown) <= {notes[row] for row in w.graph.rows(4)}


def test_parallel_edges_are_apart_and_have_their_own_rows(visit):
    ring = survey().query("part == 'ring'")[["x", "y"]]
    graph = dm.DensityMapper(2, nerve="multi").fit(ring, lens="x").graph_
    view = visit(graph, ids=True)
    assert graph.n_edges == 2
    for edge in range(2):
        view.click(view.edges()[edge])
        assert downloaded(view)[1:] == [[name] for name in ring.index[graph.edge_rows(edge)]]


def test_contacts_are_dashed_and_are_no_edges(visit):
    graph = dm.DensityMapper().fit(load_digits().data).graph_
    viewer = visit(graph)
    assert len(graph.contacts) > 3
    assert sorted(map(sorted, viewer.contacts())) == graph.contacts.tolist()
    assert len(viewer.edges()) == graph.n_edges
    expect(viewer.root.get_by_text("only touch")).to_be_visible()


def test_labels_stay_text(visit):
    table = survey().rename(columns={"x": NASTY[0]})
    table.index = [f"{NASTY[row % 3]}{row}" for row in range(len(table))]
    table[NASTY[1]] = np.resize(NASTY, len(table))
    w = dm.MapperWidget(table, lens=NASTY[0], n_cubes=10, color=NASTY[1])
    view = visit(w, columns=[NASTY[1]], title=NASTY[0], caption=NASTY[1], ids=True)
    w.close()
    assert view.page.title() == NASTY[0]
    expect(view.page.locator(".caption")).to_have_text(NASTY[1])
    view.click(view.nodes()[5])
    view.pane.press("ArrowRight")
    for text in NASTY:
        expect(view.tooltip).to_contain_text(text)
    view.find("=1+1")
    assert downloaded(view)[:2] == [["row", NASTY[1]], ["'=1+12", "'=1+1"]]
    view.button("Share").click()
    picture = ElementTree.fromstring(view.download("Save SVG"))
    assert NASTY[0] in picture.itertext()
    assert view.page.evaluate("[window.ran, document.images.length]") == [None, 0]


def test_pictures_have_the_graph_and_its_legends(visit, w):
    view = visit(w)
    view.button("Share").click()
    picture = ElementTree.fromstring(view.download("Save SVG"))
    drawn = picture.find(".//{*}g[@class='graph']")
    assert len(drawn.findall(".//{*}circle")) == w.graph.n_nodes
    assert len(drawn.findall("{*}path")) == w.graph.n_edges
    assert {"mean β (rounded)", "edges: kernel weight", "x"} <= set(picture.itertext())
    pixels = imread(io.BytesIO(view.download("Save PNG")))
    for node in view.nodes():
        red, green, blue = np.rint(255 * pixels[round(2 * node["y"]), round(2 * node["x"]), :3])
        assert node["colour"] == f"rgb({red:.0f},{green:.0f},{blue:.0f})"


def test_legend_labels_of_any_width_stay_apart(visit, w):
    labels = ["WWW MAMMOGRAM", "東京都の顧客", "<b>team</b>", "ill"]
    view = visit(w, color=np.resize(labels, len(w.data)))
    legends = view.root.locator(".dm-legends")
    expect(legends).to_contain_text(labels[0])
    boxes = [
        each.bounding_box() for each in legends.locator("g").first.locator(":scope > g > *").all()
    ]
    assert len(boxes) == 2 * len(labels)
    assert all(a["x"] + a["width"] < b["x"] for a, b in pairwise(boxes))


def test_a_large_graph_that_is_still_arriving_gives_way_to_the_next(visit):
    lines = np.mgrid[:800, :60].reshape(2, -1).T * [1, 100]
    mapper = dm.DensityMapper(2, clusterer=DBSCAN(2, min_samples=1)).fit(lines, lens=lines[:, 0])
    view = visit(mapper.graph_, resolutions=[3, 50], mapper=mapper)
    view.slider("Intervals").evaluate(
        """async slider => {
            for (slider.value of [2, 1]) {
                slider.dispatchEvent(new Event("input"));
                await new Promise(requestAnimationFrame);
            }
        }"""
    )
    expect(view.pane).to_have_attribute("data-painted", "1")
    assert (len(view.nodes()), len(view.edges())) == (3 * 60, 2 * 60)


def test_positions_are_called_positions_and_are_those_of_the_whole_table(visit):
    table = survey().set_axis(np.arange(600)[::-1])
    graph = dm.DensityMapper(6).fit(table, lens="x", rows=np.arange(400, 600)).graph_
    view = visit(graph)
    view.click(view.nodes()[2])
    assert downloaded(view, "positions") == [["row position"], *([str(x)] for x in graph.rows(2))]
    expect(view.root.get_by_role("columnheader").first).to_have_text("row position")
    expect(view.root).to_contain_text("% of 200.")
    view.find("450")
    expect(view.root).to_contain_text("only by position, as in row position=450")
    view.find("row position<450")
    view.expect_selected(50)


def test_it_says_what_it_was_built_from_and_finds_its_own_labels(visit, w):
    labels = {b.number: "" for b in w.graph.branches()} | {0: "The long way round", 1: "7"}
    view = visit(w, color="part", labels=labels, columns=["coin"])
    expect(view.root).to_contain_text(re.compile("Built from 2 .*columns: x, y"))
    first, second = (branch.rows for branch in w.graph.branches()[:2])
    heads = np.flatnonzero(w.data["coin"] == "heads")
    for query, rows in [
        ("long WAY", first),
        ("7", second),
        ("7 and coin=heads", np.intersect1d(second, heads)),
        ("ring", np.flatnonzero(w.data["part"] == "ring")),
    ]:
        view.find(query)
        view.expect_selected(len(rows))
        assert [int(line[0]) for line in downloaded(view, "positions")[1:]] == rows.tolist()
