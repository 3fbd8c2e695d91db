"""How much further than the base radius each row reaches: (c − 1)·r."""

import numpy as np
from scipy.special import expit

from ..arrays import Floats
from .grid import Axis


def local(beta: Floats) -> Floats:
    return beta / 2


def sigmoid(beta: Floats, fitted_beta: Floats, axis: Axis, c_max: float) -> Floats:
    """The paper's rule, for one lens column. It is centred on the β of the fitted rows."""
    mean, deviation = fitted_beta.mean(), fitted_beta.std()
    # A deviation at the level of rounding is none: dividing by it would amplify noise.
    score = (beta - mean) / deviation if deviation > 1e-6 * mean else np.zeros_like(beta)
    extra: Floats = (c_max - 1) * axis.radius * expit(score)
    return extra


def across_steps(values: Floats, steps: Floats, axis: Axis) -> Floats:
    """The least widening that brings both ends of each (lower, upper) step into one set.

    Neighbours seldom cross the steps of a lens with few values, so β does not see them.
    """
    middles = steps.mean(axis=1)
    # A middle on the border between two intervals must fall the same way in any units.
    nudged = middles + 1e-3 * axis.radius
    meeting = np.searchsorted((axis.centres[1:] + axis.centres[:-1]) / 2, nudged)
    shortfalls = axis.lower[meeting] - steps[:, 0], steps[:, 1] - axis.upper[meeting]
    extra = np.zeros(len(values))
    for ends, shortfall in zip(steps.T, shortfalls, strict=True):
        step = np.searchsorted(ends, values).clip(max=len(ends) - 1)
        extra = np.maximum(extra, np.where(ends[step] == values, shortfall[step], 0))
    return extra
