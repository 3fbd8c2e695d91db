"""Score the default graph's groups on real data, beside two usual recipes, as Markdown.

python -m benchmarks.real
python -m benchmarks.real --tools densitymapper --more own.npz

It needs the "benchmark" extra. A file after --more holds the arrays X and labels.
"""

from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Callable
from pathlib import Path

import numpy as np
from sklearn.metrics import adjusted_mutual_info_score

import densitymapper as dm

from .isolate import note
from .markdown import table
from .real_data import HELD_OUT, TUNED, Case
from .recipes import RECIPES
from .scores import agreement, steadiness

TOOLS = ["densitymapper", "Leiden", "KeplerMapper"]
SEEDS = range(1, 6)


def measure(tool: str, case: Case) -> list[float]:
    recipe = RECIPES[tool]
    found = recipe(case.X)
    # KeplerMapper has no groups to be steady, and 30 runs of UMAP would take an hour.
    seeds = [] if tool == "KeplerMapper" else SEEDS
    steady = [steadiness(lambda X: recipe(X).branches, case.X, seed) for seed in seeds]
    return [
        agreement(found.membership, case.labels),
        adjusted_mutual_info_score(case.labels, found.branches),
        np.mean(steady or np.nan),
    ]


def supported(case: Case) -> list[float]:
    """Our branches, and the share of rows in those with a support of 0.8."""
    mapper = dm.DensityMapper().fit(case.X)
    sure = [s.number for s in mapper.support() if s.kind == "branch" and s.support >= 0.8]
    return [mapper.labels_.max() + 1, np.isin(mapper.labels_, sure).mean()]


def scores(title: str, cases: dict[str, Callable[[], Case]], tools: list[str]) -> str:
    found = {}
    for name, load in cases.items():
        note(name)
        case = load()
        found[name] = np.r_[np.ravel([measure(tool, case) for tool in tools], "F"), supported(case)]
    found["**mean**"] = np.mean(list(found.values()), axis=0)

    def cell(values: np.ndarray) -> str:
        return ", ".join(f"{value:.2f}" for value in values if np.isfinite(value))

    rows = (
        [name, *map(cell, row[:-2].reshape(3, -1)), f"{row[-2]:.0f}", f"{row[-1]:.2f}"]
        for name, row in found.items()
    )
    return table([title, "Agreement", "AMI", "Steadiness", "Branches", "Supported"], rows)


def _stored(path: Path) -> Callable[[], Case]:
    return lambda: Case(np.load(path)["X"].astype(float), np.load(path)["labels"])


def main() -> None:
    parser = ArgumentParser(description=__doc__, formatter_class=RawDescriptionHelpFormatter)
    parser.add_argument("--tools", nargs="+", choices=TOOLS, default=TOOLS)
    parser.add_argument("--more", nargs="+", type=Path, default=[])
    options = parser.parse_args()
    more = {path.stem: _stored(path) for path in options.more}
    print("# Real data\n\nA cell lists", ", ".join(options.tools))
    for title, cases in {"Tuned on": TUNED, "Held out": HELD_OUT, "More": more}.items():
        if cases:
            print("", scores(title, cases, options.tools), sep="\n", flush=True)


if __name__ == "__main__":
    main()
