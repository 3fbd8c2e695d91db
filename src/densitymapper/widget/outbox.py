"""The one way from Python to the browser."""

from collections.abc import Callable, Collection
from contextlib import suppress
from itertools import count
from threading import Condition, Timer
from time import monotonic
from typing import Any

# Jupyter's server drops messages beyond a thousand a second, and the last one may be among them.
_PAUSE_SECONDS = 0.05
_OVERDUE_SECONDS = 0.3


class Outbox:
    """Holds the results that the viewer shows, until they can be sent.

    Some hosts drop messages from background threads, so those only `post`. Messages leave from
    the user's own code, or as answers to the viewer, which asks for as long as `_pending` is not 0.

    While a cell runs, the viewer's questions wait behind it. So once the widget `is_shown`, a
    thread sends what is overdue as well. It may not arrive, and so it still counts as unsent.
    """

    def __init__(self, send: Callable[[list[str]], None]) -> None:
        self._numbers = count(1)
        self.values: dict[str, Any] = {"_pending": next(self._numbers), "_heard": 0}
        self._send = send
        self._unsent: set[str] = set()
        self._overdue: set[str] = set()
        self._sent_at, self.is_shown = 0.0, False
        self._news = Condition()

    def post(self, **values: Any) -> None:
        with self._news:
            changed = [name for name, value in values.items() if self.values.get(name) is not value]
            self.values.update(values)
            self.mark(changed)

    def mark(self, names: Collection[str]) -> None:
        """Note that these traits have changed."""
        with self._news:
            self._unsent.update(names)
            if names and self.is_shown:
                if not self._overdue:
                    timer = Timer(_OVERDUE_SECONDS, self._push)
                    timer.daemon = True
                    timer.start()
                self._overdue.update(names)
            self._news.notify_all()

    def tell(self) -> None:
        """Send unasked, unless the viewer was told a moment ago to ask."""
        with self._news:
            is_due = self._unsent and monotonic() - self._sent_at > _PAUSE_SECONDS
            if is_due or not self.values["_pending"]:
                self._flush(is_busy=True)

    def answer(self, is_busy: Callable[[], bool], patience: float = 0) -> None:
        """Send what there is, after waiting `patience` seconds at most for something to send."""
        with self._news:
            self._news.wait_for(lambda: self._unsent or not is_busy(), patience)
            self._flush(is_busy())

    def _push(self) -> None:
        with self._news, suppress(Exception):  # ipykernel 7.0.0 raises
            names, self._overdue = self._overdue & self._unsent, set()
            if names:
                self._send(list(names))

    def _flush(self, is_busy: bool) -> None:
        self.values["_pending"] = next(self._numbers) if is_busy else 0
        names, self._unsent, self._sent_at = self._unsent, set(), monotonic()
        self._send([*names, "_pending"])
