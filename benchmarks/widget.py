"""Time the explorer in real JupyterLab, and print Markdown tables.

python -m benchmarks.widget

It needs the "benchmark" extra.
"""

from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from tests.browser import hosts
from tests.browser.viewer import Viewer

from .isolate import ROOT
from .markdown import duration, machine, table

PRELUDE = """
import numpy as np
import densitymapper as dm
from benchmarks.workloads import images

def torus(rows):
    X = dm.datasets.torus(np.random.default_rng(0), rows)
    return {"data": X, "lens": X[:, 0]}

def rings(rows, count):
    rng = np.random.default_rng(0)
    X = dm.datasets.ring(rng, rows, 1, (0, 0), 0.05)
    X[:, 1] += 3 * rng.integers(count, size=rows)
    return {"data": X, "lens": X[:, 0]}
"""

# Moves the slider and waits for the frame that holds the new graph.
_SLIDE = """async ([root, value]) => {
    const pane = root.querySelector(".dm-pane");
    const slider = root.querySelector("input[aria-label=Intervals]");
    const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    const before = pane.dataset.painted;
    const started = performance.now();
    slider.value = value;
    slider.dispatchEvent(new Event("input"));
    let [last, pause] = [started, 0];
    while (pane.dataset.painted === before) {
        await frame();
        [last, pause] = [performance.now(), Math.max(pause, performance.now() - last)];
    }
    return [(last - started) / 1000, pause / 1000];
}"""


class Move(NamedTuple):
    seconds: float
    pause: float  # the longest that the page went without a frame
    nodes: int
    received: int  # bytes


class Bench:
    def __init__(self, jupyter: hosts.Jupyter, page: Any) -> None:
        self._sizes: list[int] = []
        page.on("websocket", lambda socket: socket.on("framereceived", self._count))
        self._notebook = jupyter.open(page)
        self._notebook.run(f"import sys; sys.path.append({str(ROOT)!r})\n{PRELUDE}")

    def _count(self, frame: str | bytes) -> None:
        self._sizes.append(len(frame))

    def moves(self, arguments: str, counts: list[int]) -> Iterator[Move]:
        """Show a widget, then slide to each number of intervals in turn."""
        notebook = self._notebook
        notebook.run(f"w = dm.MapperWidget({arguments}, n_cubes=3)\nw.graph")
        notebook.run_cell("w")
        root = Viewer(notebook.page).painted().root.element_handle()
        for count in counts:
            self._sizes.clear()
            seconds, pause = notebook.page.evaluate(_SLIDE, [root, count])
            received = sum(self._sizes)
            yield Move(seconds, pause, notebook.value("w.graph.n_nodes"), received)
        notebook.run("w.close()")


def slider_table(bench: Bench) -> str:
    rows = []
    cases = {f"{rows:,}": f"**torus({rows})" for rows in (10_000, 100_000, 1_000_000)}
    for name, arguments in (cases | {"images": "images(70_000)[0]"}).items():
        counts = range(8, 17) if name == "images" else range(20, 101, 5)
        moves = list(bench.moves(arguments, list(counts)))
        times = [move.seconds for move in moves]
        nodes = f"{moves[0].nodes} to {moves[-1].nodes}"
        sent = f"{median(move.received for move in moves) / 1000:.1f} kB"
        rows.append([name, nodes, duration(median(times)), duration(max(times)), sent])
    return table(["rows", "nodes", "median", "slowest", "median sent"], rows)


def large_table(bench: Bench) -> str:
    cases = {
        "lens layout": "",
        "force layout": ", graph_layout='force'",
        "pies": ", color=np.resize([*'abc'], 100_000)",
    }
    rows = []
    for name, options in cases.items():
        # Each large graph follows a small one, so that all of it is drawn afresh.
        moves = list(bench.moves(f"**rings(100_000, 30){options}", [60, 3, 61, 3, 62]))[::2]
        times = (median(move.seconds for move in moves), median(move.pause for move in moves))
        rows.append([name, f"{moves[1].nodes:,}", *map(duration, times)])
    return table(["100,000 rows", "nodes", "median", "longest pause of the page"], rows)


def main() -> None:
    with (
        TemporaryDirectory() as folder,
        hosts.jupyter(Path(folder)) as jupyter,
        hosts.chromium() as browser,
    ):
        bench = Bench(jupyter, browser.new_page(viewport={"width": 1360, "height": 1000}))
        print("# The explorer", f"{machine()} Headless Chromium, with no GPU.", sep="\n\n")
        print(
            "\n## From the Intervals slider to the painted graph", slider_table(bench), sep="\n\n"
        )
        print("\n## Large graphs", large_table(bench), sep="\n\n")


if __name__ == "__main__":
    main()
