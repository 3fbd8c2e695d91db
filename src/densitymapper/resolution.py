"""n_cubes="auto": a resolution in the widest range over which the graph keeps its shape."""

from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from .pipeline import Pipeline
from .sweep import measure_all


class Choice(NamedTuple):
    n_cubes: int
    betti: tuple[int, int]
    stability: float  # the share of the resolutions tried that gave these Betti numbers
    stable_range: tuple[int, int]

    def __str__(self) -> str:
        return (
            f"Chose {self.n_cubes} cubes: {self.betti[0]} component(s) and {self.betti[1]} loop(s) "
            f"hold from {self.stable_range[0]} to {self.stable_range[1]} cubes, and at "
            f"{self.stability:.0%} of the resolutions tried."
        )


def choose_resolution(pipeline: Pipeline) -> Choice:
    counts = [10, 13, 16, 20, 25, 32, 40, 50, 64, 80] if len(pipeline.lens.names) == 1 else [6, 8, 10, 13, 16]
    bettis = list(measure_all(pipeline, [{"n_cubes": n} for n in counts], attrgetter("betti"), "Choosing the resolution"))
    runs = [list(run) for _, run in groupby(range(len(counts)), bettis.__getitem__)]
    run = max(reversed(runs), key=len)
    at = run[len(run) // 2]
    return Choice(counts[at], bettis[at], bettis.count(bettis[at]) / len(counts), (counts[run[0]], counts[run[-1]]))
