"""The exported page, with the network blocked."""

import csv
import io
from itertools import pairwise
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.image import imread
from playwright.sync_api import expect

import densitymapper as dm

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


def downloaded(view):
    if not view.button("Download row ids").is_visible():
        view.button("Selection").click()
    return list(csv.reader(io.StringIO(view.download("Download row ids").decode("utf-8-sig"))))


def test_it_selects_the_same_rows_as_python(visit, w):
    graph, view = w.graph, visit(w.graph)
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
    assert view.places()[0] == view.places()[9]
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


def test_parallel_edges_are_apart_and_have_their_own_rows(visit):
    ring = survey().query("part == 'ring'")[["x", "y"]]
    graph = dm.DensityMapper(2, nerve="multi").fit(ring, lens="x").graph_
    view = visit(graph)
    assert graph.n_edges == 2
    for edge in range(2):
        view.click(view.edges()[edge])
        assert downloaded(view)[1:] == [[name] for name in ring.index[graph.edge_rows(edge)]]


def test_labels_stay_text(visit):
    table = survey().rename(columns={"x": NASTY[0]})
    table.index = [f"{NASTY[row % 3]}{row}" for row in range(len(table))]
    table[NASTY[1]] = np.resize(NASTY, len(table))
    w = dm.MapperWidget(table, lens=NASTY[0], n_cubes=10, color=NASTY[1])
    view = visit(w, columns=[NASTY[1]], title=NASTY[0])
    w.close()
    assert view.page.title() == NASTY[0]
    view.click(view.nodes()[5])
    view.pane.press("ArrowRight")
    for text in NASTY:
        expect(view.pane.locator(".dm-tooltip")).to_contain_text(text)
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
    assert {"mean β", "edges: kernel weight", "x"} <= set(picture.itertext())
    pixels = imread(io.BytesIO(view.download("Save PNG")))
    for node in view.nodes():
        red, green, blue = np.rint(255 * pixels[round(2 * node["y"]), round(2 * node["x"]), :3])
        assert node["colour"] == f"rgb({red:.0f},{green:.0f},{blue:.0f})"


def test_legend_labels_of_any_width_stay_apart(visit, w):
    labels = ["WWW MAMMOGRAM", "東京都の顧客", "<b>team</b>", "ill"]
    view = visit(w, color=np.resize(labels, len(w.data)))
    legends = view.root.locator(".dm-legends")
    expect(legends).to_contain_text(labels[0])
    boxes = [each.bounding_box() for each in legends.locator("g").first.locator("*").all()[1:]]
    assert len(boxes) == 2 * len(labels)
    assert all(a["x"] + a["width"] < b["x"] for a, b in pairwise(boxes))


def test_a_large_graph_that_is_still_arriving_gives_way_to_the_next(visit):
    lines = np.mgrid[:800, :60].reshape(2, -1).T * [1, 100]
    mapper = dm.DensityMapper(2).fit(lines, lens=lines[:, 0])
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
