"""n_cubes="auto": a resolution in the widest range over which the graph keeps its shape."""

from typing import NamedTuple

import numpy as np

from ..graph import MapperGraph
from ..pipeline import Pipeline
from ..topology.betti import components
from ..topology.branches import stretches
from .sweep import measure_all

_LADDER = (2, 3, 4, 5, 6, 8, 10, 13, 16, 20, 25, 32, 40, 50, 64, 80, 100, 128)
_COARSE = 10  # cubes
_MOST_CUBES = 1100
_ROWS_PER_CUBE = 3
_ROWS_PER_NODE = 7
_NODES = (36, 600)  # any data may have the first, and a picture holds the second
_GROWTH = 1.3
_NODES_PER_ROW = 2.5  # for each lens column
_TALL = 1.5  # times β; a chance hole in the sample is about one neighbourhood tall
_FLARE_SHARE = 0.01  # of the rows; a smaller branch may come and go, unless most are
_NEW_FLARES = 0.18  # of those that a cover shows: fewer new ones do not call for a finer cover
_SHORT = 2  # nodes; a longer flare would have shown in a coarser cover
_LASTING = 3  # rungs
_MARGIN = 3  # rungs above the coarsest that works: any finer only adds nodes


class Choice(NamedTuple):
    """What `n_cubes="auto"` chose. Printing it gives a sentence.

    Attributes
    ----------
    n_cubes : int
    betti : (int, int)
        The components and loops of the graph.
    stability : float
        The share of the resolutions tried at which the graph has the same components and loops.
    stable_range : (int, int)
        The fewest and the most cubes of the run of such resolutions that holds `n_cubes`.
    is_stable : bool
        False if no shape lasted, so that a coarse cover was taken.
    """

    n_cubes: int
    betti: tuple[int, int]
    stability: float
    stable_range: tuple[int, int]
    is_stable: bool

    def __str__(self) -> str:
        if not self.is_stable:
            return (
                f"Took a coarse cover of {self.n_cubes} cubes, since the graph changes with every "
                "resolution. Do not read much into its loops and branches."
            )
        return (
            f"Chose {self.n_cubes} cubes: {self.betti[0]} component(s) and {self.betti[1]} loop(s) "
            f"hold from {self.stable_range[0]} to {self.stable_range[1]} cubes, and at "
            f"{self.stability:.0%} of the resolutions tried."
        )


class _Verdict(NamedTuple):
    n_cubes: int
    components: int
    loops: int
    flares: int
    short_flares: int
    is_credible: bool
    has_parallel_edges: bool

    @property
    def betti(self) -> tuple[int, int]:
        return self.components, self.loops


def choose_resolution(pipeline: Pipeline) -> Choice:
    verdicts = _climb(pipeline)
    runs: list[list[_Verdict]] = []
    for verdict in verdicts:
        if runs and verdict.betti == runs[-1][0].betti:
            runs[-1].append(verdict)
        else:
            runs.append([verdict])
    lasting = [run for run in runs if len(run) >= min(_LASTING, len(verdicts))]
    if lasting:
        run = _best_run(lasting, runs)
        chosen = _best_in(run)
    else:
        coarse = [each for each in verdicts if each.n_cubes <= _COARSE] or verdicts[:1]
        chosen = coarse[-1]
        run = next(run for run in runs if chosen in run)
    return Choice(
        chosen.n_cubes,
        chosen.betti,
        float(np.mean([verdict.betti == chosen.betti for verdict in verdicts])),
        (run[0].n_cubes, run[-1].n_cubes),
        bool(lasting),
    )


def _best_run(lasting: list[list[_Verdict]], runs: list[list[_Verdict]]) -> list[_Verdict]:
    best = max(lasting, key=lambda run: (any(each.is_credible for each in run), len(run)))
    # A coarse cover is stable because it steps over small loops. Lasting ones overrule it.
    for run in runs[runs.index(best) + 1 :]:
        lasts = sum(each.is_credible for each in run) >= _LASTING - 1
        if lasts and run[0].components <= best[0].components and run[0].loops > best[0].loops:
            best = run
    return best


