"""Selecting, searching and changing settings, in JupyterLab."""

from xml.etree import ElementTree

from playwright.sync_api import expect

from .viewer import Viewer


def check_selects(view, lab, nodes):
    rows = lab.value(f"w.graph.rows({nodes})")
    view.expect_selected(len(rows))
    assert lab.value("w.selected_rows") == rows
    assert view.picked() == sorted(nodes)


def test_clicks_select_nodes_and_edges(show, lab):
    view = show()
    nodes = view.nodes()
    view.click(nodes[3])
    check_selects(view, lab, [3])
    view.page.keyboard.down("Shift")
    view.click(nodes[12])
    view.page.keyboard.up("Shift")
    check_selects(view, lab, [3, 12])

    view.click(view.edges()[8])
    shared = lab.value("np.intersect1d(*map(w.graph.rows, w.graph.edges[8]))")
    view.expect_selected(len(shared))
    assert lab.value("w.selected_rows") == shared
    view.click({"x": 300, "y": 45})
    expect(view.status).not_to_contain_text("selected", use_inner_text=True)
    assert lab.value("w.selected_nodes") == []


def test_box_and_lasso(show, lab):
    view = show("height=400")
    places = view.places()
    view.button("Box select").click()
    view.drag((5, 45), (300, 360))
    check_selects(view, lab, [i for i, (x, _) in enumerate(places) if x < 300])
    view.button("Lasso select").click()
    view.drag((100, 45), (800, 45), (100, 395))
    inside = [i for i, (x, y) in enumerate(places) if x > 100 and x - 100 + 2 * (y - 45) < 700]
    check_selects(view, lab, inside)


def test_component_and_path(show, lab):
    view = show()
    lab.run("import networkx as nx; links = nx.Graph(w.graph.edges.tolist())")
    line, ring = lab.value("sorted(map(sorted, nx.connected_components(links)), key=len)")
    nodes = view.nodes()
    view.button("Select a component").click()
    view.click(nodes[ring[2]])
    check_selects(view, lab, ring)
    view.button("Select a path").click()
    for end in (line[1], line[6]):
        view.click(nodes[end])
    check_selects(view, lab, lab.value(f"nx.shortest_path(links, {line[1]}, {line[6]})"))
    for end in (line[1], ring[2]):
        view.click(nodes[end])
    expect(view.root).to_contain_text("No path joins")


def test_a_selection_from_python_shows_and_survives_a_slider(show, lab):
    view = show("panel='selection'")
    lab.run("w.selected_rows = table.part == 'line'")
    view.expect_selected(200)
    expect(view.root.locator(".dm-contrast")).to_contain_text("line: 100% against 0%")
    middle = lab.value("table.index[490:510].tolist()")
    assert view.root.locator("tbody th").first.inner_text() in middle
    view.slider("Intervals").fill("17")
    view.expect_nodes(lab.value("w.graph.n_nodes"))
    view.expect_selected(200)
    assert len(view.picked()) == 17


def test_search_filters_and_unassigned_rows(show, lab):
    lab.run("stray = table.copy(); stray.iloc[:2, 1] = 8, 12")
    view = show("clusterer=DBSCAN(0.3)", "dm.MapperWidget(stray, lens='x', n_cubes=10, {})")
    view.button("2 unassigned").click()
    view.expect_selected(2)
    assert lab.value("w.selected_rows") == [0, 1]
    view.find(lab.value("table.index[77]"))
    view.expect_selected(1)
    assert view.picked() == lab.value(
        "[n for n in range(w.graph.n_nodes) if 77 in w.graph.rows(n)]"
    )
    view.find("zebra")
    expect(view.root).to_contain_text("matches “zebra”")

    view.button("Display").click()
    view.slider("Node size").fill("80")
    kept = lab.value("w.graph.node_sizes >= w.min_node_size")
    assert [node["shown"] for node in view.nodes()] == kept
    view.slider("Node size").fill("0")
    view.slider("Edge weight").fill("50")
    heavy = lab.value("w.graph.edge_weights.round(2) >= w.min_edge_weight")
    assert [edge["shown"] for edge in view.edges()] == heavy
    assert set(kept) == set(heavy) == {True, False}


