"""The one way from Python to the browser."""

from collections.abc import Callable, Iterable
from threading import Lock
from time import sleep
from typing import Any

from .worker import Worker

# Jupyter's server drops messages beyond a thousand a second, and the last one may be among them.
_PAUSE_SECONDS = 0.01


class Outbox:
    """Holds what the viewer shows, and sends what changed in few messages, from any thread.

    Traits are not safe to set from a second thread, so results live here and traits read them.
    """

    def __init__(self, send: Callable[[list[str]], None]) -> None:
        self.values: dict[str, Any] = {}
        self._send = send
        self._unsent: set[str] = set()
        self._lock = Lock()
        self.worker = Worker(self._flush)

    def post(self, **values: Any) -> None:
        with self._lock:
            changed = [name for name, value in values.items() if self.values.get(name) is not value]
            self.values.update(values)
        self.announce(changed)

    def announce(self, names: Iterable[str]) -> None:
        with self._lock:
            self._unsent.update(names)
            if self._unsent:
                self.worker.request()

    def _flush(self) -> None:
        with self._lock:
            names, self._unsent = list(self._unsent), set()
        if names:
            self._send(names)
            sleep(_PAUSE_SECONDS)


def told(error: Exception | None) -> str | None:
    """An error as the viewer's banner shows it."""
    if error is None:
        return None
    return str(error) if isinstance(error, ValueError) else f"{type(error).__name__}: {error}"
