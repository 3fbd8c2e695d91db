"""The data of a fit: its features, its lens, and how to read new rows in the same way."""

from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from scipy.sparse import csr_array, issparse

from ..arrays import Floats
from .features import Features, read_features, require_distances, select_features
from .lens import Lens, LensRule, fit_lens, named_columns, to_lens
from .table import columns_of, is_table, same_columns


@dataclass(frozen=True)
class Source:
    data: Any  # a copy of the user's table, for a later lens to read; else the feature matrix
    features: Features
    request: Any  # the lens as the user gave it
    lens: Lens
    rule: LensRule
    precomputed: bool

    @property
    def is_flat(self) -> bool:
        """Whether the lens came as a vector and not as a matrix."""
        is_matrix = len(getattr(self.request, "shape", ())) == 2
        return len(self.lens.names) == 1 and not is_matrix

    def but(self, lens: Any, precomputed: bool, is_new_lens: bool) -> "Source":
        if is_new_lens or precomputed != self.precomputed:
            return read_source(self.data, lens, precomputed)
        return self

    def read_new(self, X: Any, lens: Any) -> tuple[Any, Floats]:
        """The features and lens of rows that were not fitted."""
        fitted = self.features
        features = select_features(X, fitted.names) if fitted.names and is_table(X) else read_features(X)
        values = features.values
        if self.precomputed:
            require_distances(values, fitted.n_rows)
        elif values.shape[1] != fitted.values.shape[1]:
            raise ValueError(
                f"X has {values.shape[1]} features, but the fit had {fitted.values.shape[1]}. "
                "Pass the same columns."
            )
        if lens is not None:
            read = fit_lens(lens, X, features)[0]
        elif self.rule:
            read = to_lens(self.rule(X, features), X)
        else:
            raise ValueError("The fitted lens was given as values, so pass lens= for the new rows.")
        if read.kinds != self.lens.kinds:
            raise ValueError(
                f"lens has columns of {list(read.kinds)}, but the fitted one has "
                f"{list(self.lens.kinds)}. Pass the same kind of lens."
            )
        if issparse(values) != issparse(fitted.values):
            values = values.toarray() if issparse(values) else csr_array(values)
        return values, read.values


def read_source(X: Any, lens: Any, precomputed: bool) -> Source:
    features = read_features(X, named_columns(lens, X) or same_columns(lens, X))
    if precomputed:
        require_distances(features.values, features.n_rows)
    data = deepcopy(X) if is_table(X) else features.values
    return Source(data, features, lens, *fit_lens(lens, X, features, precomputed), precomputed)
