"""The stability map, sent cell by cell as it is computed."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np

from ..estimator import DensityMapper
from ..progress import report_to
from ..view.colours import CATEGORY_COLOURS
from ..view.payload import Json
from .fitter import Fit
from .outbox import Outbox, told
from .snapshot import DATA, PARAMETERS
from .worker import Superseded, Worker

# The sets multiply with each lens column, so the grid stops sooner.
_COUNTS = {1: [5, 10, 15, 20, 30, 40, 60, 80], 2: [4, 6, 8, 10, 13, 16, 20]}
_FEW = [2, 3, 4, 5]
_OVERLAPS = [0.1, 0.2, 0.3, 0.4]
_PALETTE = CATEGORY_COLOURS[:5]
_SHOWN = ("n_cubes", "perc_overlap", "nodes", "components", "loops")
_HELD = tuple(name for name in (*DATA, *PARAMETERS) if name not in ("n_cubes", "perc_overlap"))


class StabilityMap:
    """Sweeps once for each state of the controls that the map holds fixed."""

    def __init__(self, outbox: Outbox) -> None:
        self._outbox = outbox
        self._wanted: Fit | None = None
        self._finished: tuple[int, ...] | None = None
        self.worker = Worker(self._sweep)

    def follow(self, fit: Fit | None) -> None:
        """Map this fit. None stops the work."""
        self._wanted = fit
        if _key(fit):
            self.worker.request()

    def _sweep(self) -> None:
        fit = self._wanted
        if not (fit and fit.mapper) or _key(fit) == self._finished:
            return

        def listen(stage: str, fraction: float) -> None:
            if self.worker.closed or _key(self._wanted) != _key(fit):
                raise Superseded

        self._finished = None
        try:
            with suppress(Superseded), report_to(listen):
                _map(fit.mapper, lambda sweep: self._outbox.post(_sweep=sweep))
                self._finished = _key(fit)
        except Exception as error:
            self._outbox.post(_error=f"The stability map stopped. {told(error)}")


def _key(fit: Fit | None) -> tuple[int, ...] | None:
    return fit.controls.key(*_HELD) if fit and fit.controls else None


def _map(mapper: DensityMapper, show: Callable[[Json], None]) -> None:
    counts = _COUNTS.get(len(mapper.graph_.lens.names), _FEW)
    # The graph on screen takes the place of the nearest column, so that it is on the map.
    shown = int(np.max(mapper.n_cubes_))
    nearest = min(counts, key=lambda count: abs(count - shown))
    counts = [shown if count == nearest else count for count in counts]
    cells: list[Json] = []

    def send() -> None:
        show({"nCubes": counts, "overlaps": _OVERLAPS, "cells": [*cells], "palette": _PALETTE})

    def add(cell: Json) -> None:
        cells.append({name: np.asarray(cell[name]).item() for name in _SHOWN})
        send()

    send()
    stabilities = mapper.sweep(counts, _OVERLAPS, add)["stability"].tolist()
    cells = [cell | {"stability": each} for cell, each in zip(cells, stabilities, strict=True)]
    send()
