"""Score the default graph on real data, beside two usual recipes, and print a Markdown report.

python -m benchmarks.real
python -m benchmarks.real --tools densitymapper --more own.npz

It needs the "benchmark" extra. A file after --more holds the arrays X and labels.
"""

import random
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array, triu
from sklearn.cluster import HDBSCAN
from sklearn.decomposition import PCA

import densitymapper as dm
from densitymapper.arrays import Floats

from .isolate import note
from .markdown import table
from .real_data import HELD_OUT, TUNED, Case, featureless, lineage, plain_shapes
from .scores import agreement, as_nodes, is_path, tips


def ours(X: Floats, lens: Floats | None) -> csr_array:
    """Like each tool, returns nodes × rows."""
    return dm.DensityMapper().fit(X, lens=lens).graph_.membership


def leiden(X: Floats, lens: Floats | None) -> csr_array:
    """50 principal components, 15 neighbours with UMAP's weights, and resolution 1."""
    import igraph
    from umap.umap_ import fuzzy_simplicial_set

    reduced = PCA(50, random_state=0).fit_transform(X) if X.shape[1] > 50 else X
    links = triu(fuzzy_simplicial_set(reduced, 15, 0, "euclidean")[0]).tocoo()
    graph = igraph.Graph(len(X), np.column_stack([links.row, links.col]))
    random.seed(0)
    return as_nodes(np.array(graph.community_leiden("modularity", links.data.tolist()).membership))


def kepler(X: Floats, lens: Floats | None) -> csr_array:
    """HDBSCAN on five UMAP columns, in 10 cubes of the lens with overlap 0.3."""
    import kmapper as km
    from umap import UMAP

    embedded = UMAP(n_components=5, random_state=0, n_jobs=1).fit_transform(X)
    lens = PCA(1, random_state=0).fit_transform(X) if lens is None else lens[:, None]
    parts = {"cover": km.Cover(10, 0.3), "clusterer": HDBSCAN(5, copy=True)}
    return dm.from_kmapper(km.KeplerMapper().map(lens, embedded, **parts), X, lens).membership


TOOLS = {"densitymapper": ours, "Leiden": leiden, "KeplerMapper": kepler}


def scores(title: str, cases: dict[str, Callable[[], Case]], tools: list[str]) -> str:
    found = {}
    for name, load in cases.items():
        note(name)
        X, labels, lens = load()
        found[name] = [agreement(TOOLS[tool](X, lens), labels) for tool in tools]
    found["**mean**"] = list(np.mean(list(found.values()), axis=0))
    rows = ([name, *(f"{score:.2f}" for score in row)] for name, row in found.items())
    return table([title, *tools], rows)


def known_answers(seeds: range) -> Iterator[str]:
    for family in (featureless, plain_shapes):
        clouds = [X for seed in seeds for X in family(seed).values()]
        paths = sum(is_path(dm.DensityMapper().fit(X).graph_) for X in clouds)
        yield f"`{family.__name__}()`: {paths} of {len(clouds)} graphs are a path."
    right, agreements = 0, []
    for X, labels, lens in map(lineage, seeds):
        graph = dm.DensityMapper().fit(X, lens=lens).graph_
        right += graph.betti == (1, 0) and len(tips(graph)) == 4
        agreements.append(agreement(graph.membership, labels))
    yield f"`lineage()`: {right} of {len(seeds)} are right; agreement {np.mean(agreements):.2f}."


def _stored(path: Path) -> Callable[[], Case]:
    return lambda: Case(np.load(path)["X"].astype(float), np.load(path)["labels"])


def main() -> None:
    parser = ArgumentParser(description=__doc__, formatter_class=RawDescriptionHelpFormatter)
    parser.add_argument("--tools", nargs="+", choices=TOOLS, default=list(TOOLS))
    parser.add_argument("--more", nargs="+", type=Path, default=[])
    options = parser.parse_args()
    more = {path.stem: _stored(path) for path in options.more}
    groups = {"Tuned on": TUNED, "Held out": HELD_OUT, "More": more}
    print("# Agreement on real data")
    for title, cases in groups.items():
        if cases:
            print("", scores(title, cases, options.tools), sep="\n", flush=True)
    print("", *known_answers(range(11, 21)), sep="\n")


if __name__ == "__main__":
    main()
