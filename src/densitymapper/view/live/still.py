"""A picture that stands in for the widget when a saved notebook is opened without its kernel.

JupyterLab saves no widget state unless told to. A live view hides the picture and refreshes it.
"""

from base64 import b64encode
from uuid import uuid4

from IPython.display import display, update_display


class Still:
    def __init__(self) -> None:
        self.name = f"dm-still-{uuid4().hex}"
        self._image = ""

    def display(self) -> None:
        display(self._bundle(), raw=True, display_id=self.name)  # type: ignore[no-untyped-call]

    def update(self, svg: str) -> None:
        source = f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"
        self._image = f'<img alt="Mapper graph" style="max-width: 100%" src="{source}">'
        update_display(self._bundle(), raw=True, display_id=self.name)  # type: ignore[no-untyped-call]

    def _bundle(self) -> dict[str, str]:
        return {"text/html": f'<div class="{self.name}">{self._image}</div>', "text/plain": ""}
