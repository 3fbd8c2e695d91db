"""Background work in which the latest request wins."""

import atexit
from collections.abc import Callable
from threading import Condition, Thread
from weakref import WeakSet

_EXIT_SECONDS = 3.0
_workers: "WeakSet[Worker]" = WeakSet()


class Superseded(Exception):
    """Raised inside work that nobody wants any more."""


class Worker:
    """Runs `work` after each `request`; requests that come while it runs share one more run.

    `work` reads the latest state itself. The thread lives only while there is work.
    """

    def __init__(self, work: Callable[[], None]) -> None:
        self._work = work
        self._changed = Condition()
        self.due = self._running = self.closed = False
        _workers.add(self)

    def request(self) -> None:
        with self._changed:
            self.due = not self.closed
            if self.due and not self._running:
                self._running = True
                Thread(target=self._run, name="densitymapper", daemon=True).start()

    def is_busy(self) -> bool:
        with self._changed:
            return self._running

    def wait(self, seconds: float | None = None) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self._running, seconds)

    def close(self) -> None:
        with self._changed:
            self.due, self.closed = False, True

    def _run(self) -> None:
        try:
            self.due = False
            self._work()
        finally:
            with self._changed:
                self._running = False
                if self.due:
                    self.request()
                self._changed.notify_all()


@atexit.register
def _stop_all() -> None:
    # Python can crash if it exits while a thread is in compiled code.
    workers = list(_workers)
    for worker in workers:
        worker.close()
    for worker in workers:
        worker.wait(_EXIT_SECONDS)
