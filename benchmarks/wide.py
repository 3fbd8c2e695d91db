"""Time a default fit of wide and sparse data beside graph clustering, and print a Markdown report.

python -m benchmarks.wide
python -m benchmarks.wide --quick --workloads images --tools densitymapper Leiden

The peers need the "benchmark" extra. They give flat clusters, which count here as nodes.
"""

import pickle
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse, triu

from .isolate import RunError, call, note
from .markdown import duration, machine, table
from .scores import agreement, as_nodes
from .timing import best_time, peak_megabytes, timed
from .workloads import documents, embeddings, images

#           generator, rows, metric, the tools that take it
WORKLOADS = {
    "images": (images, 70_000, "euclidean", ("densitymapper", "Leiden", "evoc")),
    "documents": (documents, 100_000, "cosine", ("densitymapper", "Leiden")),
    "embeddings": (embeddings, 200_000, "cosine", ("densitymapper", "Leiden", "evoc")),
}
_QUICK_ROWS = _WARM_UP_ROWS = 12_000  # enough to take the same paths as the whole


def densitymapper(X: Any, metric: str) -> csr_array:
    """Like each tool, returns nodes × rows."""
    import densitymapper as dm

    return dm.DensityMapper(metric=metric).fit(X).graph_.membership


def leiden(X: Any, metric: str) -> csr_array:
    """50 principal components, 15 neighbours from pynndescent, and igraph's Leiden."""
    import igraph
    from pynndescent import NNDescent
    from sklearn.decomposition import PCA, TruncatedSVD
    from sklearn.preprocessing import normalize

    reduced = (TruncatedSVD if issparse(X) else PCA)(50, random_state=0).fit_transform(X)
    reduced = normalize(reduced) if metric == "cosine" else reduced
    lists = NNDescent(reduced, n_neighbors=16).neighbor_graph[0][:, 1:]
    links = csr_array((np.ones(lists.size), lists.ravel(), np.arange(len(lists) + 1) * 15))
    links.resize(len(lists), len(lists))
    pairs = np.column_stack(triu(links + links.T).nonzero())
    found = igraph.Graph(len(lists), pairs).community_leiden("modularity")
    return as_nodes(np.array(found.membership))


def evoc(X: Any, metric: str) -> csr_array:
    from evoc import EVoC

    return as_nodes(EVoC().fit_predict(X))


TOOLS: dict[str, Callable[[Any, str], csr_array]] = {
    "densitymapper": densitymapper,
    "Leiden": leiden,
    "evoc": evoc,
}


def save(workload: str, rows: int, path: str) -> None:
    Path(path).write_bytes(pickle.dumps(WORKLOADS[workload][0](rows), protocol=5))


def measure(tool: str, metric: str, path: str) -> dict[str, float]:
    with open(path, "rb") as file:
        X, labels = pickle.load(file)
    TOOLS[tool](X[:_WARM_UP_ROWS], metric)  # imports and compiled code load here
    first, nodes = timed(lambda: TOOLS[tool](X, metric))
    megabytes = peak_megabytes()
    seconds = best_time(lambda: TOOLS[tool](X, metric), first, budget=12, runs=3)
    return {"seconds": seconds, "megabytes": megabytes, "agreement": agreement(nodes, labels)}


def compare(workload: str, tools: list[str], quick: bool, folder: str) -> list[list[str]]:
    """A row of the report for each tool."""
    _, rows, metric, takers = WORKLOADS[workload]
    # A child's peak memory starts from its parent's, so this process never holds the data.
    call("wide:save", workload, _QUICK_ROWS if quick else rows, path := f"{folder}/data")
    lines, ours = [], None
    for tool in (tool for tool in takers if tool in tools):
        try:
            found = call("wide:measure", tool, metric, path)
        except RunError as error:
            lines.append([workload, tool, str(error), "", "", ""])
            continue
        ours = found["seconds"] if tool == "densitymapper" else ours
        ratio = f"{found['seconds'] / ours:.2f}×" if ours else ""
        figures = [f"{found['agreement']:.3f}", f"{found['megabytes']:,.0f} MB"]
        lines.append([workload, tool, duration(found["seconds"]), ratio, *figures])
        note(", ".join(lines[-1]))
    return lines


def main() -> None:
    parser = ArgumentParser(description=__doc__, formatter_class=RawDescriptionHelpFormatter)
    parser.add_argument("--workloads", nargs="*", choices=WORKLOADS, default=list(WORKLOADS))
    parser.add_argument("--tools", nargs="*", choices=TOOLS, default=list(TOOLS))
    parser.add_argument("--quick", action="store_true", help=f"{_QUICK_ROWS:,} rows of each")
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        parts = [compare(name, options.tools, options.quick, folder) for name in options.workloads]
    header = ["", "Tool", "Time", "Of ours", "Agreement", "Peak memory"]
    print(f"# Wide and sparse data\n\n{machine()}\n")
    print(table(header, (line for lines in parts for line in lines)))


if __name__ == "__main__":
    main()
