"""Show the graph's diagram approaching the Reeb graph's as rows grow and the cover gets finer.

python -m benchmarks.convergence --picture docs/images/convergence.png
"""

from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure
from numpy.random import Generator

import densitymapper as dm
from densitymapper.arrays import Floats
from densitymapper.datasets import ring
from densitymapper.topology.bottleneck import largest_distance
from densitymapper.topology.extended import KINDS

from .markdown import table

WIDENINGS = {"local": "#0072b2", "sigmoid": "#e69f00", "none": "#777777"}
ROWS = (1_000, 4_000, 16_000, 64_000, 256_000)


class Space(NamedTuple):
    sample: Callable[[Generator, int], Floats]  # the lens is the first column
    reeb: dict[str, list[tuple[float, float]]]


def _torus(rng: Generator, rows: int) -> Floats:
    around, across = rng.uniform(0, 2 * np.pi, (2, rows))
    tube = 2 + 0.6 * np.cos(across)
    return np.column_stack([tube * np.cos(around), tube * np.sin(around), 0.6 * np.sin(across)])


def _uneven(rng: Generator, rows: int) -> Floats:
    small = ring(rng, rows * 4 // 5, 0.5, (0, 0), 0)
    return np.vstack([small, ring(rng, rows // 5, 3, (0, 0), 0, skew=0.8)])


SPACES = {
    "circle": Space(
        lambda rng, rows: ring(rng, rows, 1, (0, 0), 0), {"Ext0": [(-1, 1)], "Ext1": [(1, -1)]}
    ),
    "standing torus": Space(_torus, {"Ext0": [(-2.6, 2.6)], "Ext1": [(1.4, -1.4)]}),
    "dense ring in a sparse one": Space(
        _uneven, {"Ext0": [(-3, 3), (-0.5, 0.5)], "Ext1": [(3, -3), (0.5, -0.5)]}
    ),
}


def measure(space: Space, rows: int, seed: int) -> dict[str, tuple[float, float]]:
    """For each widening: the cover's resolution, and the distance to the Reeb diagram."""
    X = space.sample(np.random.default_rng(seed), rows)
    # Intervals shrink more slowly than the gaps between rows, as the theory requires.
    mapper = dm.DensityMapper(round(rows ** (1 / 3))).fit(X, lens=X[:, 0])
    found = {}
    for widening in WIDENINGS:
        graph = mapper.update(widening=widening).graph_
        diagram = graph.persistence()
        pairs = [(diagram[kind], np.reshape(space.reeb.get(kind, []), (-1, 2))) for kind in KINDS]
        found[widening] = graph.resolution, largest_distance(pairs)
    return found


def draw(means: dict[str, Floats], path: Path) -> None:
    figure = Figure((10, 3.4), layout="constrained")
    panels = figure.subplots(1, len(means), sharey=True)
    for axes, (name, mean) in zip(panels, means.items(), strict=True):
        for at, (widening, colour) in enumerate(WIDENINGS.items()):
            axes.loglog(ROWS, mean[:, at, 1], "o-", color=colour, label=f'widening="{widening}"')
            axes.loglog(ROWS, mean[:, at, 0], ":", color=colour)
        axes.set(title=name, xlabel="Rows (n_cubes is their cube root)")
    panels[0].plot([], [], ":", color="black", label="resolution of the cover")
    panels[0].set_ylabel("Distance to the Reeb diagram")
    figure.legend(
        *panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=4, frameon=False
    )
    figure.savefig(path, dpi=110)


def main() -> None:
    parser = ArgumentParser(description=__doc__, formatter_class=RawDescriptionHelpFormatter)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--picture", type=Path)
    options = parser.parse_args()

    means = {
        name: np.mean(
            [
                [list(measure(space, rows, seed).values()) for rows in ROWS]
                for seed in range(options.seeds)
            ],
            axis=0,
        )
        for name, space in SPACES.items()
    }
    lines = [
        [f"{name}, {widening}", *(f"{distance:.3f}" for distance in mean[:, at, 1])]
        for name, mean in means.items()
        for at, widening in enumerate(WIDENINGS)
    ]
    print(table(["Distance to the Reeb diagram", *(f"{rows:,} rows" for rows in ROWS)], lines))
    if options.picture:
        draw(means, options.picture)


if __name__ == "__main__":
    main()
