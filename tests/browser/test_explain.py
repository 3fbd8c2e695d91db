"""What the explorer says about a graph's parts, and keeps of the user's work, in JupyterLab."""

import re
from itertools import combinations

import pytest
from playwright.sync_api import expect

from .viewer import Viewer

STRANDS = """
import pandas as pd
x, strand = np.mgrid[:60, :40].reshape(2, -1)
y = np.random.default_rng(0).uniform(100, 200, 40).cumsum()[strand] + np.sin(x)
strands = pd.DataFrame({"x": x / 2, "y": y, "name": [f"strand {s}" for s in strand]})
"""


def overlap(a, b):
    return all(
        a[start] < b[start] + b[size] and b[start] < a[start] + a[size]
        for start, size in (("x", "width"), ("y", "height"))
    )


def test_shift_click_adds_rows_to_a_search_and_can_be_undone(show, lab):
    view = show()
    view.find("coin=heads")
    heads = lab.value("np.flatnonzero(table.coin == 'heads')")
    view.expect_selected(len(heads))
    view.page.keyboard.down("Shift")
    view.click(view.nodes()[3])
    view.page.keyboard.up("Shift")
    assert lab.value("w.selected_rows") == sorted({*heads, *lab.value("w.graph.rows(3)")})
    view.button("Undo").click()
    view.expect_selected(len(heads))


def test_a_search_brings_its_hit_into_view(show, lab):
    view = show()
    for _ in range(6):
        view.button("Zoom in (or Ctrl and scroll)").click()
    view.find(lab.value("table.index[400]"))
    view.expect_selected(1)
    view.page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
    box, (x, y) = view.pane.bounding_box(), view.places()[view.picked()[0]]
    assert 0 < x < box["width"]
    assert 0 < y < box["height"]


def test_the_path_tool_forgets_an_abandoned_start(show, lab):
    view = show()
    nodes = view.nodes()
    view.button("Select a path").click()
    view.click(nodes[1])
    view.button("Select a branch").click()
    view.click(nodes[12])
    assert lab.value("w.selected_rows") == lab.value(
        "next(b.rows for b in w.graph.branches() if 12 in b.nodes)"
    )
    view.button("Select a path").click()
    view.click(nodes[9])
    assert lab.value("w.selected_rows") == lab.value("w.graph.rows(9)")


def test_labels_never_overlap_and_more_appear_on_zooming(show, lab):
    lab.run(STRANDS)
    view = show(
        "color='name', clusterer=DBSCAN(5), height=300",
        "dm.MapperWidget(strands, 'x', n_cubes=6, {})",
    )
    expect(view.labels.first).to_be_visible()
    boxes = view.labels.evaluate_all(
        "all => all.map(each => each.getBoundingClientRect().toJSON())"
    )
    assert not any(overlap(a, b) for a, b in combinations(boxes, 2))
    before = set(view.labels.all_text_contents())
    for _ in range(4):
        view.button("Zoom in (or Ctrl and scroll)").click()
    assert set(view.labels.all_text_contents()) - before


def test_a_label_selects_its_branch_and_can_be_renamed(show, lab):
    view = show("color='part'")
    view.labels.filter(has_text="line").click()
    view.expect_selected(200)
    view.labels.filter(has_text="line").dblclick()
    view.page.keyboard.type("<b>floor</b>\n")
    expect(view.labels.filter(has_text="<b>floor</b>")).to_be_visible()
    assert "<b>floor</b>" in lab.value("list(w.labels.values())")
    view.button("Share").click()
    assert b"&lt;b&gt;floor" in view.download("Save SVG")


@pytest.mark.parametrize("tool", ["Click to select", "Lasso select"])
def test_a_node_shows_what_it_holds_with_any_tool(show, tool):
    view = show("text=[f'about {i}' for i in range(600)], images=np.ones((600, 3, 3))")
    view.button(tool).click()
    view.hover(view.nodes()[4])
    expect(view.tooltip).to_contain_text(re.compile(r"coin.*heads\s\(\d+%.*about \d+"))
    expect(view.tooltip.locator("img")).to_have_count(6)


def test_groups_contrast_and_focus(show, lab):
    view = show("panel='selection'")
    view.find("line")
    view.root.get_by_label("Name a group").fill("floor")
    view.button("Keep").click()
    view.find("y > 0")
    view.menu("Compare with").select_option("floor")
    expect(view.root.locator(".dm-contrast")).to_contain_text(re.compile("against -3"))
    expect(view.root.locator(".dm-contrast")).to_contain_text("q = 0.96")  # of the coin
    expect(view.root.locator(".dm-contrast")).not_to_contain_text("q < ")  # part was searched
    view.menu("Colour").select_option("groups")
    expect(view.root.locator(".dm-legends")).to_contain_text("floor")
    view.button("floor (200)").click()
    view.button("Focus").click()
    expect(view.status).to_contain_text("1 component · 0 loops · 0 unassigned")
    expect(view.root.get_by_role("note")).to_contain_text("only a path")
    view.button("a higher separation").click()
    assert lab.value("w.separation") == 1.5
    view.button("Focused on 200 rows: go back").click()
    expect(view.status).to_contain_text("2 components · 1 loop")


def test_support_lists_the_parts_and_selects_them(show):
    view = show("panel='stability', fade=True")
    view.button("loop, 400 rows").click()
    view.expect_selected(400)
    expect(view.root.locator(".dm-support")).to_contain_text("100%")


def test_two_equal_rings_can_each_be_reached_in_the_diagram(show, lab):
    lab.run("ring = table[['x', 'y']][:400].to_numpy(); both = np.r_[ring, ring + [0, 5]]")
    view = show("panel='stability'", "dm.MapperWidget(both, both[:, 0], n_cubes=8, {})")
    loops, firsts = view.root.get_by_role("button", name="loop from"), set()
    expect(loops).to_have_count(2)
    for loop in loops.all():
        loop.click()
        firsts.add(lab.value("w.selected_rows[0]"))
    assert firsts == {0, 400}


def test_a_filter_shows_in_the_status_line_and_clears_there(show):
    view = show("min_node_size=10_000")
    view.button(f"{len(view.nodes())} nodes hidden by filters: show all").click()
    expect(view.status).not_to_contain_text("hidden")
    assert all(node["shown"] for node in view.nodes())


def test_the_size_key_has_the_sizes_on_screen_and_the_guide_names_the_lens(show):
    view = show()
    sizes = [node["size"] for node in view.nodes()]
    key = [2 * float(each.get_attribute("r")) for each in view.root.locator(".dm-size").all()]
    assert key == pytest.approx([min(sizes), max(sizes)])
    view.root.get_by_text("How to read this").click()
    expect(view.root.get_by_text("Here it is “x”")).to_be_visible()


def test_the_saved_output_follows_the_graph_after_a_reload(jupyter, page):
    notebook = jupyter.open(page)
    notebook.run_cell(
        "import densitymapper as dm\nw = dm.MapperWidget(dm.datasets.rings().X, n_cubes=9)\nw"
    )
    Viewer(page).painted()
    notebook.command("docmanager:save")
    notebook = jupyter.open(page, notebook.name)
    Viewer(page).painted().slider("Intervals").fill("23")
    expect(page.locator("[class^=dm-still] pre")).to_contain_text("n_cubes = 23")
    notebook.command("docmanager:save")
    saved = (jupyter.folder / notebook.name).read_text("utf-8")
    assert "n_cubes = 23" in saved
    assert "data:image/png" in saved
    notebook.kernel("shutdown")
