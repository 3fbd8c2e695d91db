"""Time every public call on inputs outside the speed workloads, and print a Markdown table.

python -m benchmarks.calls
python -m benchmarks.calls --sizes small --match to_
"""

from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import replace
from functools import cache, partial
from io import BytesIO
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import kmapper as km
import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from sklearn.cluster import DBSCAN, HDBSCAN, KMeans
from sklearn.metrics import pairwise_distances

import densitymapper as dm
from densitymapper.datasets import lift, ring

from .isolate import note
from .markdown import duration, machine, table
from .timing import timed


class Size(NamedTuple):
    rows: int
    rings: int  # side by side, so that the graph has about 2 × rings × n_cubes nodes
    n_cubes: int
    pairwise_rows: int  # for the calls that compare every pair of rows


SIZES = {
    "small": Size(500, 1, 10, 500),
    "large": Size(200_000, 3, 30, 10_000),
    "many nodes": Size(100_000, 50, 50, 2_000),
}
# What a call needs is made outside the timing: each entry gives the function to time.
Calls = dict[str, Callable[[], Callable[[], Any]]]


def _data(size: Size) -> tuple[Any, Any]:
    rng = np.random.default_rng(0)
    points = ring(rng, size.rows, 1, (0, 0), 0.05)
    points[:, 1] += 3 * rng.integers(size.rings, size=size.rows)
    return lift(rng, points, 8, 0.01), points[:, 0]


def _documents(rows: int) -> csr_array:
    """Forty words each from a vocabulary of 20,000 that drifts with the row."""
    rng = np.random.default_rng(0)
    words = (rng.zipf(1.3, (rows, 40)) + np.arange(rows)[:, None] * 200 // rows) % 20_000
    return csr_array((np.ones(words.size), (np.arange(rows).repeat(40), words.ravel())))


def fits(size: Size) -> Calls:
    X, lens = _data(size)
    few = slice(size.pairwise_rows)

    def fit(data: Any = X, lens: Any = lens, **settings: Any) -> Callable[[], Any]:
        mapper = dm.DensityMapper(**{"n_cubes": size.n_cubes} | settings)
        return partial(mapper.fit, data, lens=lens)

    def plug_in() -> Any:
        cover = dm.DensityCover(X, size.n_cubes)
        parts = {"clusterer": DBSCAN(0.05), "cover": cover, "nerve": cover.nerve()}
        return km.KeplerMapper().map(lens, X, **parts)

    return {
        "fit": fit,
        "fit, no lens": partial(fit, lens=None),
        "fit, pandas table": lambda: fit(pd.DataFrame(X).add_prefix("x"), "x0"),
        "fit, two lens columns": partial(fit, lens=X[:, :2]),
        'fit, n_cubes="auto"': partial(fit, n_cubes="auto"),
        'fit, spacing="quantile"': partial(fit, spacing="quantile"),
        'fit, nerve="multi"': partial(fit, nerve="multi"),
        "fit, DBSCAN": partial(fit, clusterer=DBSCAN(0.05)),
        "fit, k-means": partial(fit, clusterer=KMeans(2, random_state=0)),
        "fit, HDBSCAN (fewer rows)": partial(fit, X[few], lens[few], clusterer=HDBSCAN(copy=True)),
        "fit, Manhattan (fewer rows)": partial(fit, X[few], lens[few], metric="manhattan"),
        "fit, sparse cosine (fewer rows)": lambda: fit(
            _documents(size.pairwise_rows), None, metric="cosine"
        ),
        "fit, precomputed (fewer rows)": lambda: fit(
            pairwise_distances(X[few]), lens[few], metric="precomputed"
        ),
        "KeplerMapper.map with DensityCover": lambda: plug_in,
    }


def uses(size: Size, folder: str) -> Calls:
    X, lens = _data(size)
    mapper = cache(lambda: dm.DensityMapper(size.n_cubes).fit(X, lens=lens))
    frame = pd.DataFrame(X).add_prefix("x").assign(lens=lens, label=np.where(lens > 0, "a", "b"))

    def on_graph(call: Callable[[dm.MapperGraph], Any]) -> Callable[[], Callable[[], Any]]:
        return lambda: partial(call, replace(mapper().graph_))  # a copy, with nothing cached

    def update(**changes: Any) -> Callable[[], Any]:
        return partial(copy(mapper()).update, **changes)

    return {
        "update(perc_overlap)": partial(update, perc_overlap=0.4),
        "update(separation)": partial(update, separation=1.5),
        "update(n_neighbors)": partial(update, n_neighbors=20),
        "locate, one row": lambda: partial(mapper().locate, X[:1], lens[:1]),
        "locate, every row": lambda: partial(mapper().locate, X + 0.001, lens),
        "sweep": lambda: mapper().sweep,
        "reeb_distance": lambda: mapper().reeb_distance,
        "betti": on_graph(lambda graph: graph.betti),
        "resolution": on_graph(lambda graph: graph.resolution),
        "persistence": on_graph(lambda graph: list(graph.persistence())),
        "zigzag": on_graph(dm.MapperGraph.zigzag),
        "bottleneck": lambda: partial(dm.bottleneck, mapper().graph_, update(n_cubes=7)().graph_),
        "to_kmapper": on_graph(dm.MapperGraph.to_kmapper),
        "to_networkx": on_graph(dm.MapperGraph.to_networkx),
        "to_ipycytoscape": on_graph(dm.MapperGraph.to_ipycytoscape),
        "to_matplotlib, saved": on_graph(lambda graph: graph.to_matplotlib().savefig(BytesIO())),
        "to_html": on_graph(lambda graph: graph.to_html(f"{folder}/graph.html")),
        "from_kmapper": lambda: partial(dm.from_kmapper, mapper().graph_.to_kmapper(), X, lens),
        "MapperWidget(X).graph": lambda: lambda: dm.MapperWidget(X).graph,
        "MapperWidget(table, n_cubes).graph": lambda: (
            lambda: dm.MapperWidget(frame, lens="lens", n_cubes=size.n_cubes).graph
        ),
    }


def measure(size: Size, match: str, folder: str) -> Iterator[tuple[str, str]]:
    for name, prepare in (fits(size) | uses(size, folder)).items():
        if match in name:
            try:
                yield name, duration(timed(prepare())[0])
            except ValueError as refusal:
                note(f"{name}: {refusal}")
                yield name, "refused"


def main() -> None:
    parser = ArgumentParser(description=__doc__, formatter_class=RawDescriptionHelpFormatter)
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=list(SIZES))
    parser.add_argument("--match", default="", help="only the calls whose name holds this text")
    options = parser.parse_args()

    columns = {}
    with TemporaryDirectory() as folder:
        # Imports and compiled code load on a first pass, which is not reported.
        list(measure(SIZES["small"], options.match, folder))
        for name in options.sizes:
            note(name)
            size = SIZES[name]
            heading = f"{name}: {size.rows:,} rows (fewer: {size.pairwise_rows:,})"
            columns[heading] = dict(measure(size, options.match, folder))
    calls = next(iter(columns.values()))
    rows = [[call, *(column[call] for column in columns.values())] for call in calls]
    print("# Public calls", machine(), table(["", *columns], rows), sep="\n\n")


if __name__ == "__main__":
    main()
