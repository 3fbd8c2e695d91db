"""The stability map: the graph at a grid of resolutions and overlaps, on one neighbour search."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from numpy.typing import NDArray

from ..graph import MapperGraph
from ..pipeline import Pipeline
from ..progress import report_to, track
from ..settings import read_settings

Cell = dict[str, Any]


class Sweep(Mapping[str, NDArray[Any]]):
    """A table with a row for each setting, as a mapping from column names to arrays.

    `distance` is the largest bottleneck distance to a neighbouring setting (NaN with several lens
    columns), and `stability` the share of those settings that have the same Betti numbers.
    """

    def __init__(self, cells: Sequence[Cell]) -> None:
        self._cells = cells

    def __getitem__(self, column: str) -> NDArray[Any]:
        return np.array([cell[column] for cell in self._cells])

    def __iter__(self) -> Iterator[str]:
        return iter(self._cells[0])

    def __len__(self) -> int:
        return len(self._cells[0])

    def to_pandas(self) -> Any:
        import pandas as pd

        return pd.DataFrame(self._cells)

    def __repr__(self) -> str:
        texts = [
            [f"{value:.3g}" if isinstance(value, float) else str(value) for value in cell.values()]
            for cell in self._cells
        ]
        return "\n".join(
            "  ".join(text.rjust(len(name)) for text, name in zip(line, self, strict=True))
            for line in [list(self), *texts]
        )


def measure_all(
    pipeline: Pipeline, settings: Sequence[Cell], measure: Callable[[MapperGraph], Any], stage: str
) -> Iterator[Any]:
    """`measure` of the graph at each of `settings`, in order."""
    variants = [pipeline.but(**read_settings(setting), n_jobs=None) for setting in settings]
    for variant in variants:
        variant.cover()  # refuses a bad setting before the search
    pipeline.prepare()
    run = Parallel(pipeline.settings["n_jobs"] or -1, prefer="threads", return_as="generator")
    # Each variant is dropped once measured, so that memory does not grow with the grid.
    results = run(delayed(_measure)(variants.pop(0), measure) for _ in settings if variants)
    try:
        yield from track(stage, (result for result in results), len(settings))
    finally:
        # joblib warns about a run that is dropped, so a stopped one finishes what it began.
        variants.clear()
        list(results)


def _measure(pipeline: Pipeline, measure: Callable[[MapperGraph], Any]) -> Any:
    with report_to(lambda stage, fraction: None):
        return measure(pipeline.graph())


def _summary(graph: MapperGraph) -> tuple[Cell, Any]:
    components, loops = graph.betti
    cell = {
        "nodes": graph.n_nodes,
        "edges": graph.n_edges,
        "unassigned": len(graph.unassigned),
        "components": components,
        "loops": loops,
    }
    return cell, graph.persistence() if len(graph.lens.names) == 1 else None


def sweep(
    pipeline: Pipeline,
    n_cubes: Iterable[Any],
    perc_overlap: Iterable[Any],
    on_cell: Callable[[Cell], None] | None,
) -> Sweep:
    from ..topology.bottleneck import bottleneck

    counts, overlaps = (list(x) if np.iterable(x) else [x] for x in (n_cubes, perc_overlap))
    if not (counts and overlaps) or any(isinstance(count, str) for count in counts):
        raise ValueError("sweep needs at least one number in each of n_cubes and perc_overlap.")
    cells = [{"n_cubes": n, "perc_overlap": g} for n, g in product(counts, overlaps)]
    diagrams = []
    results = measure_all(pipeline, cells, _summary, "Sweeping")
    for (summary, diagram), cell in zip(results, cells, strict=True):
        cell.update(summary)
        diagrams.append(diagram)
        if on_cell:
            on_cell(dict(cell))

    width = len(overlaps)
    pairs = [(i, i + 1) for i in range(len(cells)) if (i + 1) % width]
    pairs += [(i, i + width) for i in range(len(cells) - width)]
    distances = [
        np.nan if diagrams[a] is None else bottleneck(diagrams[a], diagrams[b]) for a, b in pairs
    ]
    agree = [
        all(cells[a][key] == cells[b][key] for key in ("components", "loops")) for a, b in pairs
    ]
    for index, cell in enumerate(cells):
        mine = [at for at, pair in enumerate(pairs) if index in pair]
        cell["distance"] = max((float(distances[at]) for at in mine), default=np.nan)
        cell["stability"] = float(np.mean([agree[at] for at in mine])) if mine else np.nan
    return Sweep(cells)
