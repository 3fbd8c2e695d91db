"""A picture that stands in for the widget when a saved notebook is opened without its kernel.

JupyterLab saves no widget state unless told to. A live view hides the picture and refreshes it.
"""

from html import escape
from uuid import uuid4

from IPython.display import display, update_display

# The output before the picture is JupyterLab's complaint that the widget is gone.
_PICTURE = """<style>
.jp-OutputArea-child:has(+ * .{name}):not(:has(.dm-viewer)) {{ display: none }}
</style>
<img alt="Mapper graph" width="{width}" style="max-width: 100%" src="data:image/png;base64,{png}">
<br><small>A saved picture. Run the cell to explore the graph.</small>"""


class Still:
    def __init__(self) -> None:
        self.name = f"dm-still-{uuid4().hex}"
        self._image = ""

    def display(self) -> None:
        display(self._bundle(), raw=True, display_id=self.name)  # type: ignore[no-untyped-call]

    def update(self, png: str, width: float) -> None:
        """`png` is in base64."""
        self._image = _PICTURE.format(name=self.name, width=round(width), png=escape(png))
        update_display(self._bundle(), raw=True, display_id=self.name)  # type: ignore[no-untyped-call]

    def _bundle(self) -> dict[str, str]:
        return {"text/html": f'<div class="{self.name}">{self._image}</div>', "text/plain": ""}
