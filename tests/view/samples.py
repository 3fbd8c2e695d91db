"""Data with a known shape, for the tests of the widget in Python and in the browser."""

import json
from threading import Event, current_thread

import numpy as np
import pandas as pd
from sklearn.cluster import DBSCAN


def survey(n=600):
    """A ring above a line, along x: two components and one loop, with every kind of column."""
    rng = np.random.default_rng(0)
    angle, along = np.linspace(0, 2 * np.pi, 2 * n // 3), np.linspace(-1, 1, n // 3)
    x = np.r_[np.cos(angle), along] + rng.normal(0, 0.005, n)
    y = np.r_[np.sin(angle), np.full(n // 3, -3)] + rng.normal(0, 0.005, n)
    table = pd.DataFrame({"x": x, "y": y}, index=[f"r{7 * row % n}-{row}" for row in range(n)])
    table["part"] = np.where(y < -2, "line", "ring")
    table["coin"] = rng.choice(["heads", "tails"], n)
    table["day"] = pd.Timestamp("2020-01-01") + pd.to_timedelta((x + 1) * 700, "D")
    return table


def members(graph):
    return {node: graph.rows(node).tolist() for node in graph.node_ids}


def sent(w):
    """The state as a browser would get it."""
    w._session.settle()
    state = {name: value for name, value in w.get_state().items() if name != "_viewer"}
    return json.loads(json.dumps(state, allow_nan=False))


class Listener:
    """Stands in for a browser: it knows only what it is sent, and asks when it is told to."""

    def __init__(self, w):
        self.w, self.state, self.threads = w, w.get_state(), []
        w._send = self._receive

    def _receive(self, message, buffers=None):
        self.threads.append(current_thread())
        if message["method"] == "update":
            self.state |= message["state"]

    def catch_up(self):
        while self.state["_pending"]:
            self.w._answer({"do": "news"})
        return self.state


class Gated:
    """A clusterer that waits to be let through."""

    def __init__(self):
        self.entered, self.gate = Event(), Event()

    def __deepcopy__(self, memo):
        return self

    def fit_predict(self, X):
        self.entered.set()
        assert self.gate.wait(60)
        return DBSCAN(0.3).fit_predict(X)


class Broken:
    def fit_predict(self, X):
        raise RuntimeError("out of <b>order</b>")
