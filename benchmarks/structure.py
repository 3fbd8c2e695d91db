"""Score the default graph's forks and loops, beside Leiden and PAGA, as Markdown.

python -m benchmarks.structure
python -m benchmarks.structure --tools densitymapper --picture graphs.png --more own.npz

It needs the "benchmark" extra. A file after --more holds X and angles, or X, labels and edges.
"""

from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Callable, Iterator
from pathlib import Path

import networkx as nx
import numpy as np
from matplotlib.figure import Figure
from numpy.random import default_rng

import densitymapper as dm

from .isolate import note
from .made_up import Cycle, Tree, cell_cycle, cloud, differentiation
from .markdown import table
from .real_data import HELD_OUT, TUNED, seasons
from .recipes import RECIPES
from .scores import Found, goes_round, is_path, lasting, routes

TOOLS = ["densitymapper", "Leiden", "PAGA's tree", "PAGA's graph"]
SEEDS = range(200, 240)  # no constant was set on these
Recipe = Callable[..., Found]


def tree_scores(recipe: Recipe, trees: list[Tree]) -> list[float]:
    found = [(recipe(tree.X), tree) for tree in trees]
    return [
        np.mean([routes(graph, tree.stages, tree.edges) for graph, tree in found]),
        np.mean([nx.is_tree(graph.network()) for graph, _ in found]),
    ]


def cycle_score(recipe: Recipe, cycles: list[Cycle]) -> float:
    return np.mean([goes_round(recipe(X), angles) for X, angles in cycles])


def measure(recipe: Recipe, more: list[Path]) -> Iterator[tuple[str, float]]:
    trees = [differentiation(default_rng(seed)) for seed in SEEDS]
    names = "Lineages: routes", "Lineages: one component, no loop"
    yield from zip(names, tree_scores(recipe, trees), strict=True)
    cycles = [cell_cycle(default_rng(seed)) for seed in SEEDS]
    yield "Cycles: goes round", cycle_score(recipe, cycles)
    years = [Cycle(*seasons(days)) for days in range(55, 105, 5)]
    yield "Seattle's weather: goes round", cycle_score(recipe, years)
    clouds = [recipe(cloud(default_rng([seed, half]))) for seed in SEEDS for half in (0, 1)]
    yield "Clouds: a path", np.mean(list(map(is_path, clouds)))
    yield "Clouds: the most branches", max(found.branches.max() + 1 for found in clouds)
    tables = [(TUNED | HELD_OUT)[name]().X for name in ("mnist", "pendigits", "texture")]
    dated = [(X, default_rng(seed).random(len(X))) for X in tables for seed in SEEDS[:5]]
    yield "Random dates: lasting", np.mean([lasting(recipe(*each), each[1]) for each in dated])
    for path in more:
        X, arrays = np.load(path)["X"].astype(float), np.load(path)
        if "angles" in arrays:
            yield f"{path.stem}: goes round", goes_round(recipe(X), arrays["angles"])
        else:
            tree = Tree(X, arrays["labels"].astype(int), arrays["edges"].tolist())
            yield f"{path.stem}: routes", tree_scores(recipe, [tree])[0]


def draw(path: Path) -> None:
    """The first lineages and cycles, each in both layouts."""
    figure = Figure(figsize=(22, 20), layout="constrained")
    cases = [family(default_rng(s)) for family in (differentiation, cell_cycle) for s in SEEDS[:6]]
    for case, pair in zip(cases, figure.subplots(6, 4).reshape(-1, 2), strict=True):
        graph = dm.DensityMapper().fit(case.X).graph_
        if isinstance(case, Tree):
            looks = {"color": case.stages.astype(str)}
        else:
            looks = {"color": case.angles, "aggregate": "cyclic", "period": 2 * np.pi}
        for axes, layout in zip(pair, ("lens", "force"), strict=True):
            graph.to_matplotlib(ax=axes, layout=layout, legends=False, **looks)
        pair[0].set_title(" ".join(f"{a}-{b}" for a, b in getattr(case, "edges", [])))
    figure.savefig(path, dpi=75)


def main() -> None:
    parser = ArgumentParser(description=__doc__, formatter_class=RawDescriptionHelpFormatter)
    parser.add_argument("--tools", nargs="+", choices=TOOLS, default=TOOLS)
    parser.add_argument("--more", nargs="+", type=Path, default=[])
    parser.add_argument("--picture", type=Path, help="where to draw some of our graphs")
    options, columns = parser.parse_args(), []
    for tool in options.tools:
        note(tool)
        columns.append(dict(measure(RECIPES[tool], options.more)))
    rows = ([name, *(f"{each[name]:.3g}" for each in columns)] for name in columns[0])
    print("# Forks and loops", table(["", *options.tools], rows), sep="\n\n")
    if options.picture:
        draw(options.picture)


if __name__ == "__main__":
    main()
