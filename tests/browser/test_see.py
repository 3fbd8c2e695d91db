"""What the explorer shows, in JupyterLab."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from .viewer import Viewer


def brightness(element):
    return np.dot([int(part) for part in re.findall(r"\d+", element["colour"])], [0.2, 0.7, 0.1])


def test_nodes_and_edges_show_their_values(show, lab):
    view = show()
    nodes, edges = view.nodes(), view.edges()
    lens, sizes, beta, weights = lab.value(
        "w.graph.node_lens[:, 0], w.graph.node_sizes, w.graph.node_means(w.mapper.beta_.ravel()),"
        "w.graph.edge_weights"
    )
    assert np.corrcoef(lens, [node["x"] for node in nodes])[0, 1] == pytest.approx(1)
    assert np.corrcoef(sizes, [node["size"] for node in nodes])[0, 1] > 0.95
    assert np.corrcoef(beta, [brightness(node) for node in nodes])[0, 1] > 0.95
    assert np.corrcoef(weights, [edge["size"] for edge in edges])[0, 1] > 0.95
    assert np.corrcoef(weights, [brightness(edge) for edge in edges])[0, 1] < -0.95
    legends = view.root.get_by_role("group", name="Legends")
    for text in ("mean β", f"{max(beta):.3g}", "kernel weight", f"{max(weights):.3g}"):
        expect(legends).to_contain_text(text)
    expect(view.status).to_contain_text("2 components · 1 loop · 0 unassigned")
    tick = view.pane.locator(".dm-axis g", has_text=re.compile("^0.4$")).locator("line")
    at = np.polyval(np.polyfit(lens, [node["x"] for node in nodes], 1), 0.4)
    assert float(tick.get_attribute("x1")) == pytest.approx(at, abs=0.5)


def test_recolouring_moves_nothing_and_categories_are_pies(show, lab):
    view = show()
    before = view.places()
    view.menu("Colour").select_option("coin")
    expect(view.root.locator(".dm-legends")).to_contain_text("tails")
    assert all(node["pie"] for node in view.nodes())
    lab.run("w.color = table.y.to_numpy(); w.panel = 'display'")
    view.menu("Aggregate").select_option("max")
    expect(view.root.locator(".dm-legends")).to_contain_text("max colour")
    assert not any(node["pie"] for node in view.nodes())
    assert view.places() == before


def test_layouts_repeat_and_positions_go_both_ways(show, lab):
    view = show("panel='display'")
    along_lens, start = view.places(), lab.value("w.positions")
    view.menu("Layout").select_option("force")
    expect(view.pane.locator(".dm-axis")).to_have_count(0)
    assert view.places() != along_lens
    view.menu("Layout").select_option("lens")
    expect(view.pane.locator(".dm-axis")).to_have_count(1)
    assert view.places() == along_lens

    x, y = along_lens[4]
    view.drag((x, y), (x + 30, y + 25))
    expect(view.button("Put dragged nodes back")).to_be_enabled()
    dragged = lab.value("w.positions")
    assert [node for node in start if dragged[node] != start[node]] == [list(start)[4]]
    lab.run("p = w.positions; w.positions = None")
    expect(view.button("Put dragged nodes back")).to_be_disabled()
    assert view.places() == along_lens
    lab.run("w.positions = p")
    expect(view.button("Put dragged nodes back")).to_be_enabled()
    assert view.places()[4] == pytest.approx((x + 30, y + 25), abs=1)


def test_dates_are_shown_as_dates(show):
    view = show("lens='day', color='lens', n_cubes=10", "dm.MapperWidget(table, {})")
    expect(view.pane.locator(".dm-axis")).to_contain_text("2022")
    expect(view.root.locator(".dm-legends")).to_contain_text(re.compile(r"2023-\d\d-\d\d"))
    view.hover(view.nodes()[0])
    expect(view.tooltip).to_contain_text(re.compile(r"day2020-\d\d-\d\d"))


def test_an_empty_graph_says_why(show):
    view = show("clusterer=DBSCAN(1e-9)")
    expect(view.pane).to_contain_text("no nodes. 600 rows are noise to the clusterer")


def test_the_cover_panel_follows_the_cover(show):
    view = show("panel='cover', widening='sigmoid'")
    sets = view.root.locator(".dm-set")
    expect(sets).to_have_count(10)
    view.slider("Intervals").fill("30")
    expect(sets).to_have_count(30)
    base, reach = (sets.nth(15).locator(part).bounding_box() for part in (".dm-base", ".dm-reach"))
    assert reach["width"] > base["width"]


def test_the_scatter_lights_up_and_says_when_it_is_a_sample(show, lab):
    view = show("n_cubes=10, panel='rows'", "dm.MapperWidget(survey(9000), {})")
    expect(view.root).to_contain_text("A random sample of 4,000 of the 9,000 rows.")
    lab.run("w.selected_rows = range(6000, 9000)")
    expect(view.root).to_contain_text(re.compile(r"Selected among them: 1,3\d\d"))
    lit, rest = (view.root.locator(name).bounding_box() for name in (".dm-lit", ".dm-unlit"))
    assert lit["height"] < rest["height"] / 10  # the line alone


def test_plain_mapper_stands_beside_it_with_a_linked_selection(show, lab):
    view = show("panel='display'")
    view.root.get_by_label("Show plain Mapper beside it").check()
    plain = Viewer(view.page, side="plain").painted()
    lab.run("twin = dm.DensityMapper(10, widening='none').fit(table[['x', 'y']], lens='x').graph_")
    assert len(plain.nodes()) == lab.value("twin.n_nodes")
    rows = lab.value("[*w.graph.node_sizes, *twin.node_sizes]")
    sizes = [node["size"] for node in view.nodes() + plain.nodes()]
    assert [size for _, size in sorted(zip(rows, sizes, strict=True))] == sorted(sizes)
    plain.click(plain.nodes()[6])
    rows = lab.value("twin.rows(6)")
    view.expect_selected(len(rows))
    assert lab.value("w.selected_rows") == rows
    assert view.picked() == lab.value("[w.graph.node_index(n) for n in w.selected_nodes]") != []


def test_the_stability_map_fills_in_and_goes_to_a_setting(show, lab):
    view = show("n_cubes='auto'", "dm.MapperWidget(table, lens='x', {})")
    view.button("Stability").click()
    expect(view.root.locator(".dm-cell")).to_have_count(32)
    expect(view.root).to_contain_text(lab.value("str(w.mapper.auto_)"))
    expect(view.root.locator(".dm-cell.dm-here")).to_have_count(1)
    cell = view.root.locator(".dm-cell").nth(9)
    n_cubes, overlap = map(int, re.findall(r"\d+", cell.get_attribute("aria-label"))[:2])
    cell.click()
    expect(cell).to_have_class(re.compile("dm-here"))
    assert lab.value("w.n_cubes, w.perc_overlap") == [n_cubes, overlap / 100]
    expect(cell).to_have_accessible_name(
        re.compile(f": {lab.value('w.graph.n_nodes')} nodes, 2 comp")
    )


def test_a_point_of_the_diagram_lights_up_its_loop(show, lab):
    view = show("panel='stability'")
    view.root.get_by_role("button", name="loop from").click()
    view.expect_selected(400)
    assert lab.value("list(w.selection.part.unique())") == ["ring"]


def test_it_follows_the_theme_and_fits_half_a_screen(show, lab):
    view = show("compare=True")
    expect(view.root).to_have_attribute("data-theme", "light")
    lab.command("apputils:change-theme", theme="JupyterLab Dark")
    expect(view.root).to_have_attribute("data-theme", "dark")
    lab.command("apputils:change-theme", theme="JupyterLab Light")
    expect(view.root).to_have_attribute("data-theme", "light")
    expect(view.page.locator("#jupyterlab-splash")).to_have_count(0)

    size = view.page.viewport_size
    view.page.set_viewport_size({"width": 720, "height": 1000})
    try:
        for name in ("Selection", "Settings", "Display", "Cover", "Rows", "Stability", "Share"):
            view.button(name).click()
            assert view.root.evaluate("root => root.scrollWidth <= root.clientWidth"), name
        width = view.pane.bounding_box()["width"]
        assert all(0 < x < width for x, _ in view.places())
    finally:
        view.page.set_viewport_size(size)


def test_a_table_as_people_have_it_lists_its_features(show, lab):
    lab.run(
        "from sklearn.datasets import load_breast_cancer\n"
        "cancer = load_breast_cancer(as_frame=True)\n"
        "tumours = cancer.data.assign(id=np.arange(569) * 7919 % 10007, blank=np.nan,"
        " diagnosis=cancer.target_names[cancer.target])"
    )
    view = show("color='diagnosis', panel='settings'", "dm.MapperWidget(tumours, {})")
    expect(view.button("auto")).to_have_attribute("aria-pressed", "true")
    basis = view.root.locator(".dm-basis")
    expect(basis).to_contain_text("Built from 30 standardised columns: mean radius,")
    expect(basis).to_contain_text(re.compile(r"Left out: id \(.*blank \(empty\); diagnosis \("))
    expect(view.root.get_by_label("Standardise")).to_be_checked()
    expect(view.root.locator(".dm-legends")).to_contain_text("malignant")
    view.button("None").click()
    view.root.get_by_role("checkbox", name="mean area").check()
    expect(basis).to_contain_text("column: mean area.")
    view.button("All").click()
    expect(basis).to_contain_text("31 standardised columns")
    view.button("Automatic").click()
    expect(basis).to_contain_text("30 standardised columns")


def test_a_keplermapper_graph_is_drawn_and_selectable(show, lab):
    lab.run(
        "import kmapper as km\nX = table[['x', 'y']].to_numpy()\n"
        "theirs = km.KeplerMapper().map(X[:, :1], X, DBSCAN(0.3), km.Cover(8, 0.3))"
    )
    view = show("lens=X[:, 0]", "dm.MapperWidget.from_kmapper(theirs, table, {})")
    nodes = lab.value("list(theirs['nodes'].values())")
    view.expect_nodes(len(nodes))
    expect(view.slider("Intervals")).to_have_count(0)
    view.click(view.nodes()[4])
    assert lab.value("w.selected_rows") == nodes[4]


def test_thousands_of_nodes_are_drawn_and_can_be_clicked(show, lab):
    lab.run("lines = np.mgrid[:800, :60].reshape(2, -1).T * [1, 100]")
    view = show(
        "n_cubes=50, height=700, clusterer=DBSCAN(3)",
        "dm.MapperWidget(lines, lens=lines[:, 0], {})",
    )
    view.expect_nodes(3000)
    assert len(view.edges()) == lab.value("w.graph.n_edges")
    view.click(view.nodes()[1510])
    assert lab.value("w.selected_rows") == lab.value("w.graph.rows(1510)")


def test_the_ipycytoscape_output_draws(lab):
    lab.run_cell(
        "graph = dm.DensityMapper(10).fit(table[['x', 'y']], lens='x').graph_\n"
        "graph.to_ipycytoscape()"
    )
    lab.page.wait_for_function(
        "count => document.querySelector('.custom-widget')?._cyreg?.cy.elements().length === count",
        arg=lab.value("graph.n_nodes + graph.n_edges"),
    )
