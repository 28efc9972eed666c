"""Runs long work in another process, where it never holds the window's GIL and can always be stopped."""

import _thread
import multiprocessing
import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

from pbd_viewer.core.errors import PbdError
from pbd_viewer.core.faults import log_fault
from pbd_viewer.core.progress import Progress

Phases = Callable[[str], Progress]
"""Announces a phase of the work by its caption, and gives its `Progress`."""

_POLL_S = 0.03
_GRACE_S = 0.7
_KILLED = -9


def run_apart[T](work: Callable[[Phases], T], progress: Progress, announce: Callable[[str], object]) -> T:
    """`work` and its result are pickled. `progress` is called often, and stops the work by raising."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    child = context.Process(target=_serve, args=(work, theirs), name="pbd-apart")
    child.start()
    theirs.close()
    steps = (0, 0)
    try:
        while True:
            progress(*steps)
            if not ours.poll(_POLL_S):
                continue
            match ours.recv():
                case "steps", steps:
                    pass
                case "phase", caption:
                    steps = (0, 0)
                    announce(caption)
                case "result", result:
                    return result
                case "error", error:
                    raise error
    except (EOFError, ConnectionError) as error:
        child.join(_GRACE_S)
        if child.exitcode == _KILLED:
            raise PbdError("The system stopped the work, most likely for lack of memory.") from error
        raise
    finally:
        ours.close()
        child.join(3 * _GRACE_S)
        child.kill()
        child.join()


def _serve(work: Callable[[Phases], Any], parent: Connection) -> None:
    def phase(caption: str) -> Progress:
        parent.send(("phase", caption))
        return lambda done, total: parent.send(("steps", (done, total)))

    if hasattr(os, "nice"):
        os.nice(5)
    answered = threading.Event()
    with suppress(KeyboardInterrupt, ConnectionError):
        threading.Thread(target=_stop_when_abandoned, args=(parent, answered), daemon=True).start()
        try:
            answer: tuple[str, Any] = "result", work(phase)
        except PbdError as error:
            answer = "error", error
        except MemoryError:
            answer = "error", PbdError("There is not enough memory for this work.")
        except Exception as error:
            answer = "error", PbdError(log_fault(error))
        finally:
            answered.set()
            _dismiss_workers()
        parent.send(answer)


def _dismiss_workers() -> None:
    """joblib keeps its workers for the next call, and this process would wait for them."""
    if multiprocessing.active_children():
        from joblib.externals.loky import get_reusable_executor

        get_reusable_executor(reuse=True).shutdown(kill_workers=True)


def _stop_when_abandoned(parent: Connection, answered: threading.Event) -> None:
    """The pipe closes on Cancel, and also if the window's process dies."""
    with suppress(EOFError, OSError):
        parent.recv()
    if not answered.is_set():
        # joblib answers an interrupt by stopping its workers and removing their files.
        _thread.interrupt_main()
    time.sleep(_GRACE_S)
    for worker in multiprocessing.active_children():
        worker.terminate()
    os._exit(0)
