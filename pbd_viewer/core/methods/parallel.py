"""The one place where work is handed to joblib."""

import sys
import time
from collections.abc import Callable, Sequence

from joblib import Parallel, cpu_count, delayed
from joblib.parallel import LokyBackend, get_active_backend
from threadpoolctl import threadpool_limits

from pbd_viewer.core.progress import Progress, silent

# Worker processes take about this long to import scikit-learn, so shorter work is quicker without them.
_WORTH_WORKERS_S = 4.0


def run_tasks[T](tasks: Sequence[Callable[[], T]], progress: Progress = silent) -> list[T]:
    """The tasks' results, in order, on every core or on what `joblib.parallel_config` has chosen."""
    backend, jobs = get_active_backend()
    chosen_by_caller = jobs is not None or not isinstance(backend, LokyBackend)
    results: list[T] = []
    progress(0, len(tasks))
    with threadpool_limits(1, "blas"):
        start = time.monotonic()
        while len(results) < len(tasks) and not chosen_by_caller:
            left = len(tasks) - len(results)
            if left > 1 and results and (time.monotonic() - start) / len(results) * left > _WORTH_WORKERS_S:
                break
            results.append(tasks[len(results)]())
            progress(len(results), len(tasks))
        if len(results) == len(tasks):
            return results
        # A frozen program has no interpreter for loky to start. libsvm and numpy release the GIL.
        prefer = "threads" if getattr(sys, "frozen", False) else None
        jobs = jobs or (-1 if chosen_by_caller else min(cpu_count(), len(tasks) - len(results)))
        pool = Parallel(n_jobs=jobs, prefer=prefer, return_as="generator")
        for result in pool(delayed(task)() for task in tasks[len(results) :]):
            results.append(result)
            progress(len(results), len(tasks))
    return results


def run_here[T](tasks: Sequence[Callable[[], T]]) -> list[T]:
    """For work within a task, whose siblings already fill the cores."""
    return [task() for task in tasks]
