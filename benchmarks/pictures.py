"""Draw the manual's pictures into docs/images.

python -m benchmarks.pictures
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from matplotlib.figure import Figure
from PIL import Image

from tests.browser import hosts
from tests.browser.viewer import Viewer

from . import necks_picture, steps_picture

ROOT = Path(__file__).parents[1]
IMAGES = ROOT / "docs/images"
_SHARPNESS = 1.5  # pixels of the picture for each of the page's
_MARGIN = 250  # for the notes, in the page's pixels
_INK = "#b0003a"


@contextmanager
def first_example(page_of_manual: str) -> Iterator[Viewer]:
    """The page's first block of Python, run in JupyterLab."""
    text = (ROOT / page_of_manual).read_text("utf-8")
    code = re.search(r"```python\n(.*?)\n```", text, re.DOTALL)[1]
    with (
        TemporaryDirectory() as folder,
        hosts.chromium() as browser,
        hosts.jupyter(Path(folder)) as server,
    ):
        window = {"width": 1400, "height": 1400}
        page = browser.new_page(viewport=window, device_scale_factor=_SHARPNESS)
        server.open(page).run_cell(code)
        viewer = Viewer(page).painted()
        viewer.labels.first.wait_for(state="attached")
        yield viewer


def draw_tour(viewer: Viewer, path: Path) -> None:
    """The explorer, with a note on each of its parts."""
    frame, pane = viewer.root.bounding_box(), viewer.pane.bounding_box()

    def left_of(part):
        box = part.bounding_box()
        return box["x"], box["y"] + box["height"] / 2

    slider = left_of(viewer.root.get_by_text("Intervals").first)
    thumbnails = map(left_of, viewer.root.locator(".dm-labels image").all())
    label = min((x, y) for x, y in thumbnails if y < pane["y"] + pane["height"] / 3)
    first = min(viewer.nodes(), key=lambda node: node["x"])
    node = pane["x"] + first["x"] - first["size"] / 2, pane["y"] + first["y"]
    axis = pane["x"] + 8, pane["y"] + pane["height"] - 26
    notes = {
        "Move a slider, and the\ngraph is fitted again.": slider,
        "Branches are labelled with\nwhat sets them apart.": label,
        "A node is a group of similar\nrows. An edge joins two\nnodes that share a row.": node,
        "Left to right is the lens,\nalong which rows are sliced.": axis,
        "What went into the graph.": left_of(viewer.root.locator(".dm-basis")),
    }
    left, top, width, height = (frame[side] for side in ("x", "y", "width", "height"))
    figure = Figure(((width + _MARGIN) / 100, height / 100))
    axes = figure.add_axes((0, 0, 1, 1), frame_on=False, xticks=[], yticks=[])
    shot = Image.open(BytesIO(viewer.root.screenshot()))
    axes.imshow(shot, extent=(left, left + width, top + height, top))
    axes.set_xlim(left - _MARGIN, left + width)
    arrow = {"arrowstyle": "->", "color": _INK, "relpos": (1, 0.5)}
    for note, (x, y) in notes.items():
        style = {"ha": "right", "va": "center", "color": _INK, "fontsize": 10.5}
        axes.annotate(note, (x, y), (left - 18, y), arrowprops=arrow, **style)
    figure.savefig(path, dpi=100 * _SHARPNESS)


def draw_selection(viewer: Viewer, path: Path) -> None:
    """The explorer after a click on a branch's label, with its Selection panel."""
    viewer.labels.first.click()
    viewer.root.get_by_text("Selection", exact=True).click()
    viewer.root.locator(".dm-contrast").first.wait_for()
    viewer.page.mouse.move(0, 0)
    viewer.root.screenshot(path=path, animations="disabled")


def main() -> None:
    necks_picture.draw(IMAGES / "necks.png")
    steps_picture.draw(IMAGES / "steps.png")
    with first_example("README.md") as viewer:
        draw_tour(viewer, IMAGES / "tour.png")
    with first_example("docs/explorer.md") as viewer:
        draw_selection(viewer, IMAGES / "explorer.png")


if __name__ == "__main__":
    main()
