"""The density cover and its nerve, as plug-ins for `KeplerMapper.map`."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np

from ..arrays import Floats
from ..data.distances import check_fitted_matrix
from ..data.features import read_features
from ..data.lens import to_lens
from ..estimator import DensityMapper
from ..pipeline import Pipeline
from ..settings import read_settings
from .imported import connect, read_nodes, weighted


class DensityCover:
    """A KeplerMapper cover whose sets widen where X is sparse.

    It takes X because KeplerMapper hands a cover only the lens. The other parameters are those of
    `DensityMapper`. Pass `nerve=cover.nerve()` to `map` beside it.
    """

    def __init__(
        self,
        X: Any,
        n_cubes: Any = 20,
        perc_overlap: Any = 0.3,
        *,
        limits: Any = None,
        spacing: str = "uniform",
        widening: str = "local",
        c_max: float = 3.0,
        kernel: str | Callable[[Any], Any] = "gaussian",
        n_neighbors: int = 15,
        metric: str | Callable[..., float] = "euclidean",
        verbose: int = 0,
    ) -> None:
        self.n_cubes = n_cubes
        self.perc_overlap = perc_overlap
        self.limits = limits
        self.spacing = spacing
        self.widening = widening
        self.c_max = c_max
        self.kernel = kernel
        self.n_neighbors = n_neighbors
        self.metric = metric
        self.verbose = verbose
        self._features = read_features(X, has_ids=str(metric) != "precomputed")
        self._pipeline: Pipeline | None = None
        self._settings()

    def _settings(self) -> dict[str, Any]:
        defaults = DensityMapper().get_params()
        settings = read_settings({n: vars(self).get(n, v) for n, v in defaults.items()})
        if isinstance(self.n_cubes, str):
            raise ValueError(
                'n_cubes="auto" needs the clusterer, which a cover never sees. Fit '
                'DensityMapper(n_cubes="auto", clusterer=...) and pass its n_cubes_.'
            )
        # Plain Mapper's cover never measures X, so how it would be read is no matter.
        if self.metric == "precomputed" or self.widening != "none":
            check_fitted_matrix(self._features.values, self.metric == "precomputed")
        return settings

    @property
    def pipeline(self) -> Pipeline:
        if self._pipeline is None:
            raise ValueError("This cover is not fitted yet. Pass it to KeplerMapper.map first.")
        return self._pipeline

    @property
    def beta_(self) -> Floats:
        """β as rows × lens columns."""
        return self.pipeline.beta()

    def fit(self, data: Any) -> list[Floats]:
        """`data` is KeplerMapper's [row id, lens]. Returns the centre of each cube."""
        data = np.asarray(data)
        if data.ndim != 2 or not np.array_equal(np.sort(data[:, 0]), np.arange(len(data))):
            raise ValueError("data must hold each row's position in X, then its lens columns.")
        lens = to_lens(data[np.argsort(data[:, 0], kind="stable"), 1:], self._features.values)
        if self._pipeline and np.array_equal(self._pipeline.lens.values, lens.values):
            pipeline = self._pipeline.but(**self._settings())
        else:
            pipeline = Pipeline(self._features, lens, self._settings())
        pipeline.sets()
        self._pipeline = pipeline
        cover = pipeline.cover()
        centres = [cover.scale.back(axis.centres, j) for j, axis in enumerate(cover.grid)]
        self.centers_ = list(np.array(list(product(*centres))))
        self.radius_ = np.array([axis.radius for axis in cover.grid])
        return self.centers_

    def transform(self, data: Any) -> list[Floats]:
        """The rows of `data` in each set. Empty sets stay, so that node ids are grid indices."""
        data, lens = np.asarray(data), self.pipeline.lens.values
        ids = data[:, 0].astype(int)
        is_known = ((ids >= 0) & (ids < len(lens))).all()
        if not (is_known and np.array_equal(to_lens(data[:, 1:], data).values, lens[ids])):
            raise ValueError(
                "A density cover knows the reach of fitted rows only. "
                "For new rows, use find or DensityMapper.locate."
            )
        place = np.full(len(lens), -1)
        place[ids] = np.arange(len(ids))
        starts, rows, _ = self.pipeline.sets().by_set()
        return [data[at[at >= 0]] for at in np.split(place[rows], starts[1:-1])]

    def fit_transform(self, data: Any) -> list[Floats]:
        self.fit(data)
        return self.transform(data)

    def find(self, data_point: Any) -> list[int]:
        """The cubes whose base intervals hold a lens value."""
        cover = self.pipeline.cover()
        point = np.reshape(data_point, (1, -1))
        if point.shape[1] != len(cover.grid):
            raise ValueError(
                f"data_point has {point.shape[1]} values, but the lens has {len(cover.grid)} "
                "column(s). Pass one row of the lens, without its row id."
            )
        values = cover.scale.forward(to_lens(point, point).values)
        found: list[int] = cover.base_sets(values).set_of_slot.tolist()
        return found

    def nerve(self, nerve: str = "adjacent", min_intersection: int = 1) -> "DensityNerve":
        """The nerve to pass to `map` with this cover."""
        return DensityNerve(self, nerve, min_intersection)

    def __repr__(self) -> str:
        shown = ("n_cubes", "perc_overlap", "widening")
        return f"DensityCover({', '.join(f'{name}={getattr(self, name)!r}' for name in shown)})"


class DensityNerve:
    """Reads its cover when `map` calls it, since that is fitted after the nerve is made."""

    def __init__(self, cover: DensityCover, nerve: str, min_intersection: int) -> None:
        read_settings({"nerve": nerve, "min_intersection": min_intersection})
        self.cover, self.nerve, self.min_intersection = cover, nerve, min_intersection

    def compute(
        self, nodes: Mapping[str, Sequence[int]]
    ) -> tuple[dict[str, list[str]], list[list[str]]]:
        """KeplerMapper's links and simplices."""
        pipeline = self.cover.pipeline.but(nerve=self.nerve, min_intersection=self.min_intersection)
        remedy = "Give map a cover and that same cover's nerve()."
        read = weighted(read_nodes(nodes, pipeline.features.n_rows), pipeline, remedy)
        pairs = [[read.ids[a], read.ids[b]] for a, b in connect(read, pipeline).ends.tolist()]
        links = defaultdict(list)
        for first, second in pairs:
            links[first].append(second)
        return links, [[node] for node in nodes] + pairs

    def __repr__(self) -> str:
        return f"DensityNerve({self.nerve!r}, min_intersection={self.min_intersection})"
