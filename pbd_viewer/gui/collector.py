"""Keeps the interpreter, and above all its garbage collector, from stalling the window.

A full collection visits every object, which takes a tenth of a second with the libraries loaded and
50,000 files listed. Once one has been slow, what survived it is set aside and not visited again.
"""

import gc
import sys
import time

_SLOW_S = 0.005


def favour_the_window() -> None:
    # While the worker computes, the window waits this long for each turn.
    sys.setswitchinterval(0.001)
    # Full collections come sooner, and so each has less to visit.
    gc.set_threshold(*gc.get_threshold()[:2], 2)
    gc.callbacks.append(ShortCollections())


def set_aside() -> None:
    """For work that makes many lasting objects, so that they never pile up for one slow collection."""
    gc.collect()
    gc.freeze()


class ShortCollections:
    """A callback for `gc.callbacks`."""

    def __init__(self) -> None:
        self._began = 0.0

    def __call__(self, phase: str, info: dict[str, int]) -> None:
        if info["generation"] == 2:
            if phase == "start":
                self._began = time.perf_counter()
            elif time.perf_counter() - self._began > _SLOW_S:
                gc.freeze()
