"""An AnnData as a table: `obs` has the columns, and a gene can be asked for by name like one.

Nothing here imports anndata. X may be most of the machine's memory, or still on disk, so it is
read only where it is needed.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import issparse

from ..arrays import Ints
from .column import Categories, Column, read_column
from .storage import Frame, unique_names


class Matrices(Mapping[str, Any]):
    """X and the entries of `obsm`. An X that is backed by a file is loaded when it is asked for."""

    def __init__(self, stored: dict[str, Any]) -> None:
        self._stored = stored

    def __getitem__(self, key: str) -> Any:
        matrix = _loaded_if_sparse(self._stored[key])
        return matrix[()] if hasattr(matrix, "read_direct") else matrix  # an HDF5 data set

    def __contains__(self, key: object) -> bool:
        return key in self._stored

    def __iter__(self) -> Iterator[str]:
        return iter(self._stored)

    def __len__(self) -> int:
        return len(self._stored)


class Annotated(Frame):
    """A name is a column of `obs`, or else a gene of X, or else a gene of `raw`."""

    def __init__(self, data: Any) -> None:
        super().__init__(data.obs)
        X = data.X
        stored = {key: matrix.copy() for key, matrix in data.obsm.items()}
        self.matrices = Matrices(stored if X is None else {"X": X} | stored)
        self.genes = [] if X is None else unique_names(data.var_names)
        raw = [] if data.raw is None else [(data.raw.X, unique_names(data.raw.var_names))]
        self._sources = [(X, self.genes), *raw]
        self.places = {
            gene: (source, at)
            for source, (_, genes) in reversed(list(enumerate(self._sources)))
            for at, gene in enumerate(genes)
        }
        self.representation = _representation(data.uns, self.matrices)
        self._colours = {
            name: list(data.uns[key])
            for name in self.names
            if (key := f"{name}_colors") in data.uns
        }

    def native(self, name: str) -> Any:
        self._load([name])
        return super().native(name)

    def block(self, names: Sequence[str], rows: Ints | None = None) -> Any:
        self._load(names)
        return super().block(names, rows)

    def _load(self, names: Sequence[str]) -> None:
        """Together, since picking one column of a sparse X takes as long as picking many."""
        import pandas as pd

        wanted = sorted({self.places[name] for name in names if name not in self._columns})
        for number, (matrix, genes) in enumerate(self._sources):
            if positions := [at for source, at in wanted if source == number]:
                block = _loaded_if_sparse(matrix)[:, positions]
                block = block.toarray() if issparse(block) else np.asarray(block)
                for at, values in zip(positions, block.T, strict=True):
                    self._columns[genes[at]] = pd.Series(values, self.index, name=genes[at])

    def column(self, name: str) -> Column:
        column, colours = super().column(name), self._colours.get(name)
        order = getattr(self.native(name).dtype, "categories", None)
        if not isinstance(column, Categories) or order is None or len(colours or ()) < len(order):
            return column
        # scanpy lists the colours in the order of the categories, even if those are unordered.
        levels = read_column(list(order), name).as_categories()
        labels = levels.labels[levels.codes].tolist()
        return replace(column, colours=dict(zip(labels, colours or (), strict=False)))


def _loaded_if_sparse(matrix: Any) -> Any:
    """A file holds sparse rows one after another, so even one column takes reading them all."""
    return matrix.to_memory() if hasattr(matrix, "to_memory") else matrix


def _representation(uns: Mapping[str, Any], matrices: Matrices) -> tuple[str, int | None]:
    """The matrix in which scanpy found neighbours, or would, and how many of its columns."""
    used = uns.get("neighbors", {}).get("params", {})
    # Old files hold each parameter as an array of one.
    key, width = (np.ravel(used.get(name))[0] for name in ("use_rep", "n_pcs"))
    key = key or ("X" if width == 0 else "X_pca")
    if key in matrices:
        return str(key), int(width) if width and key != "X" else None
    if not matrices:
        return "", None
    return "X_pca" if "X_pca" in matrices else next(iter(matrices)), None
