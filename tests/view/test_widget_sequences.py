"""Random work, with reruns on edited tables and two widgets on one file. None of it is lost."""

import numpy as np
import pandas as pd
import pytest

from .samples import members, sent

ROWS = np.random.default_rng(0).normal(size=(240, 3)) + 9 * np.eye(3).repeat(80, axis=0)
WHOLE = pd.DataFrame(ROWS, columns=list("xyz")).assign(who=[f"p{each}" for each in range(240)])


def edited(rng):
    """Sorted, some rows short, and with a corrected cell. Its index says nothing."""
    table = WHOLE.sample(frac=rng.choice([1, 0.95]), random_state=rng).reset_index(drop=True)
    table.loc[rng.integers(len(table)), "z"] += 0.01
    return table


def people(w, rows):
    return set(w.data["who"].iloc[rows])


def work(w):
    chosen = w._session.chosen
    return (
        {name: people(w, rows) for name, rows in w.groups.items()},
        {name.text: people(w, name.rows) for name in chosen["names"]},
    )


@pytest.mark.parametrize("seed", range(25))
def test_nothing_typed_or_kept_is_gone_or_on_other_rows(widget, tmp_path, seed):
    rng = np.random.default_rng(seed)

    def run(table):
        return widget(table, lens="x", n_cubes=5, state=tmp_path / "work.json")

    widgets, expected = [run(WHOLE), run(edited(rng))], ({}, {})
    for step in range(30):
        w = widgets[side := rng.integers(2)]
        before = work(w)
        match rng.integers(11):
            case 0 | 1:
                w.selected_rows = rng.choice(len(w.data), 6)
                w.keep(f"group {step}")
            case 2 | 3:
                w.labels[int(rng.integers(len(w.graph.branches())))] = f"label {step}"
            case 4:
                w.undo()
            case 5 if w.groups:
                del w.groups[rng.choice(list(w.groups))]
            case 6:
                w.selected_rows = w.graph.branches()[0].rows
                w.focus()
            case 7:
                w.back()
            case 8:
                w.n_cubes, w.positions = int(rng.integers(3, 9)), {0: (step, 1)}
            case _:
                widgets[side] = run(edited(rng))
                for found, kept in zip(work(widgets[side]), expected, strict=True):
                    present = set(widgets[side].data["who"])
                    assert found == {name: rows & present for name, rows in kept.items()}
        # Only what the user changed on this screen may change in the file.
        for old, new, kept in zip(before, work(w), expected, strict=True):
            for name in old.keys() - new.keys():
                if kept.get(name, set()) & set(w.data["who"]) == old[name]:
                    del kept[name]
            kept |= {name: rows for name, rows in new.items() if name not in old}
        assert not sent(w)["_unsaved"]
    assert work(run(WHOLE)) == expected


@pytest.mark.parametrize("seed", range(5))
def test_undo_goes_back_through_every_kind_of_step(widget, seed):
    rng, w, states = np.random.default_rng(seed), widget(WHOLE, lens="x", n_cubes=5), []

    def state():
        return work(w), w.selected_rows.tolist(), members(w.graph), w.positions

    for step in range(15):
        before = state()
        match rng.integers(7):
            case 0 | 1:
                w.selected_rows = rng.choice(w.graph.fitted_rows, 150)
            case 2:
                w.groups = {"the same name": [step]} if step % 3 else {}
            case 3:
                w.labels[0] = f"label {step}"
            case 4 if len(w.selected_rows):
                w.focus()
            case 5:
                w.back()
            case _:
                w.positions = {0: (step, 1)}
        states += [before] * (len(w._history) > len(states))
        assert state() == before or states[-1] is before
    for expected in reversed(states):
        w.undo()
        assert state() == expected


def test_a_focus_has_its_own_settings_labels_and_search(widget):
    w = widget(WHOLE, lens="x", n_cubes=5)
    w.labels[0], outer = "outer", members(w.graph)
    w.selected_rows = rows = w.graph.branches()[0].rows
    w.focus()
    w.n_cubes, w.labels[0] = 3, "inner"
    assert set(w.find("x>-99")) == set(rows)
    w.back()
    assert (members(w.graph), w.labels[0], w.n_cubes) == (outer, "outer", 5)
    w.focus()
    assert w.labels[0] == "inner"
