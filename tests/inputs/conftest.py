import kmapper as km
import numpy as np
import pytest
from sklearn.cluster import DBSCAN

import densitymapper as dm
from tests.inputs.samples import fit, outline


def _through_cover(X, lens, **settings):
    cover = dm.DensityCover(X, **{"n_cubes": 8} | settings)
    # With a constant in place of X, each set is one node, so this compares the cover alone.
    blank = np.zeros((len(lens), 1))
    return km.KeplerMapper().map(
        np.asarray(lens), blank, DBSCAN(min_samples=1), cover, cover.nerve()
    )


@pytest.fixture(params=[fit, _through_cover], ids=["estimator", "cover"])
def build(request):
    """The outline of the graph of (X, lens, **settings), by each route."""
    return lambda *data, **settings: outline(request.param(*data, **settings))
