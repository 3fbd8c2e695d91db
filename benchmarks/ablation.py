"""Turn off each of the default clusterer's rules in turn, and print what it costs, as Markdown.

python -m benchmarks.ablation
"""

from unittest.mock import patch

import numpy as np
from numpy.random import default_rng
from sklearn.metrics import adjusted_mutual_info_score

import densitymapper as dm
from densitymapper.datasets import awkward, shapes
from densitymapper.skeleton import constants

from .further_shapes import further, small
from .hard_shapes import HARD_SHAPES
from .isolate import note
from .made_up import Cycle, cell_cycle, cloud, differentiation, plain_shapes
from .markdown import table
from .real_data import TUNED, seasons
from .recipes import ours
from .scores import is_path
from .structure import cycle_score, tree_scores

# For each constant, the value under which its rule does nothing, or nearly.
OFF = {
    "LINKS_PER_LOG": 1.0,
    "RANK_DECAY": 0.0,
    "CELL_POINTS": 1,
    "COARSE": constants.FINE,
    "FINE": 2.0,
    "CURVE": 0.0,
    "SHEET": 0.5,
    "CLOUD": 1.01,
    "NECK": 0.0,
    "DEEP_NECK": 1e3,
    "SEAM": 0.0,
    "LONG": 1e9,
    "MAIN_CUT": 0.0,
    "CLUMP": 0,
    "VALLEY": -1e3,
    "HINT": 0.0,
    "TEAR": 0.0,
    "TEAR_DENSITY": 1e3,
    "STRONG": 0.0,
    "SIDEWAYS": constants.STRONG,
    "LONG_WAY": 10**6,
    "HOLE": 0.0,
    "TAIL": 0.0,
    "GAP": 1e3,
    "FAR": 1e3,
    "PLATEAU": 0.0,
    "WIDEST_BRIDGE": 1e3,
    "FEW": 1,
    "SHORT": 0,
    "MESH_HOLE": 3,
}


def main() -> None:
    real = [load() for load in TUNED.values()]
    trees = [differentiation(default_rng(seed)) for seed in range(20)]
    cycles = [cell_cycle(default_rng(seed)) for seed in range(15)]
    cycles += [Cycle(*seasons(days)) for days in range(55, 105, 10)]
    clouds = [cloud(default_rng(seed)) for seed in range(32)] + [*plain_shapes(1).values()]
    known = [shape for f in (shapes, awkward, further, small) for shape in f(1).values()]
    known += [family(default_rng(seed)) for family in HARD_SHAPES for seed in range(5)]

    def measure() -> list[object]:
        scores = [adjusted_mutual_info_score(case.labels, ours(case.X).branches) for case in real]
        means = np.mean(scores), *tree_scores(ours, trees), cycle_score(ours, cycles)
        graphs = (dm.DensityMapper().fit(shape.X, lens=shape.lens).graph_ for shape in known)
        return [
            *(f"{mean:.2f}" for mean in means),
            sum(found.branches.max() > 0 or not is_path(found) for found in map(ours, clouds)),
            sum(graph.betti != shape.betti for graph, shape in zip(graphs, known, strict=True)),
        ]

    rows = [["none", *measure()]]
    for name, value in OFF.items():
        note(name)
        with patch.object(constants, name, value):
            rows.append([f"`{name}`", *measure()])
    header = ["Rule turned off", "AMI", "Routes", "Trees", "Goes round"]
    print(
        table([*header, f"Split clouds, of {len(clouds)}", f"Wrong shapes, of {len(known)}"], rows)
    )


if __name__ == "__main__":
    main()
