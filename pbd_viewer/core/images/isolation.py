"""A child process for native codecs, which damaged input can crash, hang or set chattering.

It is a plain subprocess. `multiprocessing` would run a user's script a second time, and cannot start
a child from inside a worker of its own.
"""

import os
import sys
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from subprocess import Popen


_FLAG = "--decode-frames"
_LEAST_SECONDS = 10.0
_SECONDS_A_SAMPLE = 2e-6
# libjpeg fills in what it cannot decode, and only says so on standard error.
_COMPLAINTS = (b"premature end", b"bad huffman code", b"bad arithmetic code", b"instead of rst")

_lock = threading.Lock()
_child: Popen[bytes] | None = None


def serve_if_asked() -> None:
    """The first call of every entry point: in a frozen build, the child is the program itself."""
    if sys.argv[1:] == [_FLAG]:
        _serve()


def run_isolated[T](function: Callable[..., T], *arguments: Any, samples: int) -> T:
    """Call a module's function in the child, with the time and memory that a frame of `samples` may take."""
    import pickle

    from pbd_viewer.core.images.refusal import DAMAGED_FRAME, Refused

    seconds = _LEAST_SECONDS + samples * _SECONDS_A_SAMPLE
    request = pickle.dumps((seconds, 2**30 + 32 * samples, function, arguments))
    with _lock:
        child = _running_child()
        assert child.stdin and child.stdout
        try:
            child.stdin.write(request)
            child.stdin.flush()
            result, reason = pickle.load(child.stdout)
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            _stop()
            raise Refused(f"{DAMAGED_FRAME}: its decoder crashed or hung") from error
        except BaseException:  # After an interruption, the next caller would get this answer.
            _stop()
            raise
    if reason:
        raise Refused(reason)
    return result


def _running_child() -> Popen[bytes]:
    global _child
    import atexit
    import subprocess

    if _child is None or _child.poll() is not None:
        _stop()
        module = [] if getattr(sys, "frozen", False) else ["-P", "-m", __name__]
        _child = subprocess.Popen(
            [sys.executable, *module, _FLAG],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path)), "OPENBLAS_NUM_THREADS": "1"},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        atexit.unregister(_stop)
        atexit.register(_stop)
    return _child


def _stop() -> None:
    global _child
    from contextlib import suppress

    child, _child = _child, None
    if child:
        with suppress(OSError), child:
            child.kill()


def _forget_parents_child() -> None:
    global _child, _lock
    _child, _lock = None, threading.Lock()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_forget_parents_child)


def _limit_memory(most_bytes: int) -> None:
    """A damaged frame can claim any size. Only Linux enforces such a limit."""
    if sys.platform == "linux":
        import resource

        hard = resource.getrlimit(resource.RLIMIT_DATA)[1]
        resource.setrlimit(resource.RLIMIT_DATA, (most_bytes if hard < 0 else min(most_bytes, hard), hard))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # A core dump would hold the patient's data.


def _serve() -> None:
    import faulthandler
    import pickle
    import tempfile

    from pbd_viewer.core.images.refusal import DAMAGED_FRAME, cause

    with (
        open(0, "rb") as requests,
        open(os.dup(1), "wb") as answers,
        tempfile.TemporaryFile(buffering=0) as chatter,
    ):
        os.dup2(chatter.fileno(), 1)
        os.dup2(chatter.fileno(), 2)
        while requests.peek(1):
            seconds, most_bytes, function, arguments = pickle.load(requests)
            chatter.seek(0)
            chatter.truncate()
            # This watchdog needs no interpreter lock, and ends a hung child even if the parent is gone.
            faulthandler.dump_traceback_later(seconds, exit=True, file=chatter)
            try:
                _limit_memory(most_bytes)
                answer = function(*arguments), ""
            except Exception as error:
                answer = None, cause(error)
            faulthandler.cancel_dump_traceback_later()
            chatter.seek(0)
            said = chatter.read(65536).lower()
            if any(complaint in said for complaint in _COMPLAINTS):
                answer = None, DAMAGED_FRAME
            pickle.dump(answer, answers, pickle.HIGHEST_PROTOCOL)
            answers.flush()
    sys.exit(0)


if __name__ == "__main__":
    serve_if_asked()
