"""Density-based Mapper: a graph of a table's shape, at a resolution that follows its density."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from . import caching  # noqa: F401 (before anything is compiled)

# isort: split
from . import datasets
from .estimator import DensityMapper
from .graph import MapperGraph
from .interop.imported import from_kmapper
from .interop.kepler import DensityCover
from .lenses import Pseudotime

if TYPE_CHECKING:
    from .interop.kepler_mapper import KeplerMapper
    from .topology.bottleneck import bottleneck
    from .widget import MapperWidget

__all__ = [
    "DensityCover",
    "DensityMapper",
    "KeplerMapper",
    "MapperGraph",
    "MapperWidget",
    "Pseudotime",
    "bottleneck",
    "datasets",
    "from_kmapper",
]

# A script that only fits does not pay for importing these.
_MODULE_OF = {
    "KeplerMapper": ".interop.kepler_mapper",
    "MapperWidget": ".widget",
    "bottleneck": ".topology.bottleneck",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_MODULE_OF[name], __name__), name)


def __dir__() -> list[str]:
    return __all__
