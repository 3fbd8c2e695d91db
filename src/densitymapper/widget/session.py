"""One widget's state, and the background work that keeps the viewer in step with it."""

from collections import deque
from collections.abc import Callable
from threading import Lock
from time import monotonic
from typing import Any, NamedTuple
from warnings import warn

from ..graph import MapperGraph
from ..progress import Listener, report_to
from .fit import Fit, version_of
from .outbox import Outbox
from .presenter import Presenter
from .snapshot import FIT, SLIDERS, Snapshot
from .stability import Stability
from .wording import banner
from .worker import Superseded, Worker

# A fit this quick is finished even if overtaken, so that the graph follows a dragged slider.
_QUICK_SECONDS = 0.3


class Outcome(NamedTuple):
    fit: Fit | None = None  # the last that worked
    error: Exception | None = None
    key: tuple[Any, ...] | None = None  # of the controls that it answers


class Session:
    """`chosen` is the only home of the controls, selection, groups, labels and positions."""

    def __init__(
        self,
        chosen: Snapshot,
        refit: Callable[[Snapshot, Fit | None], Fit],
        presenter: Presenter,
        outbox: Outbox,
    ) -> None:
        self.chosen, self.latest = chosen, Outcome()
        self._refit, self._presenter, self._outbox = refit, presenter, outbox
        self._changing = Lock()
        self._fitting, self._drawing = Worker(self._fit), Worker(self._draw)
        self.stability = Stability(outbox)
        # In the order in which they start each other.
        self._workers = self._fitting, self._drawing, self.stability.worker
        # A click may be on a graph that was replaced while the message travelled.
        self._recent: deque[MapperGraph] = deque(maxlen=6)

    def start(self) -> None:
        self._fitting.request()

    def change(self, **values: Any) -> list[str]:
        """Take new values, and return the names of those that differ."""
        with self._changing:
            old, self.chosen = self.chosen, self.chosen.but(**values)
            changed = self.chosen.differences(old, values)
        if changed:
            (self._drawing if set(changed).isdisjoint(FIT) else self._fitting).request()
        return changed

    def graph_numbered(self, version: int | None) -> MapperGraph | None:
        return next((each for each in list(self._recent) if version_of(each) == version), None)

    def outcome(self) -> Outcome:
        """That of the present controls, once it is known."""
        self._fitting.wait()
        if self._fitting.closed and self.latest.key != self.chosen.key(*FIT):
            return self.latest._replace(error=RuntimeError("The widget is closed."))
        return self.latest

    def fit(self) -> Fit:
        fit, error, _ = self.outcome()
        if error and not fit:
            raise error
        if error:
            warn(f"This is the last graph that worked. {error}", RuntimeWarning, stacklevel=4)
        assert fit
        return fit

    def is_busy(self) -> bool:
        return any(worker.is_busy() for worker in self._workers)

    def settle(self, seconds: float | None = None) -> None:
        """Wait until the outbox holds the present graph."""
        self._fitting.wait(seconds)
        self._drawing.wait(seconds)

    def close(self) -> None:
        for worker in self._workers:
            worker.close()

    def _fit(self) -> None:
        chosen, last = self.chosen, self.latest.fit
        self._outbox.post(_progress={"stage": "Working", "fraction": 0})
        try:
            with report_to(self._listener(chosen, last)):
                self.latest = Outcome(self._refit(chosen, last), None, chosen.key(*FIT))
        except Superseded:
            self._fitting.request()  # the controls may have come back to these values
            return
        except Exception as error:
            self.latest = Outcome(last, error, chosen.key(*FIT))
        self._drawing.request()

    def _listener(self, chosen: Snapshot, last: Fit | None) -> Listener:
        """Shows progress, and stops work that has been overtaken."""
        started = monotonic()
        # Work that goes beyond the sliders is not thrown away for one: the next fit builds on it.
        is_slide = last and SLIDERS.issuperset(chosen.differences(last.chosen, FIT))
        stoppers = [name for name in FIT if is_slide or name not in SLIDERS]

        def listen(stage: str, fraction: float) -> None:
            if self._fitting.closed:
                raise Superseded
            if monotonic() - started > _QUICK_SECONDS:
                if self.chosen.differences(chosen, stoppers):
                    raise Superseded
                self._outbox.post(_progress={"stage": stage, "fraction": fraction})

        return listen

    def _draw(self) -> None:
        (fit, error, key), chosen = self.latest, self.chosen
        is_current = key == chosen.key(*FIT)
        news: dict[str, Any] = {"_progress": None} if is_current else {}
        news["_error"] = banner(error, is_stale=bool(fit))
        if not fit:
            return self._outbox.post(**news)
        for graph in (fit.plain, fit.graph):
            if graph and graph not in self._recent:
                self._recent.appendleft(graph)
        try:
            with report_to(lambda stage, fraction: None):
                self._outbox.post(**self._presenter.picture(fit, chosen), **news)
                self.stability.follow(fit, chosen)
                # The rest can wait while a slider is moving, or the next picture is due.
                if is_current and not self._drawing.due:
                    self._outbox.post(**self._presenter.details(fit, chosen))
        except Exception as failure:
            self._outbox.post(**news | {"_error": banner(failure)})
