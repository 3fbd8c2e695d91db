"""The explorer under stress, in JupyterLab."""

from playwright.sync_api import expect

from .viewer import Viewer


def test_the_kernel_is_free_during_a_fit_and_an_interrupt_loses_nothing(show, lab):
    view = show()
    lab.run("slow = w.clusterer = Gated(); slow.entered.wait(60)")
    expect(view.root.get_by_role("progressbar")).to_be_visible()
    for n_cubes in ("12", "25", "19"):
        view.slider("Intervals").fill(n_cubes)
    expect(view.slider("Intervals")).to_have_value("19")
    lab.start("w.height = 410; w.graph")
    expect(view.pane).to_have_css("height", "410px")
    lab.kernel("interrupt")
    assert lab.reply()["ename"] == "KeyboardInterrupt"
    lab.run("slow.gate.set()")
    expect(view.root.get_by_role("progressbar")).to_be_hidden()
    assert lab.value("w.graph.settings['n_cubes']") == 19
    view.expect_nodes(lab.value("w.graph.n_nodes"))


def test_a_slider_dragged_during_a_fit_of_a_million_rows_ends_where_it_was_left(lab):
    lab.run("big = dm.datasets.torus(np.random.default_rng(0), 1_000_000)")
    lab.run_cell("w = dm.MapperWidget(big, lens=big[:, 0])\nw")
    view = Viewer(lab.page)
    slider = view.slider("Intervals")
    slider.hover(position={"x": 10, "y": 8})
    left, top, width, _ = slider.bounding_box().values()
    lab.page.mouse.down()
    passed = []
    for x in range(10, int(0.6 * width), 2):
        lab.page.mouse.move(left + x, top + 8)
        passed.append(int(slider.input_value()))
    lab.page.mouse.up()
    assert passed == sorted(passed)
    assert lab.value("w.graph.settings['n_cubes']") == passed[-1] > 40
    view.painted().expect_nodes(lab.value("w.graph.n_nodes"))
    expect(view.status).to_contain_text("1 component · 1 loop")
    lab.run("w.close(); del w, big")
    expect(view.root).to_have_count(0)


def test_the_graph_arrives_while_another_cell_keeps_the_kernel_busy(show, lab):
    view = show()
    nodes = lab.value("w.mapper.update(n_cubes=25).graph_.n_nodes")
    lab.start("import time; w.n_cubes = 25; time.sleep(600)")
    view.expect_nodes(nodes)
    lab.kernel("interrupt")
    lab.reply()


def test_an_error_shows_as_text_and_keeps_the_graph(show, lab):
    view = show()
    before = view.nodes()
    lab.run("w.clusterer = Broken()")
    expect(view.root.get_by_role("alert")).to_contain_text("out of <b>order</b>")
    assert view.nodes() == before
    lab.run("w.clusterer = None")
    expect(view.root.get_by_role("alert")).to_be_hidden()


def test_a_flood_of_changes_ends_on_the_last(show, lab):
    view = show()
    lab.run("for step in range(5000): w.n_cubes = 5 + step % 37")
    expect(view.slider("Intervals")).to_have_value(str(5 + 4999 % 37))
    view.expect_nodes(lab.value("w.graph.n_nodes"))


def test_two_views_of_one_widget_agree(show, lab):
    show()
    lab.run_cell("display(w, w)")
    first, second = (Viewer(lab.page, number).painted() for number in range(2))
    before = first.places()
    second.button("Zoom in (or Ctrl and scroll)").click()
    assert first.places() == before != second.places()
    first.click(first.nodes()[5])
    second.expect_selected(lab.value("len(w.graph.rows(5))"))
    assert second.picked() == [5]
    second.slider("Intervals").fill("14")
    first.expect_nodes(lab.value("w.graph.n_nodes"))


def test_ten_widgets_keep_apart_and_closing_frees_them(lab):
    lab.run_cell(
        "many = [dm.MapperWidget(table, lens='x', n_cubes=5 + i) for i in range(10)]\n"
        "display(*many)"
    )
    views = [Viewer(lab.page, number).painted() for number in range(10)]
    views[7].slider("Intervals").fill("30")
    views[2].click(views[2].nodes()[1])
    views[2].expect_selected(lab.value("len(many[2].graph.rows(1))"))
    assert lab.value("[x.n_cubes for x in many]") == [5, 6, 7, 8, 9, 10, 11, 30, 13, 14]
    assert lab.value("[i for i, x in enumerate(many) if x.selected_nodes]") == [2]
    for view, count in zip(views, lab.value("[x.graph.n_nodes for x in many]"), strict=True):
        view.expect_nodes(count)
    lab.run(
        "import gc, weakref\nrefs = list(map(weakref.ref, many))\n"
        "[(x.close(), x._session.settle()) for x in many]\ndel many"
    )
    expect(lab.page.locator(".dm-viewer")).to_have_count(0)
    assert lab.run("gc.collect()", "sum(ref() is not None for ref in refs)") == 0


def test_undo_after_keep_takes_back_the_group_and_leaves_the_code(lab):
    lab.run_cell("w = dm.MapperWidget(dm.datasets.rings().X, panel='selection')\nw")
    view, editor = Viewer(lab.page).painted(), lab.page.locator(".jp-Cell .cm-content").first
    editor.click()
    lab.page.keyboard.press("Control+End")
    lab.page.keyboard.type("  # my last words")
    view.click(view.painted().nodes()[0])
    view.root.get_by_placeholder("Name a group").click()
    lab.page.keyboard.type("kept")
    view.button("Keep").click()
    assert lab.value("list(w.groups)") == ["kept"]
    for _ in range(4):
        lab.page.keyboard.press("Control+z")
    assert lab.value("list(w.groups), len(w.selected_rows)") == [[], 0]
    expect(editor).to_contain_text("my last words")


def test_a_focus_has_its_own_zoom(show, lab):
    view = show()
    view.button("Zoom in (or Ctrl and scroll)").click()
    zoomed = view.places()
    lab.run("w.find('ring'); w.focus()")
    view.expect_nodes(lab.value("w.graph.n_nodes"))
    assert all(0 < x < view.pane.bounding_box()["width"] for x, _ in view.places())
    lab.run("w.back()")
    view.expect_nodes(len(zoomed))
    assert view.places() == zoomed


def test_a_long_list_of_supports_scrolls(lab):
    lab.run("from sklearn.datasets import load_digits")
    lab.run_cell("dm.MapperWidget(load_digits().data, panel='stability')")
    lines = Viewer(lab.page).root.locator(".dm-support button")
    lines.nth(30).wait_for()
    first, second = (lines.nth(at).bounding_box() for at in (0, 1))
    assert second["y"] >= first["y"] + first["height"] >= first["y"] + 12


def test_a_page_with_embedded_widget_state_keeps_the_saved_picture(lab):
    lab.page.evaluate("""() => document.head.append(Object.assign(document.createElement("script"),
        { id: "embedded", type: "application/vnd.jupyter.widget-state+json" }))""")
    lab.run_cell("w = dm.MapperWidget(dm.datasets.rings().X)\ndisplay(w)\nw._draw_still()")
    expect(lab.page.get_by_alt_text("Mapper graph")).to_be_visible()
    expect(lab.page.locator(".dm-viewer")).to_have_count(0)
    lab.page.evaluate("document.getElementById('embedded').remove()")
