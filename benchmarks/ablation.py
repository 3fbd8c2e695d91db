"""Turn off each of the default clusterer's rules in turn, and print what it costs, as Markdown.

python -m benchmarks.ablation
"""

from unittest.mock import patch

import numpy as np

import densitymapper as dm
from densitymapper.cluster import constants
from densitymapper.datasets import Shape, awkward, shapes

from .further_shapes import further, small
from .isolate import note
from .markdown import table
from .real_data import TUNED, featureless, lineage, plain_shapes
from .scores import agreement, is_path, tips

# For each constant, the value under which its rule does nothing, or nearly.
OFF = {
    "LINKS_PER_LOG": 1.0,
    "RANK_DECAY": 0.0,
    "RESOLUTION": 1.0,
    "CELL_POINTS": 0,
    "POINTS_PER_RESOLUTION": 1,
    "TEAR": 0.0,
    "LOW_DIMENSION": 1e3,
    "VALLEY": 1e3,
    "TEAR_SLACK": 0.0,
    "NECK_SLACK": 0.0,
    "NECK_PER_DIMENSION": 1e3,
    "NECK_PER_CONTACT": 1e3,
    "FREE_CONTACTS": 0,
    "TUBE_NECK": 1e3,
    "TUBE_SHARE": 0.0,
    "IMBALANCE": 0.0,
    "LOPSIDED": 1e9,
    "GAP": 1e3,
    "BRIDGE": 0.0,
    "OUTLIER": 1e3,
    "CLIFF": 1e3,
    "PLATEAU": -1.0,
    "CLIFF_LINKS": 1,
    "CLEAR_SHARE": 0.0,
    "FEWEST_ROWS": 1,
    "CURVE_DIMENSION": 0.0,
    "SHEET_DIMENSION": 0.0,
    "CHANCE_HOLE": 3,
    "SHEET_HOLE": 3,
    "FRAYED": 0.0,
    "TAIL": 0.0,
}
_COVERS = [(10, 0.1), (30, 0.25), (80, 0.1)]


def _graph(X: np.ndarray, lens: np.ndarray | None = None, n_cubes: int = 16) -> dm.MapperGraph:
    return dm.DensityMapper(n_cubes).fit(X, lens=lens).graph_


def _wrong_covers(shape: Shape) -> int:
    mapper = dm.DensityMapper(10).fit(shape.X, lens=shape.lens)
    graphs = (mapper.update(n_cubes=n, perc_overlap=overlap).graph_ for n, overlap in _COVERS)
    return sum(graph.betti != shape.betti for graph in graphs)


def main() -> None:
    real = [load() for load in TUNED.values()]
    trees = [lineage(seed) for seed in range(1, 13)]
    clouds = [X for seed in (1, 2) for X in (featureless(seed) | plain_shapes(seed)).values()]
    known = [s for seed in (1, 2) for f in (shapes, awkward, further) for s in f(seed).values()]
    known += [shape for seed in range(5) for shape in small(seed).values()]

    def measure() -> list[object]:
        found = [(_graph(X, lens), labels) for X, labels, lens in real]
        found += [(_graph(X, lens, 25), labels) for X, labels, lens in trees]
        scores = [agreement(graph.membership, labels) for graph, labels in found]
        return [
            f"{np.mean(scores[: len(real)]):.3f}",
            f"{np.mean(scores[len(real) :]):.3f}",
            sum(len(tips(graph)) != 4 for graph, _ in found[len(real) :]),
            sum(not is_path(_graph(X)) for X in clouds),
            sum(map(_wrong_covers, known)),
        ]

    rows = [["none", *measure()]]
    for name, value in OFF.items():
        note(name)
        with patch.object(constants, name, value):
            rows.append([f"`{name}`", *measure()])
    counts = f"of {len(trees)}", f"of {len(clouds)}", f"of {len(known) * len(_COVERS)}"
    header = "Wrong lineages, {}|Clouds that are no path, {}|Wrong shapes, {}".format(*counts)
    print(table(["Rule turned off", "Real data", "Lineage", *header.split("|")], rows))


if __name__ == "__main__":
    main()
