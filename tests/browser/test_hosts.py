"""The explorer in each notebook program, and after the kernel is gone."""

import re
import shutil
from pathlib import Path

from playwright.sync_api import expect

from . import hosts
from .viewer import Viewer

QUICKSTART = Path(__file__).parents[2] / "examples" / "quickstart.ipynb"
MARIMO = """
import marimo
app = marimo.App(width="medium")

@app.cell
def _():
    import marimo as mo
    import densitymapper as dm
    rings = dm.datasets.rings()
    ui = mo.ui.anywidget(dm.MapperWidget(rings.X, lens=rings.lens, n_cubes=10))
    ui
    return dm, mo, rings, ui

@app.cell
def _(dm, rings):
    dm.MapperWidget(rings.X, n_cubes=7)
    return

@app.cell
def _(mo, ui):
    mo.md(f"kernel has {ui.graph.n_nodes} nodes at {ui.n_cubes} and {len(ui.selected_rows)} rows")
    return
"""


def slide_and_click(view, notebook):
    before = len(view.nodes())
    view.slider("Intervals").fill("23")
    expect(view.status).not_to_contain_text(f"{before} nodes")
    assert notebook.value("w.n_cubes") == 23
    view.expect_nodes(notebook.value("w.graph.n_nodes"))
    view.click(view.nodes()[7])
    rows = notebook.value("w.graph.to_kmapper()['nodes'][w.graph.node_ids[7]]")
    view.expect_selected(len(rows))
    assert notebook.value("w.selected_rows") == rows


def test_the_quickstart_in_jupyterlab_and_reopened_without_its_kernel(jupyter, page):
    shutil.copy(QUICKSTART, jupyter.folder)
    notebook = jupyter.open(page, QUICKSTART.name)
    notebook.command("notebook:run-all-cells")
    page.locator(".dm-viewer").scroll_into_view_if_needed()
    view = Viewer(page).painted()
    view.expect_nodes(notebook.value("w.graph.n_nodes"))
    slide_and_click(view, notebook)

    still = page.get_by_alt_text("Mapper graph")
    before = still.get_attribute("src")
    view.menu("Colour").select_option("size")
    expect(still).not_to_have_attribute("src", before)
    expect(still).to_be_hidden()
    notebook.command("docmanager:save")
    notebook.kernel("shutdown")
    jupyter.open(page, QUICKSTART.name)
    still.scroll_into_view_if_needed()
    assert still.evaluate("image => image.naturalWidth") > 500
    expect(page.get_by_text("Error displaying widget")).to_be_hidden()

    # Jupyter does not trust a notebook that was changed elsewhere.
    saved = (jupyter.folder / QUICKSTART.name).read_text("utf-8")
    (jupyter.folder / "sent.ipynb").write_text(saved.replace("# Quickstart", "# Sent"), "utf-8")
    sent = jupyter.open(page, "sent.ipynb")
    still.scroll_into_view_if_needed()
    assert still.evaluate("image => image.naturalWidth") > 500
    expect(page.locator(".jp-OutputArea", has=still)).to_have_text(
        re.compile(r"^\s*MapperWidget\([\d,]+ rows\)\s*A saved picture"), use_inner_text=True
    )
    sent.kernel("shutdown")


def test_notebook_7_through_a_reload_and_a_restart(jupyter, page):
    cell = "import densitymapper as dm\nw = dm.MapperWidget(dm.datasets.rings().X, n_cubes=9)\nw"
    notebook = jupyter.open(page, app="notebook")
    notebook.run_cell(cell)
    view = Viewer(page).painted()
    slide_and_click(view, notebook)
    notebook.command("docmanager:save")
    shown = view.nodes()
    jupyter.open(page, notebook.name, app="notebook")
    assert view.painted().nodes() == shown

    notebook.kernel("restart")
    notebook.wait_for_kernel()
    view.slider("Intervals").fill("12")
    expect(view.root).to_contain_text("The kernel has restarted", use_inner_text=True)
    notebook.run_cell(cell)
    expect(view.slider("Intervals")).to_have_value("9")
    slide_and_click(view.painted(), notebook)
    notebook.kernel("shutdown")


def test_marimo_reruns_the_cells_that_read_it(page, tmp_path):
    (tmp_path / "app.py").write_text(MARIMO)
    with hosts.serve(tmp_path, "marimo", "run", "app.py", "--headless", "--host=127.0.0.1") as url:
        page.set_default_timeout(hosts.PATIENCE_MS)
        page.goto(url)
        view = Viewer(page).painted()
        before = len(view.nodes())
        view.slider("Intervals").fill("23")
        expect(view.status).not_to_contain_text(f"{before} nodes")
        expect(
            page.get_by_text(f"kernel has {len(view.nodes())} nodes at 23 and 0")
        ).to_be_visible()
        view.click(view.nodes()[7])
        rows = view.status.locator(".dm-selected:visible").inner_text().split()[0]
        expect(page.get_by_text(f"at 23 and {rows} rows")).to_be_visible()
        expect(view.root.get_by_role("progressbar")).to_be_hidden()
        expect(Viewer(page, 1).painted().slider("Intervals")).to_have_value("7")
