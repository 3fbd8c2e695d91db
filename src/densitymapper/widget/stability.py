"""The slow parts of the Stability panel: support, and the map, which is sent cell by cell."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np

from ..estimator import DensityMapper
from ..progress import report_to
from ..tuning.support import node_support
from ..view.colours import CATEGORY_COLOURS
from ..view.payload import Json
from .fit import Fit
from .outbox import Outbox
from .snapshot import ARGUMENTS, Memo, Snapshot
from .wording import banner
from .worker import Superseded, Worker

# The sets multiply with each lens column, so the grid stops sooner.
_COUNTS = {1: [5, 10, 15, 20, 30, 40, 60, 80], 2: [4, 6, 8, 10, 13, 16, 20]}
_FEW = [2, 3, 4, 5]
_OVERLAPS = [0.1, 0.2, 0.3, 0.4]
_PALETTE = CATEGORY_COLOURS[:5]
_SHOWN = ("n_cubes", "perc_overlap", "nodes", "components", "loops")
_HELD = tuple(name for name in ARGUMENTS if name not in ("n_cubes", "perc_overlap"))
_MOST_PARTS = 200


class Stability:
    """Each part is computed while it is wanted, once for the controls that it depends on."""

    def __init__(self, outbox: Outbox) -> None:
        self._outbox, self._memo = outbox, Memo()
        self._fit: Fit | None = None
        self._keys: dict[str, Any] = {}
        self.worker = Worker(self._work)

    def follow(self, fit: Fit, chosen: Snapshot) -> None:
        is_open, keys = chosen["panel"] == "stability", {}
        if is_open or chosen["fade"]:
            keys["support"] = fit.chosen.key(*ARGUMENTS)
        if is_open:
            keys["map"] = fit.chosen.key(*_HELD)
        self._fit, self._keys = fit, keys
        if keys and fit.mapper:
            self.worker.request()

    def supports(self, fit: Fit) -> Any:
        assert fit.mapper
        return self._memo("supports", fit.graph, fit.mapper.support)

    def _work(self) -> None:
        keys, fit = self._keys, self._fit
        assert fit
        mapper, post = fit.mapper, self._outbox.post
        assert mapper
        if "support" in keys:
            with self._while_wanted("support", keys):
                post(_support=self._memo("support", fit.graph, lambda: self._support(fit)))
        if "map" in keys:
            with self._while_wanted("map", keys):
                sweep = self._memo(
                    "map", keys["map"], lambda: _map(mapper, lambda so_far: post(_sweep=so_far))
                )
                post(_sweep=sweep)

    @contextmanager
    def _while_wanted(self, part: str, keys: dict[str, Any]) -> Iterator[None]:
        def listen(stage: str, fraction: float) -> None:
            if self.worker.closed or self._keys.get(part) != keys[part]:
                raise Superseded

        try:
            with suppress(Superseded), report_to(listen):
                yield
        except Exception as error:
            self._outbox.post(_error=banner(ValueError(f"The stability {part} stopped. {error}")))

    def _support(self, fit: Fit) -> Json:
        found = self.supports(fit)
        parts = [
            {
                "kind": each.kind,
                "branch": each.number if each.kind == "branch" else None,
                "nodes": np.asarray(each.nodes).tolist(),
                "rows": len(each.rows),
                "support": float(each.support),
            }
            for each in sorted(found, key=lambda each: -len(each.rows))[:_MOST_PARTS]
        ]
        nodes = node_support(fit.graph, found).round(2).tolist()
        return {"version": fit.version, "parts": parts, "nodes": nodes}


def _map(mapper: DensityMapper, show: Callable[[Json], None]) -> Json:
    counts = _COUNTS.get(len(mapper.graph_.lens.names), _FEW)
    # The graph on screen takes the place of the nearest column, so that it is on the map.
    shown = int(np.max(mapper.n_cubes_))
    nearest = min(counts, key=lambda count: abs(count - shown))
    counts = [shown if count == nearest else count for count in counts]
    grid = {"nCubes": counts, "overlaps": _OVERLAPS, "palette": _PALETTE}
    cells: list[Json] = []

    def add(cell: Json) -> None:
        cells.append({name: np.asarray(cell[name]).item() for name in _SHOWN})
        show(grid | {"cells": [*cells]})

    show(grid | {"cells": []})
    stabilities = mapper.sweep(counts, _OVERLAPS, add)["stability"].tolist()
    pairs = zip(cells, stabilities, strict=True)
    return grid | {"cells": [cell | {"stability": each} for cell, each in pairs]}