def test_the_keyboard_alone(show, lab):
    view = show()
    view.slider("Intervals").press("ArrowRight")
    view.expect_nodes(lab.value("w.graph.n_nodes"))
    assert lab.value("w.n_cubes") == 11
    for key in "dd":  # the notebook's shortcut for deleting a cell
        view.page.keyboard.press(key)
    view.root.get_by_text("How to read this").press("Tab")
    expect(view.pane).to_be_focused()
    for key in ("ArrowRight", "ArrowRight", "Enter"):
        view.page.keyboard.press(key)
    [node] = view.picked()
    check_selects(view, lab, [node])
    expect(view.tooltip).to_contain_text(lab.value("w.selected_nodes[0]"))
    view.page.keyboard.press("Escape")
    assert lab.value("w.selected_nodes") == []


def test_settings_go_both_ways_and_copy_as_python_rebuilds_the_graph(show, lab):
    view = show("panel='settings'")
    expect(view.root).to_contain_text("Left out: part, coin (category); day (")
    lab.run("w.kernel = 'square'; w.n_neighbors = 9")
    expect(view.menu("Kernel")).to_have_value("square")
    expect(view.slider("Neighbours")).to_have_value("9")
    view.menu("Lens").select_option("y")
    view.menu("Second lens").select_option("day")
    view.menu("Widening").select_option("sigmoid")
    view.menu("Clusterer").select_option("DBSCAN")
    view.root.get_by_label("eps").fill("0.4")
    view.root.get_by_label("eps").press("Enter")
    view.root.get_by_label("Standardise").set_checked(True)
    view.root.get_by_role("checkbox", name="y", exact=True).uncheck()
    view.slider("Overlap").fill("0.2")
    view.button("Share").click()
    expect(view.root.locator(".dm-code")).to_contain_text("w.perc_overlap = 0.2")
    state = "w.lens, w.widening, w.clusterer.eps, w.standardise, w.features"
    assert lab.value(state) == [["y", "day"], "sigmoid", 0.4, True, ["x"]]

    view.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    view.button("Copy as Python").click()
    expect(view.root).to_contain_text("Copied.")
    code = view.page.evaluate("navigator.clipboard.readText()")
    assert lab.run(
        f"old, w = w, dm.MapperWidget(w.data, 'x', n_cubes=10)\n{code}",
        "members(old.graph) == members(w.graph)",
    )
    view.expect_nodes(lab.value("w.graph.n_nodes"))
    lab.run("old.close()")


def test_every_clusterer_and_lens_on_offer_works(show, lab):
    view = show("panel='settings'")
    for name in ("Clusterer", "Lens"):
        for option in view.menu(name).locator("option").all_inner_texts()[::-1]:
            view.menu(name).select_option(option)
            assert lab.value("w.error and repr(w.error)") is None, option
            view.expect_nodes(lab.value("w.graph.n_nodes"))


def test_the_view_saves_a_picture_of_both_graphs(show, lab):
    view = show("compare=True, panel='share'")
    Viewer(view.page, side="plain").painted()
    picture = ElementTree.fromstring(view.download("Save SVG"))
    drawn = [len(g.findall(".//{*}circle")) for g in picture.findall(".//{*}g[@class='graph']")]
    assert drawn == lab.value("w.graph.n_nodes, w.plain_graph.n_nodes")
    assert "mean β" in picture.itertext()
    assert view.download("Save PNG").startswith(b"\x89PNG")


def test_only_a_failed_search_is_said_to_match_nothing(show, lab):
    view = show()
    hint = view.root.locator(".dm-hint")
    for text in ("zebra", "zebra", "yak"):
        view.find(text)
        expect(hint).to_contain_text(f"matches “{text}”.")
    lab.run("w.selected_rows = [1, 2]")
    view.expect_selected(2)
    expect(hint).to_be_empty()
    view.find("line")
    view.expect_selected(200)
    lab.run("w.selected_rows = []")
    expect(view.root.locator(".dm-selected")).not_to_contain_text("200", use_inner_text=True)
    expect(hint).to_be_empty()
