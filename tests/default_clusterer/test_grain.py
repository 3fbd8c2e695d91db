"""How the data was recorded is no part of its shape."""

import numpy as np
import pandas as pd
import pytest
from numpy.lib.stride_tricks import sliding_window_view

import densitymapper as dm
from benchmarks.scores import as_found, is_path, tips
from densitymapper.datasets import ring, rings


def graph_of(X, lens=None, **settings):
    return dm.DensityMapper(**settings).fit(X, lens=lens).graph_


@pytest.mark.parametrize("lens", ["pay", "age", None])
@pytest.mark.parametrize(("rows", "step"), [(2000, 5), (30_000, 1)])
def test_a_rounded_column(rows, step, lens):
    rng = np.random.default_rng(rows)
    age = step * np.round(rng.normal(45, 12, rows) / step)
    assert is_path(
        as_found(graph_of(pd.DataFrame({"age": age, "pay": rng.normal(5e4, 1e4, rows)}), lens))
    )


def test_a_rounded_ring_keeps_its_loop():
    X = ring(np.random.default_rng(0), 20_000, 1, (0, 0), 0.05)
    assert graph_of(np.c_[X[:, 0], X[:, 1].round(1)], X[:, 0]).betti == (1, 1)


@pytest.mark.parametrize(("lines", "gap"), [(3, 5), (8, 100)])
def test_lines_that_are_few_or_far_apart_are_no_rounding(lines, gap):
    X = np.mgrid[:60, :lines].reshape(2, -1).T * [0.5, gap]
    assert graph_of(X, X[:, 0], n_cubes=6).betti == (lines, 0)


@pytest.mark.parametrize("jitter", [1e-6, 1e-4])
@pytest.mark.parametrize("copies", [2, 5, 30, "varied"])
def test_near_copies(copies, jitter):
    rng = np.random.default_rng(1)
    counts = rng.integers(1, 12, 500) if copies == "varied" else copies
    X = np.repeat(ring(rng, 500, 1, (0, 0), 0.02), counts, axis=0)
    graph = graph_of(X + rng.normal(0, jitter, X.shape))
    assert (graph.betti, len(graph.unassigned)) == ((1, 1), 0)


def test_tight_clusters_are_no_near_copies():
    rng = np.random.default_rng(0)
    X = np.repeat(rng.uniform(size=(12, 4)), 100, axis=0) + rng.normal(0, 1e-3, (1200, 4))
    assert graph_of(X).betti == (12, 0)


@pytest.mark.parametrize("code", [-999, 9999])
@pytest.mark.parametrize("every", [4, 40, 400])
def test_a_code_for_unknown_in_the_lens(code, every):
    X, lens, betti, _ = rings()
    is_unknown = np.arange(len(X)) % every == 0
    graph = graph_of(X, np.where(is_unknown, code, lens))
    assert graph.betti == betti
    assert list(graph.unassigned) == np.flatnonzero(is_unknown).tolist()
    assert "unknown" in graph.unassigned[0]


def test_a_group_that_really_is_far_out_keeps_its_rows():
    rng = np.random.default_rng(0)
    X = np.vstack([rng.normal(size=(2000, 2)), rng.normal(50, 1, (100, 2))])
    graph = graph_of(X, np.r_[X[:2000, 0], np.full(100, 999)])
    assert (graph.betti, len(graph.unassigned)) == ((2, 0), 0)


def test_a_no_data_cell_costs_only_its_row():
    X, lens, betti, _ = rings()
    X[0, 1] = -3.4e38
    graph = graph_of(X, lens.round(1))
    assert (graph.betti, list(graph.unassigned)) == (betti, [0])


@pytest.mark.parametrize("seed", range(3))
def test_windows_of_a_series_go_round_once(seed):
    days = np.arange(1500)
    series = np.sin(2 * np.pi * days / 365) + np.random.default_rng(seed).normal(0, 0.3, len(days))
    assert graph_of(sliding_window_view(series, 90)).betti == (1, 1)


@pytest.mark.parametrize("seed", range(3))
def test_a_lineage_measured_at_a_few_stages(seed):
    rng = np.random.default_rng(seed)
    fates = [(0, 0), (1, 0), (2, 0), (3, -1), (3, 1), (4, -2), (4, 2)]
    stage, fate = np.repeat(fates, 80, axis=0).T
    X = rng.normal(size=(len(stage), 30))
    X[:, :2] += np.c_[3 * stage, 3 * fate]
    graph = graph_of(X, stage)
    assert (graph.betti, len(tips(graph))) == ((1, 0), 3)
