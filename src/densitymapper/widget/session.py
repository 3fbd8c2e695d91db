"""One widget's background work: fitting, presenting, and mapping stability."""

from collections import deque
from collections.abc import Callable
from time import monotonic
from typing import NamedTuple
from warnings import warn

from ..graph import MapperGraph
from ..progress import Listener, report_to
from ..view.selection import Selection
from ..view.table import UserTable
from .fitter import SEARCH, Fit, Fitter, Versioned
from .outbox import Outbox, told
from .presenter import Presenter
from .snapshot import FIT, Snapshot
from .stability import StabilityMap
from .worker import Superseded, Worker

# A fit this quick is finished even if overtaken, so that the graph follows a dragged slider.
_QUICK_SECONDS = 0.3


class Outcome(NamedTuple):
    fit: Fit | None = None  # the last that worked
    error: Exception | None = None
    key: tuple[int, ...] | None = None  # of the controls that it answers


class Session:
    """`controls` and `selection` are replaced whole, so threads read them without a lock."""

    def __init__(
        self,
        table: UserTable,
        controls: Snapshot,
        outbox: Outbox,
        imported: MapperGraph | None,
        code_of: Callable[[Fit], str],
    ) -> None:
        self.controls, self._outbox = controls, outbox
        self.selection: Selection | None = None
        self.presenter, self._fitter = Presenter(table), Fitter(table)
        self._code_of = code_of
        self._fitting, self._drawing = Worker(self._fit), Worker(self._draw)
        self._stability = StabilityMap(outbox)
        # A click may be on a graph that was replaced while the message travelled.
        self._recent: deque[Versioned] = deque(maxlen=6)
        self._outcome = Outcome()
        if imported:
            self._outcome = Outcome(Fit(Versioned(imported)), None, controls.key(*FIT))
        else:
            self._fitter.inputs(controls)  # bad data is refused here, in the user's cell

    def start(self) -> None:
        (self._drawing if self._outcome.fit else self._fitting).request()

    def change(self, name: str, value: object) -> None:
        self.controls = self.controls.but(name, value)
        (self._fitting if name in FIT else self._drawing).request()

    def select(self, selection: Selection | None) -> None:
        self.selection = selection
        self._drawing.request()

    def graph_numbered(self, version: int) -> MapperGraph | None:
        return next((each.graph for each in list(self._recent) if each.version == version), None)

    def shown_graph(self) -> MapperGraph | None:
        fit = self._outcome.fit
        return fit.main.graph if fit else None

    def outcome(self) -> Outcome:
        """That of the present controls, once it is known."""
        self._fitting.wait()
        if self._fitting.closed and self._outcome.key != self.controls.key(*FIT):
            return self._outcome._replace(error=RuntimeError("The widget is closed."))
        return self._outcome

    def fit(self) -> Fit:
        fit, error, _ = self.outcome()
        if error and not fit:
            raise error
        if error:
            warn(f"This is the last graph that worked. {error}", RuntimeWarning, stacklevel=3)
        assert fit
        return fit

    def settle(self, seconds: float | None = None) -> None:
        """Wait until the viewer has been sent the present graph."""
        for worker in (self._fitting, self._drawing, self._outbox.worker):
            worker.wait(seconds)

    def close(self) -> None:
        for worker in (self._fitting, self._drawing, self._stability.worker, self._outbox.worker):
            worker.close()

    def _fit(self) -> None:
        controls = self.controls
        key = controls.key(*FIT)
        self._outbox.post(_progress={"stage": "Working", "fraction": 0})
        try:
            with report_to(self._listener(controls, SEARCH)):
                self._fitter.search(controls)
            with report_to(self._listener(controls, FIT)):
                self._outcome = Outcome(self._fitter.fit(controls), None, key)
        except Superseded:
            return
        except Exception as error:
            self._outcome = Outcome(self._outcome.fit, error, key)
        self._drawing.request()

    def _listener(self, controls: Snapshot, needs: tuple[str, ...]) -> Listener:
        """Shows progress, and stops the work once a control that it `needs` has changed."""
        started = monotonic()

        def listen(stage: str, fraction: float) -> None:
            if self._fitting.closed:
                raise Superseded
            if monotonic() - started > _QUICK_SECONDS:
                if self.controls.key(*needs) != controls.key(*needs):
                    raise Superseded
                self._outbox.post(_progress={"stage": stage, "fraction": fraction})

        return listen

    def _draw(self) -> None:
        (fit, error, key), controls, selection = self._outcome, self.controls, self.selection
        news = {"_progress": None} if key == controls.key(*FIT) else {}
        try:
            if fit:
                self._recent += [x for x in (fit.main, fit.plain) if x and x not in self._recent]
                with report_to(lambda stage, fraction: None):
                    graphs = self.presenter.graphs(fit, controls, selection)
                    self._outbox.post(**graphs, **news, _error=told(error))
                    self._outbox.post(**self.presenter.panel(fit, controls, selection))
                if controls["panel"] == "share" and fit.controls:
                    self._outbox.post(_code=self._code_of(fit))
                self._stability.follow(fit if controls["panel"] == "stability" else None)
        except Exception as failure:
            error = failure
        if error:
            self._outbox.post(**news, _error=told(error))
