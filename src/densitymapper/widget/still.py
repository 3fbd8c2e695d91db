"""The picture and code that stand in for the widget when a notebook is opened without its kernel.

JupyterLab saves no widget state unless told to. A live view hides them and keeps them up to date.
"""

from base64 import b64encode
from html import escape
from io import BytesIO
from typing import Any
from uuid import uuid4

from IPython.display import display, update_display

# The output before the picture is JupyterLab's complaint that the widget is gone.
_STYLE = (
    "<style>.jp-OutputArea-child:has(+ * .{}):not(:has(.dm-viewer)) {{ display: none }}</style>"
)
_IMAGE = (
    '<img alt="Mapper graph" width="{}" style="max-width: 100%" src="data:image/png;base64,{}">'
)
_CODE = (
    "<br><small>A saved picture. To explore it, run the cell and then this:</small><pre>{}</pre>"
)
_NO_CODE = "<br><small>A saved picture. Run the cell to explore the graph.</small>"
_FOLDED = "<details><summary>The picture that is saved with the notebook</summary>{}</details>"
_DPI = 100


def is_headless(shell: Any) -> bool:
    """Whether no browser will draw the widget: nbconvert and papermill take no keyboard input."""
    request = getattr(shell, "parent_header", None) or {}
    return request.get("content", {}).get("allow_stdin") is False


class Still:
    def __init__(self) -> None:
        self.name = f"dm-still-{uuid4().hex}"
        self._content = ""

    def display(self) -> None:
        display(self.bundle(), raw=True, display_id=self.name)  # type: ignore[no-untyped-call]

    def update_display(self) -> None:
        update_display(self.bundle(), raw=True, display_id=self.name)  # type: ignore[no-untyped-call]

    def take(self, png: str, width: float, code: str | None, is_folded: bool = False) -> None:
        """`png` is in base64. It is folded away on hosts where the live view cannot hide it."""
        content = _IMAGE.format(round(width), escape(png))
        content += _CODE.format(escape(code)) if code else _NO_CODE
        self._content = _FOLDED.format(content) if is_folded else _STYLE.format(self.name) + content

    def take_figure(self, figure: Any, code: str | None) -> None:
        file = BytesIO()
        figure.savefig(file, format="png", dpi=1.5 * _DPI)
        self.take(b64encode(file.getvalue()).decode(), _DPI * figure.get_figwidth(), code)

    def bundle(self) -> dict[str, str]:
        return {"text/html": f'<div class="{self.name}">{self._content}</div>', "text/plain": ""}
