"""`DensityCover` answers as `kmapper.Cover` does."""

import kmapper as km
import numpy as np
import pytest

import densitymapper as dm
from tests.inputs.samples import ring

X = ring()
ATTRIBUTES = ["centers_", "radius_", "bounds_", "inset_", "inner_range_", "di_"]
IDS = {
    "positions": np.arange(len(X)),
    "from 1000, down": 1000 - np.arange(len(X)),
    "fractions": np.random.default_rng(0).random(len(X)),
    "all alike": np.zeros(len(X)),
}


def assert_same_cubes(ours, theirs):
    ours, theirs = ([cube for cube in cubes if len(cube)] for cubes in (ours, theirs))
    assert [cube.tolist() for cube in ours] == [cube.tolist() for cube in theirs]


def test_every_public_name_is_there_and_unset_before_a_fit():
    cover = dm.DensityCover(X)
    assert {name for name in dir(km.Cover()) if not name.startswith("_")} <= set(dir(cover))
    assert [getattr(cover, name) for name in ATTRIBUTES] == [None] * 6


@pytest.mark.parametrize("ids", IDS)
@pytest.mark.parametrize("limits", [None, [[-1, 1], [np.inf, 2]]])
def test_plain_cubes_are_keplermappers_under_any_ids(ids, limits):
    data = np.c_[IDS[ids], X]
    ours = dm.DensityCover(X, [5, 4], 0.3, limits=limits, widening="none")
    theirs = km.Cover([5, 4], 0.3, limits)
    assert_same_cubes(ours.fit_transform(data), theirs.fit_transform(data))
    for name in ATTRIBUTES:
        np.testing.assert_array_equal(getattr(ours, name), getattr(theirs, name))

    mixed, some = np.r_[data[:99], np.c_[IDS[ids], ring(seed=1)]], theirs.centers_[3:9]
    assert_same_cubes(ours.transform(mixed), theirs.transform(mixed))
    assert_same_cubes(ours.transform(mixed, some), theirs.transform(mixed, some))
    for centre in some[0], np.array([1.4, 0.1]):
        assert_same_cubes(
            [ours.transform_single(data, centre)], [theirs.transform_single(data, centre)]
        )


@pytest.mark.parametrize("ids", IDS)
def test_a_single_cube_is_widened_too(ids):
    data, cover = np.c_[IDS[ids], X[:, 0]], dm.DensityCover(X, 40)
    cubes, plain = cover.fit_transform(data), km.Cover(40, 0.3).fit_transform(data)
    assert sum(map(len, cubes)) > sum(map(len, plain))
    assert_same_cubes([cover.transform_single(data, centre) for centre in cover.centers_], cubes)


def test_without_rows_keplermappers_own_map_measures_the_lens():
    graphs = [
        km.KeplerMapper().map(X[:, 0], X, cover=dm.DensityCover(rows)) for rows in (None, X[:, :1])
    ]
    assert graphs[0] == graphs[1]
