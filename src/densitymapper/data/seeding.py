"""Copies of the user's scikit-learn-style objects that give the same result on every run."""

from typing import Any

from sklearn.base import clone


def parameters_of(estimator: Any) -> dict[str, Any]:
    return dict(estimator.get_params()) if hasattr(estimator, "get_params") else {}


def seeded_copy(estimator: Any) -> Any:
    """Unfitted, with 0 for each `random_state` that the user left open."""
    copy = clone(estimator, safe=False)
    parameters = parameters_of(copy)
    if unseeded := [n for n, v in parameters.items() if n.endswith("random_state") and v is None]:
        copy.set_params(**dict.fromkeys(unseeded, 0))
    return copy
