from pathlib import Path

import pytest
from playwright.sync_api import expect

from . import hosts
from .viewer import Viewer

expect.set_options(timeout=30_000)

PRELUDE = f"""
import sys
sys.path.append({str(Path(__file__).parents[1] / "view")!r})
import numpy as np
import densitymapper as dm
from samples import *
table = survey()
"""


@pytest.fixture(scope="package")
def browser():
    with hosts.chromium() as browser:
        yield browser


@pytest.fixture(scope="package")
def jupyter(tmp_path_factory):
    with hosts.jupyter(tmp_path_factory.mktemp("jupyter")) as server:
        yield server


def _page(browser):
    page, errors = browser.new_page(viewport={"width": 1360, "height": 1000}), []
    page.on("pageerror", lambda error: errors.append(error.stack))
    yield page
    page.close()
    # The viewer runs from a blob in a notebook, and from a file in a page. The rest is the host's.
    assert [stack for stack in errors if "blob:" in stack or "file:" in stack] == []


@pytest.fixture
def page(browser):
    yield from _page(browser)


@pytest.fixture(scope="package")
def shared_page(browser):
    yield from _page(browser)


@pytest.fixture(scope="package")
def lab(jupyter, shared_page):
    """One notebook for many tests, since opening JupyterLab takes seconds."""
    notebook = jupyter.open(shared_page)
    notebook.run(PRELUDE)
    return notebook


@pytest.fixture
def show(lab):
    """Shows a widget `w`, by default of the survey table, and gives its viewer."""

    def show(options="", call="dm.MapperWidget(table, lens='x', n_cubes=10, {})"):
        lab.run_cell(f"w = {call.format(options)}\nw")
        return Viewer(lab.page).painted()

    yield show
    lab.run("w.close()")
    expect(lab.page.locator(".dm-viewer")).to_have_count(0)
