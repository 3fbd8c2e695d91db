"""Let the package's compiled functions do without Numba's cache where no folder can hold it.

Numba refuses `cache=True` there, at import, as in a container run as another user.
"""

from numba import njit
from numba.core.dispatcher import Dispatcher

_enable_caching = Dispatcher.enable_caching


def _cache_ours_if_possible(dispatcher: Dispatcher) -> None:
    try:
        _enable_caching(dispatcher)
    except RuntimeError:
        if not dispatcher.py_func.__module__.startswith(f"{__package__}."):
            raise


try:
    njit(cache=True)(lambda: None)
except RuntimeError:
    Dispatcher.enable_caching = _cache_ours_if_possible  # type: ignore[method-assign, assignment]
