"""Score how often each tool finds the right topology, and print a Markdown report.

python -m benchmarks.robustness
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

import densitymapper as dm
from densitymapper.arrays import Bools
from densitymapper.datasets import GRID, Shape, awkward, shapes

from .further_shapes import further
from .hard_shapes import HARD_SHAPES
from .isolate import REQUIREMENTS, ROOT, call, note
from .markdown import table
from .robustness_picture import draw
from .workloads import Workload

CACHE = ROOT / "benchmarks" / ".cache"
FAMILIES = {"shapes": shapes, "awkward": awkward}
Betti = list[tuple[int, int]]


def ours(nerve: str, cases: list[Shape]) -> Iterator[Betti]:
    for shape in cases:
        mapper = dm.DensityMapper(10, nerve=nerve).fit(shape.X, lens=shape.lens)
        yield [mapper.update(n_cubes=n, perc_overlap=g).graph_.betti for n, g in GRID]


def automatic(cases: list[Shape]) -> Iterator[Betti]:
    for shape in cases:
        yield [dm.DensityMapper("auto").fit(shape.X, lens=shape.lens).graph_.betti]


def peer(tool: str, function: str, cases: list[Shape]) -> Iterator[Betti]:
    """One process serves all the shapes that are not in the cache: importing a peer is slow."""
    files = [_cache_file(tool, shape) for shape in cases]
    missing = {file: shape for file, shape in zip(files, cases, strict=True) if not file.exists()}
    if missing:
        with TemporaryDirectory() as folder:
            paths = [f"{folder}/{number}.npz" for number in range(len(missing))]
            for path, (X, lens, _, eps) in zip(paths, missing.values(), strict=True):
                np.savez(path, **Workload(X, lens.astype(float)[:, None], 0, eps)._asdict())
            found = call("peer_betti:on_each", function, paths, GRID, tool=tool, timeout=3600)
        CACHE.mkdir(exist_ok=True)
        for file, bettis in zip(missing, found, strict=True):
            file.write_text(json.dumps(bettis))
    for file in files:
        yield [tuple(betti) for betti in json.loads(file.read_text())]


def _cache_file(tool: str, shape: Shape) -> Path:
    key = blake2b(repr((REQUIREMENTS.get(tool), GRID, shape.eps)).encode(), digest_size=8)
    key.update(np.c_[shape.X, shape.lens].tobytes())
    return CACHE / f"{tool}-{key.hexdigest()}.json"


TOOLS: dict[str, tuple[str, Callable[[list[Shape]], Iterator[Betti]]]] = {
    "default": ("densitymapper", partial(ours, "auto")),
    "adjacent": ('nerve="adjacent"', partial(ours, "adjacent")),
    "KeplerMapper": ("KeplerMapper", partial(peer, "KeplerMapper", "kepler")),
    "temporal-mapper": ("temporal-mapper", partial(peer, "temporal-mapper", "temporal")),
    "auto": ('n_cubes="auto"', automatic),
}


def hits(
    family: Callable[[int], dict[str, Shape]], tools: list[str], seeds: int
) -> dict[str, dict[str, Bools]]:
    """For each tool and shape, seeds × settings: whether the Betti numbers were right."""
    found: dict[str, dict[str, list[list[bool]]]] = {tool: {} for tool in tools}
    for seed in range(seeds):
        note(f"{family.__name__}({seed})")
        cases = family(seed)
        for tool in tools:
            for name, bettis in zip(cases, TOOLS[tool][1](list(cases.values())), strict=True):
                right = [betti == cases[name].betti for betti in bettis]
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


def further_scores(seeds: int) -> Iterator[str]:
    tools = ["default", "auto"]
    return scores("further", hits(further, tools, seeds))


def hard_scores() -> Iterator[str]:
    seeds = range(200, 240)  # no constant was set on these
    yield f"## Hard shapes, at the defaults, of {len(seeds)}"
    rows = []
    for family in HARD_SHAPES:
        cases = [family(np.random.default_rng(seed)) for seed in seeds]
        right = [[s.betti] == found for s, found in zip(cases, automatic(cases), strict=True)]
        rows.append([f"`{family.__name__}`", sum(right)])
    yield table(["", "Right"], rows)


def main() -> None:
    parser = ArgumentParser(description=__doc__, formatter_class=RawDescriptionHelpFormatter)
    parser.add_argument("--tools", nargs="+", choices=TOOLS, default=list(TOOLS))
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--picture", type=Path, help="where to draw the grid of settings")
    options = parser.parse_args()

    found = {name: hits(family, options.tools, options.seeds) for name, family in FAMILIES.items()}
    print(
        "# Robustness",
        f"The share of {len(GRID)} settings and {options.seeds} seeds at which the components and "
        'loops are exactly right. n_cubes="auto" makes one graph for each seed.',
        *(part for family in found for part in scores(family, found[family])),
        *further_scores(options.seeds),
        *hard_scores(),
        sep="\n\n",
    )
    if options.picture:
        for by_tool in found.values():
            by_tool.pop(TOOLS["auto"][0], None)
        draw(found, options.picture)


if __name__ == "__main__":
    main()