def _best_in(run: list[_Verdict]) -> _Verdict:
    start = min(len(run) // 2, _MARGIN)
    # A coarse cover steps over short branches too.
    for at in range(start + 1, len(run) - _LASTING + 1):
        new = run[at].flares - run[start].flares
        lasts = all(each.flares == run[at].flares for each in run[at : at + _LASTING])
        if lasts and _NEW_FLARES * run[start].flares < new <= run[at].short_flares:
            start = at
    # A loop between two nodes is easier to see at a resolution that gives it more.
    return next((each for each in run[start:] if not each.has_parallel_edges), run[start])


def _climb(pipeline: Pipeline) -> list[_Verdict]:
    """The verdicts on each resolution, from a coarse one to the finest that the rows fill."""
    n_rows, n_columns = pipeline.lens.values.shape
    if 2**n_columns > _MOST_CUBES:
        raise ValueError(
            f'The lens has {n_columns} columns, too many for n_cubes="auto". A lens usually has '
            "one or two: check that X and lens are not swapped."
        )
    most = min(n_rows / _ROWS_PER_CUBE, _MOST_CUBES) ** (1 / n_columns)
    # A lens with few values shows nothing more once each has sets of its own.
    n_values = max(len(np.unique(column)) for column in pipeline.lens.values.T)
    most = min(most, max(n_values / _ROWS_PER_CUBE, 2 * _COARSE))
    counts = [count for count in _LADDER if count <= most] or [1]
    first = sum(count < min(_COARSE, counts[-1] / 4) for count in counts)
    graph = pipeline.but(n_cubes=counts[first]).graph()
    verdict, is_filled = _judge(graph)
    verdicts = [verdict] * is_filled
    # Nodes grow about as the cubes do, so covers far past the limit need not be built.
    finest = counts[first] * (_GROWTH * _most_nodes(graph) / (graph.n_nodes or 1)) ** (
        1 / n_columns
    )
    settings = [
        {"n_cubes": count} for count in counts[first + 1 :] if is_filled and count <= finest
    ]
    for verdict, is_filled in measure_all(pipeline, settings, _judge, "Choosing the resolution"):
        if not is_filled:
            break
        verdicts.append(verdict)
    # If few of those were coarse enough, go down the ladder for more.
    for count in reversed(counts[:first]):
        if len(verdicts) < _LASTING:
            verdict, is_filled = _judge(pipeline.but(n_cubes=count).graph())
            verdicts[:0] = [verdict] * is_filled
    return verdicts or [verdict]


def _most_nodes(graph: MapperGraph) -> float:
    return float(np.clip(graph.n_rows / _ROWS_PER_NODE, *_NODES))


def _judge(graph: MapperGraph) -> tuple[_Verdict, bool]:
    """The verdict, and whether the rows fill the nodes without being smeared over them."""
    overlap = np.max(graph.settings["perc_overlap"])
    per_row = max(_NODES_PER_ROW, 1.25 / (1 - overlap)) ** len(graph.lens.names)
    is_filled = graph.n_nodes <= _most_nodes(graph)
    if graph.settings["widening"] == "local":
        is_filled &= len(graph.node_rows) <= per_row * (graph.n_rows - len(graph.unassigned))
    has_parallel_edges = not np.diff(graph.edges, axis=0).any(axis=1).all()
    flares = _flares(graph)
    shape = *graph.betti, len(flares), sum(nodes <= _SHORT for nodes in flares)
    verdict = _Verdict(graph.settings["n_cubes"], *shape, _is_credible(graph), has_parallel_edges)
    return verdict, bool(is_filled)


def _flares(graph: MapperGraph) -> list[int]:
    """How many nodes each sizeable branch with a free end has, bar each component's two ends."""
    part, lens = components(graph), graph.node_lens[:, 0]
    order = np.lexsort([lens, part])
    is_last = np.diff(part[order], append=-1) != 0
    is_tip = np.bincount(graph.edges.ravel(), minlength=graph.n_nodes) == 1
    is_tip[order[is_last | np.roll(is_last, 1)]] = False
    paths, node_sizes = stretches(graph), graph.node_sizes
    sizes = [int(node_sizes[path].sum()) for path in paths]
    least = len(graph.node_rows) * min(_FLARE_SHARE, 0.1 / max(len(paths), 1))
    flares = (p for p, size in zip(paths, sizes, strict=True) if size >= least and is_tip[p].any())
    return [len(path) for path in flares]


def _is_credible(graph: MapperGraph) -> bool:
    """Whether the graph holds most rows, and none of its loops could be a chance hole."""
    if 2 * len(graph.unassigned) >= graph.n_rows:
        return False
    if not graph.betti[1] or len(graph.lens.names) > 1 or graph.beta is None:
        return True
    beta, lens = graph.node_means(graph.beta[:, 0]), graph.node_lens[:, 0]
    if graph.settings["spacing"] == "quantile":
        lens = np.searchsorted(np.sort(graph.lens.values[:, 0]), lens) / graph.n_rows
    loops = (feature.nodes for feature in graph.persistence() if feature.kind == "Ext1")
    cycles = ([graph.node_index(node) for node in loop] for loop in loops)
    return all(
        np.ptp(lens[cycle]) > min(_TALL * beta[cycle].mean(), np.ptp(lens) / 2) for cycle in cycles
    )
