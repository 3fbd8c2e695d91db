"""Runs every Python block of the manual, and every example notebook."""

import os
import re
import subprocess
import sys
import textwrap
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

ROOT = Path(__file__).parents[1]
BLOCK = re.compile(r"^ *```python\n(.*?)^ *```", re.MULTILINE | re.DOTALL)
PAGES = [*ROOT.glob("*.md"), *sorted(ROOT.glob("docs/*.md"))]
NOTEBOOKS = sorted(ROOT.glob("examples/*.ipynb"))

# What each notebook says that it finds, as code that runs after its last cell.
FINDINGS = {
    "quickstart": """
        assert set(w.labels.values()) == {"cultivar A", "cultivar B", "cultivar C"}
        a, c = (w.graph.node_means(wines["cultivar"] == name) > 0.5 for name in "AC")
        assert not (a[w.graph.edges].any(axis=1) & c[w.graph.edges].any(axis=1)).any()
    """,
    "texts-over-time": """
        words = "health|medicare", "welfare", "terror|qaida"
        health, welfare, terror = (years[years.index.str.contains(word)] for word in words)
        assert health[0.1].min() < 2000 and health[0.9].max() > 2015
        assert welfare[0.9].max() <= 2001 <= terror[0.1].min()
    """,
    "single-cells": """
        means = [genes.iloc[b.rows][["MZB1", "HLA-DPB1"]].mean() for b in w.graph.branches()]
        assert any(mean["MZB1"] > 3 and mean["HLA-DPB1"] < 1.5 for mean in means)
    """,
    "images": """
        widths = np.array([(digits.images[rows].mean(axis=0) > 6).sum(axis=1) for rows in ones])
        # The middle is wider than the base with an upstroke, and narrower with a foot.
        assert set(np.sign(np.fix((widths[:, 3] - widths[:, -1]) / 2))) == {-1, 0, 1}
    """,
    "mixed-table": """
        assert w.graph.betti == (2, 0) and gentoos.graph.betti == (1, 0)
        assert (label == penguins["species"]).mean() > 0.85
        assert [d.column for d in differences if d.column in w.features][0] == "bill_length_mm"
    """,
    "time-series": """
        assert w.graph.betti == (1, 1)
        assert firm[0] >= 0.7 > pd.Series(frail).median()
        assert dm.DensityMapper().fit(stretches(7)).graph_.betti == (1, 0)
    """,
    "kepler-mapper": """
        lost, purity = score(after)
        assert lost == 0 and purity > 0.9
    """,
}


def script_of(page):
    """The page's blocks as one script, each on the line that it has in the page."""
    text, script = page.read_text("utf-8"), ""
    for block in BLOCK.finditer(text):
        script += "\n" * (text.count("\n", 0, block.start(1)) - script.count("\n"))
        script += textwrap.dedent(block[1])
    return script


def name(path):
    return path.name


@pytest.mark.parametrize("page", list(filter(script_of, PAGES)), ids=name)
def test_page_runs(page, tmp_path):
    script = tmp_path / f"{page.stem}-page.py"
    script.write_text(script_of(page), "utf-8")
    run = subprocess.run(
        [sys.executable, script],
        cwd=tmp_path,
        env=os.environ | {"MPLBACKEND": "agg", "PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
    )
    assert run.returncode == 0, run.stderr


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_page_links_lead_to_files(page):
    prose = re.sub(r"```.*?```|`.*?`", "", page.read_text("utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!\w+:)([^)#\s]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_readme_lists_every_page_and_notebook():
    readme = (ROOT / "README.md").read_text("utf-8")
    paths = [path.relative_to(ROOT).as_posix() for path in [*ROOT.glob("docs/*.md"), *NOTEBOOKS]]
    assert [path for path in paths if f"]({path}) |" not in readme] == []


@pytest.mark.parametrize("path", NOTEBOOKS, ids=name)
def test_notebook_runs_and_finds_what_it_says(path, tmp_path):
    notebook = nbformat.read(path, as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell(textwrap.dedent(FINDINGS[path.stem])))
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("application/vnd.jupyter.widget-view+json" in o.get("data", {}) for o in outputs)
    assert [o.text for o in outputs if "Warning" in o.get("text", "")] == []
