"""Work in chunks on threads, so that a long fit uses every core, shows progress and can stop."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from functools import cache
from threading import Lock
from time import monotonic
from typing import TypeVar

import scipy.linalg  # noqa: F401 (loads the BLAS that Numba calls, so that it can be limited)
from joblib import cpu_count
from threadpoolctl import ThreadpoolController

Task = TypeVar("Task")
Result = TypeVar("Result")
Listener = Callable[[str, float], None]

QUIET_SECONDS = 2.0
# Below this many rows, starting threads costs more than they save.
_ROWS_PER_CHUNK = 2048

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)
_cores = cache(cpu_count)
_libraries = cache(ThreadpoolController)
_blas_lock, _blas_limit, _blas_users = Lock(), ExitStack(), 0


@contextmanager
def report_to(listener: Listener) -> Iterator[None]:
    """Send this thread's progress to `listener(stage, fraction)`. It may raise to stop the work."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def report(stage: str, fraction: float = 1.0) -> None:
    """Tell the listener, if there is one, of a step that is not done in chunks."""
    if listener := _listener.get():
        listener(stage, fraction)


def track(stage: str, results: Iterable[Result], total: int) -> Iterator[Result]:
    """Pass `results` through, reporting to the listener, or else on a bar once the wait is long."""
    listener = _listener.get()
    remaining = iter(results)
    started = monotonic()
    for done, result in enumerate(remaining, 1):
        yield result
        if listener:
            listener(stage, done / total)
        elif monotonic() - started > QUIET_SECONDS:
            from tqdm import tqdm

            yield from tqdm(remaining, stage, total, leave=False, initial=done)


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Keep BLAS from starting threads of its own, which would compete with ours.

    The limit holds for the whole process, so it is lifted only when its last user leaves.
    """
    global _blas_users
    with _blas_lock:
        if not _blas_users:
            _blas_limit.enter_context(_libraries().limit(limits=1, user_api="blas"))
        _blas_users += 1
    try:
        yield
    finally:
        with _blas_lock:
            _blas_users -= 1
            if not _blas_users:
                _blas_limit.close()


@one_blas_thread()
def on_threads(stage: str, work: Callable[[Task], Result], tasks: Sequence[Task]) -> list[Result]:
    """`work` on each task. It gains from threads only where it releases the GIL."""
    if len(tasks) <= 1:
        return list(track(stage, map(work, tasks), len(tasks)))
    pool = ThreadPoolExecutor(_cores())
    try:
        return list(track(stage, pool.map(work, tasks), len(tasks)))
    finally:
        pool.shutdown(cancel_futures=True)


def spans(total: int, rows: int | None = None) -> list[tuple[int, int]]:
    """Split `total` items, which hold `rows` rows of work, into (start, stop) chunks."""
    count = min(total, 64, max(1, (total if rows is None else rows) // _ROWS_PER_CHUNK))
    return [(total * i // count, total * (i + 1) // count) for i in range(count)]
