"""Time a default fit on ten times the rows, for each kind of input, and print a Markdown table.

python -m benchmarks.scaling
python -m benchmarks.scaling --rows 5000 --million
"""

from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Callable
from typing import Any

from sklearn.neighbors import kneighbors_graph

import densitymapper as dm

from .isolate import note
from .markdown import duration, machine, table
from .timing import peak_megabytes, timed
from .workloads import documents, embeddings


def _counts(rows: int) -> Any:
    """Small whole numbers in 64 columns, half of them 0."""
    return (20 * embeddings(rows, 64)[0]).round().clip(min=0)


def _graph(rows: int) -> Any:
    return kneighbors_graph(embeddings(rows, 6)[0], 15, mode="distance")


INPUTS: dict[str, tuple[Callable[[int], Any], str]] = {
    "Sparse, cosine": (lambda rows: documents(rows)[0], "cosine"),
    "Sparse, Jaccard": (lambda rows: documents(rows)[0], "jaccard"),
    "Manhattan": (_counts, "manhattan"),
    "Jaccard": (_counts, "jaccard"),
    "Hamming": (_counts, "hamming"),
    "Bray-Curtis": (_counts, "braycurtis"),
    "A neighbour graph": (_graph, "precomputed"),
}


def fit_time(X: Any, metric: str) -> float:
    return timed(lambda: dm.DensityMapper(metric=metric).fit(X))[0]


def main() -> None:
    parser = ArgumentParser(description=__doc__, formatter_class=RawDescriptionHelpFormatter)
    parser.add_argument("--rows", type=int, default=10_000, help="the smaller size")
    parser.add_argument("--million", action="store_true", help="also fit 1,000,000 × 128")
    options = parser.parse_args()
    lines = []
    for name, (make, metric) in INPUTS.items():
        X = make(options.rows)
        few = min(fit_time(X, metric) for _ in range(2))  # the first loads compiled code
        many = fit_time(make(10 * options.rows), metric)
        lines.append([name, duration(few), duration(many), f"{many / few:.1f}×"])
        note(", ".join(lines[-1]))
    print(f"# Scaling\n\n{machine()}\n")
    print(table(["", f"{options.rows:,} rows", f"{10 * options.rows:,} rows", "Growth"], lines))
    if options.million:
        seconds = fit_time(embeddings(1_000_000, 128)[0], "euclidean")
        print(f"\n1,000,000 × 128: {duration(seconds)} and {peak_megabytes():,.0f} MB.")


if __name__ == "__main__":
    main()
