"""The data of a fit: its features, its lens, and how to read new rows in the same way."""

from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any

from scipy.sparse import csr_array, issparse

from ..arrays import Floats
from .distances import check_fitted_matrix, require_distances
from .features import Features, read_features, select_features
from .lens import Lens, LensRule, fit_lens, to_lens
from .lens_names import named_columns, select_named
from .table import is_table, same_columns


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
        """With the same features: a column that served as the lens alone stays out of them."""
        source = self
        if precomputed != self.precomputed:
            check_fitted_matrix(self.features.values, precomputed)
            source, is_new_lens = (
                replace(self, precomputed=precomputed),
                is_new_lens or lens is None,
            )
        if not is_new_lens:
            return source
        read, rule = fit_lens(lens, self.data, self.features, precomputed)
        return replace(source, request=lens, lens=read, rule=rule)

    def read_new(self, X: Any, lens: Any) -> tuple[Any, Floats]:
        """The features and lens of rows that were not fitted."""
        fitted = self.features
        if fitted.names and is_table(X):
            features = select_features(X, fitted.names)
        else:
            features = _read_features(X, lens, self.precomputed)
        values = features.values
        if self.precomputed:
            require_distances(values, fitted.n_rows)
        elif values.shape[1] != fitted.values.shape[1]:
            raise ValueError(
                f"X has {values.shape[1]} features, but the fit had {fitted.values.shape[1]}. "
                "Pass the same columns."
            )
        if fitted.rescale:
            features = replace(features, values=(values := fitted.rescale(values)))
        if hasattr(lens, "fit_transform"):
            raise ValueError(
                "lens would be fitted afresh on the new rows. Leave it out to use the fitted "
                "transformer, or pass the new rows' lens values."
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
    features = _read_features(X, lens, precomputed)
    check_fitted_matrix(features.values, precomputed)
    X = features.values if isinstance(X, Features) else X
    data = deepcopy(X) if is_table(X) else features.values
    return Source(data, features, lens, *fit_lens(lens, X, features, precomputed), precomputed)


def _read_features(X: Any, lens: Any, precomputed: bool) -> Features:
    # A misspelt lens is reported as that, and not as a column of dates among the features.
    values = select_named(names, X) if (names := named_columns(lens, X)) else lens
    return read_features(X, same_columns(values, X), has_ids=not precomputed)
