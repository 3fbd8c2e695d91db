"""n_cubes="auto": a resolution in the widest range over which the graph keeps its shape."""

from itertools import groupby
from typing import NamedTuple

import numpy as np

from ..graph import MapperGraph
from ..pipeline import Pipeline
from .sweep import measure_all

_LADDER = (2, 3, 4, 5, 6, 8, 10, 13, 16, 20, 25, 32, 40, 50, 64, 80, 100, 128)
_MOST_CUBES = 1100
_ROWS_PER_CUBE = 3
_MOST_SETS_PER_ROW = 12
_TALL = 1.5  # times β; a chance hole in the sample is about one neighbourhood tall
_MARGIN = 3  # rungs above the coarsest that works: any finer only adds nodes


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


class _Verdict(NamedTuple):
    is_credible: bool
    betti: tuple[int, int]


def choose_resolution(pipeline: Pipeline) -> Choice:
    counts = _candidates(pipeline)
    settings = [{"n_cubes": count} for count in counts]
    verdicts = list(measure_all(pipeline, settings, _judge, "Choosing the resolution"))
    runs = [
        (verdict, list(run)) for verdict, run in groupby(range(len(counts)), verdicts.__getitem__)
    ]
    best, run = max(
        reversed(runs), key=lambda each: (each[0].is_credible and len(each[1]) > 2, len(each[1]))
    )
    # A coarse cover is stable because it steps over small loops. Real ones that last overrule it.
    for verdict, finer in runs:
        lasts = verdict.is_credible and finer[0] > run[0] and len(finer) >= 2
        if lasts and verdict.betti[0] <= best.betti[0] and verdict.betti[1] > best.betti[1]:
            best, run = verdict, finer
    return Choice(
        counts[run[min(len(run) // 2, _MARGIN)]],
        best.betti,
        float(np.mean([verdict.betti == best.betti for verdict in verdicts])),
        (counts[run[0]], counts[run[-1]]),
    )


def _candidates(pipeline: Pipeline) -> list[int]:
    n_rows, n_columns = pipeline.lens.values.shape
    if 2**n_columns > _MOST_CUBES:
        raise ValueError(
            f'The lens has {n_columns} columns, too many for n_cubes="auto". A lens usually has '
            "one or two: check that X and lens are not swapped."
        )
    most = min(n_rows / _ROWS_PER_CUBE, _MOST_CUBES) ** (1 / n_columns)
    counts = [count for count in _LADDER if count <= most] or [1]
    if n_columns > 1 and pipeline.settings["widening"] == "local":
        # Sets multiply with each column, and intervals narrower than β resolve nothing more.
        widths = np.median(pipeline.beta(), axis=0) / np.ptp(pipeline.scale().bulk, axis=0).clip(
            1e-300
        )
        counts = counts[:2] + [
            n for n in counts[2:] if np.prod(1.5 + n * widths) <= _MOST_SETS_PER_ROW
        ]
    return [count for count in counts if count >= min(10, counts[-1] / 4)]


def _judge(graph: MapperGraph) -> _Verdict:
    """A graph is credible if it holds most rows, and none of its loops could be a chance hole."""
    is_credible = 2 * len(graph.unassigned) < graph.n_rows
    if is_credible and graph.betti[1] and len(graph.lens.names) == 1 and graph.beta is not None:
        beta, lens = graph.node_means(graph.beta[:, 0]), graph.node_lens[:, 0]
        if graph.settings["spacing"] == "quantile":
            lens = np.searchsorted(np.sort(graph.lens.values[:, 0]), lens) / graph.n_rows
        loops = (feature.nodes for feature in graph.persistence() if feature.kind == "Ext1")
        cycles = ([graph.node_index(node) for node in loop] for loop in loops)
        is_credible = all(
            np.ptp(lens[cycle]) > min(_TALL * beta[cycle].mean(), np.ptp(lens) / 2)
            for cycle in cycles
        )
    return _Verdict(is_credible, graph.betti)
