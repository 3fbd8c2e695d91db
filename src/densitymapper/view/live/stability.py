"""The stability map, sent cell by cell as it is computed."""

from collections.abc import Callable

import numpy as np

from ...estimator import DensityMapper
from ..colours import CATEGORY_COLOURS
from ..payload import Json

# The sets multiply with each lens column, so the grid stops sooner.
_COUNTS = {1: [5, 10, 15, 20, 30, 40, 60, 80], 2: [4, 6, 8, 10, 13, 16, 20]}
_FEW = [2, 3, 4, 5]
_OVERLAPS = [0.1, 0.2, 0.3, 0.4]
_PALETTE = CATEGORY_COLOURS[:5]
_SHOWN = ("n_cubes", "perc_overlap", "nodes", "components", "loops")


def map_stability(mapper: DensityMapper, show: Callable[[Json], None]) -> None:
    counts = _COUNTS.get(len(mapper.graph_.lens.names), _FEW)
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
