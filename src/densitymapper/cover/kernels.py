"""Kernels K(u): how strongly a row belongs to a set, at u reaches from its centre."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..arrays import Floats

EPSILON = 0.1  # a set holds the rows with K ≥ ε
_FURTHEST = 16.0


class Kernel(NamedTuple):
    weigh: Callable[[Floats], Floats]  # gives a new array
    support: float  # the largest u with K(u) ≥ ε


def _gaussian(u: Floats) -> Floats:
    weights = np.square(u)
    weights *= np.log(EPSILON)
    np.exp(weights, out=weights)
    return weights


def _weigh(kernel: Callable[[Any], Any], u: Floats) -> Floats:
    """A user's kernel as floats: 0 where its formula is undefined, as √(4 − u²) is past 2."""
    with np.errstate(all="ignore"):
        weights: Floats = np.fmax(np.asarray(kernel(u.copy()), float), np.zeros(u.shape))
    return weights


BUILT_IN = {"gaussian": Kernel(_gaussian, 1.0), "square": Kernel(np.ones_like, 1.0)}


def read_kernel(kernel: str | Callable[[Any], Any]) -> Kernel:
    if isinstance(kernel, str):
        return BUILT_IN[kernel]
    weigh, u = partial(_weigh, kernel), np.linspace(0, _FURTHEST, 16_385)
    try:
        weights = weigh(u)
    except (TypeError, ValueError) as error:
        raise ValueError(
            "kernel must map an array of distances u to an array of weights. "
            "Write it with NumPy, or wrap it in numpy.vectorize."
        ) from error
    if not (np.isclose(weights[0], 1) and (np.diff(weights) <= 1e-12).all()):
        raise ValueError("kernel must be 1 at u = 0 and never increase.")
    threshold = EPSILON * (1 - 1e-9)
    if weights[u <= 1].min() < threshold:
        raise ValueError(
            f"kernel lacks sufficient width: it falls below {EPSILON} by u = "
            f"{u[(weights < threshold).argmax()]:.3g}, which would leave rows uncovered. "
            f"Widen it so that K(1) ≥ {EPSILON}."
        )
    if weights[-1] >= threshold:
        raise ValueError(
            f"kernel is still at least {EPSILON} at u = {_FURTHEST:g}, so every set would hold "
            "nearly every row. Narrow it."
        )
    last = np.flatnonzero(weights >= threshold)[-1]
    finer = np.linspace(u[last], u[last + 1], 16_385)
    return Kernel(weigh, float(finer[weigh(finer) >= threshold][-1]))
