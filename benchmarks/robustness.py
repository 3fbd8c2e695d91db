"""Score how often each tool finds the right topology, and print a Markdown report.

python -m benchmarks.robustness --picture docs/images/robustness.png
python -m benchmarks.robustness --tools default --seeds 1 --picture grid.png

The peers take most of half an hour once; their results are kept in benchmarks/.cache.
"""

import json
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Callable, Iterator
from functools import partial
from hashlib import blake2b
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.datasets import load_digits

import densitymapper as dm
from densitymapper.arrays import Bools
from densitymapper.datasets import GRID, Shape, awkward, shapes

from .isolate import REQUIREMENTS, ROOT, call, note
from .markdown import table
from .robustness_picture import draw
from .workloads import Workload

CACHE = ROOT / "benchmarks" / ".cache"
FAMILIES = {"shapes": shapes, "awkward": awkward}
Betti = list[tuple[int, int]]


def ours(nerve: str, shape: Shape) -> Betti:
    mapper = dm.DensityMapper(nerve=nerve).fit(shape.X, lens=shape.lens)
    return [mapper.update(n_cubes=n, perc_overlap=g).graph_.betti for n, g in GRID]


def peer(tool: str, function: str, shape: Shape) -> Betti:
    key = blake2b(repr((REQUIREMENTS.get(tool), GRID, shape.eps)).encode(), digest_size=8)
    key.update(np.c_[shape.X, shape.lens].tobytes())
    kept = CACHE / f"{tool}-{key.hexdigest()}.json"
    if not kept.exists():
        case = Workload(shape.X, shape.lens.astype(float)[:, None], 0, shape.eps)
        with TemporaryDirectory() as folder:
            np.savez(path := f"{folder}/case.npz", **case._asdict())
            found = call(f"peer_betti:{function}", path, GRID, tool=tool, timeout=3600)
        CACHE.mkdir(exist_ok=True)
        kept.write_text(json.dumps(found))
    return [tuple(betti) for betti in json.loads(kept.read_text())]


def automatic(shape: Shape) -> Betti:
    return [dm.DensityMapper("auto").fit(shape.X, lens=shape.lens).graph_.betti]


TOOLS: dict[str, tuple[str, Callable[[Shape], Betti]]] = {
    "default": ("densitymapper", partial(ours, "adjacent")),
    "multi": ('nerve="multi"', partial(ours, "multi")),
    "KeplerMapper": ("KeplerMapper", partial(peer, "KeplerMapper", "kepler")),
    "temporal-mapper": ("temporal-mapper", partial(peer, "temporal-mapper", "temporal")),
    "auto": ('n_cubes="auto"', automatic),
}


def hits(family: str, tools: list[str], seeds: int) -> dict[str, dict[str, Bools]]:
    """For each tool and shape, seeds × settings: whether the Betti numbers were right."""
    found: dict[str, dict[str, list[list[bool]]]] = {tool: {} for tool in tools}
    for seed in range(seeds):
        note(f"{family}({seed})")
        for name, shape in FAMILIES[family](seed).items():
            for tool in tools:
                right = [betti == shape.betti for betti in TOOLS[tool][1](shape)]
                found[tool].setdefault(name, []).append(right)
    return {
        TOOLS[tool][0]: {name: np.array(right) for name, right in by_shape.items()}
        for tool, by_shape in found.items()
    }


def scores(family: str, found: dict[str, dict[str, Bools]]) -> Iterator[str]:
    means = np.array([[right.mean() for right in tool.values()] for tool in found.values()]).T
    names = [*next(iter(found.values())), "**mean**"]
    rows = zip(names, [*means, means.mean(axis=0)], strict=True)
    yield f"## `{family}()`"
    yield table(["", *found], [[name, *(f"{x:.2f}" for x in row)] for name, row in rows])


def digits() -> Iterator[str]:
    X, label = load_digits(return_X_y=True)
    graph = dm.DensityMapper(15, 0.3).fit(X).graph_
    counts = graph.membership @ np.eye(10)[label]
    purity, held = counts.max(axis=1).sum() / counts.sum(), 1 - len(graph.unassigned) / len(X)
    yield "## Digits: first principal component, 15 cubes, overlap 0.3"
    yield table(
        ["Node purity", "Rows in a node", "Nodes"],
        [[f"{purity:.3f}", f"{held:.1%}", graph.n_nodes]],
    )


def main() -> None:
    parser = ArgumentParser(description=__doc__, formatter_class=RawDescriptionHelpFormatter)
    parser.add_argument("--tools", nargs="+", choices=TOOLS, default=list(TOOLS))
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--picture", type=Path, help="where to draw the grid of settings")
    options = parser.parse_args()

    found = {family: hits(family, options.tools, options.seeds) for family in FAMILIES}
    print(
        "# Robustness",
        f"The share of {len(GRID)} settings and {options.seeds} seeds at which the components and "
        'loops are exactly right. n_cubes="auto" makes one graph for each seed.',
        *(part for family in found for part in scores(family, found[family])),
        *(digits() if "default" in options.tools else ()),
        sep="\n\n",
    )
    if options.picture:
        for by_tool in found.values():
            by_tool.pop(TOOLS["auto"][0], None)
        draw(found, options.picture)


if __name__ == "__main__":
    main()
