"""The one way from the window to the core: work runs on a thread, its answer comes back unless outdated."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from pbd_viewer.core.errors import PbdError
from pbd_viewer.core.progress import Cancelled

_PROGRESS_INTERVAL_S = 0.05
_IDLE_S = 5.0
_LONGEST_WAIT_S = 0.03


@dataclass(eq=False)
class Job:
    """What running work holds: its way to report back, and to learn that it is no longer wanted."""

    channel: Channel
    generation: int | None
    """None for work that must finish even if the window closes."""
    work: Callable[[Job], Any]
    on_done: Callable[[Any], object] | None
    on_error: Callable[[str], object] | None
    on_progress: Callable[[int, int], object] | None
    _reported: float = 0.0

    @property
    def outdated(self) -> bool:
        return self.generation is not None and self.generation != self.channel.generation

    def check(self) -> None:
        self.channel.worker.give_way()
        if self.outdated:
            raise Cancelled

    def progress(self, done: int, total: int) -> None:
        """The core's `Progress`."""
        self.check()
        now = time.monotonic()
        if self.on_progress and (done == total or now - self._reported > _PROGRESS_INTERVAL_S):
            self._reported = now
            self.post(self.on_progress, done, total)

    def post(self, receiver: Callable[..., object], *values: object) -> None:
        """Call `receiver` on the window's thread, unless this job is outdated by then."""
        self.channel.worker.posted.emit((self, receiver, values))

    def hand_over(self, receiver: Callable[..., object], *values: object) -> None:
        """Post, and wait until the window has taken it, so that a fast producer cannot flood the window."""
        taken = threading.Event()
        self.post(receiver, *values)
        self.post(taken.set)
        while not taken.wait(0.02):
            self.check()


class Channel:
    """One line of work, done in order on a thread that exists only while it is needed."""

    def __init__(self, worker: Worker, name: str) -> None:
        self.worker = worker
        self.name = name
        self.generation = 0
        self.thread: threading.Thread | None = None
        self._queue: deque[Job] = deque()
        self._unanswered: set[Job] = set()
        self._changed = threading.Condition()

    @property
    def busy(self) -> bool:
        """Whether an answer is still to come."""
        return any(not job.outdated for job in self._unanswered)

    def submit[T](
        self,
        work: Callable[[Job], T],
        on_done: Callable[[T], object] | None = None,
        *,
        on_error: Callable[[str], object] | None = None,
        on_progress: Callable[[int, int], object] | None = None,
        after_painting: bool = False,
    ) -> None:
        """Run `work` in place of whatever was submitted before, whose answers are dropped.

        Work that nobody waits for goes `after_painting`, or it would take the interpreter from the repaint.
        """
        self.cancel()
        job = Job(self, self.generation, work, on_done, on_error, on_progress)
        if after_painting:
            self._unanswered.add(job)
            QTimer.singleShot(1, self.worker, lambda: self._start(job))
        else:
            self._start(job)

    def enqueue[T](
        self,
        work: Callable[[Job], T],
        on_done: Callable[[T], object] | None = None,
        *,
        on_error: Callable[[str], object] | None = None,
    ) -> None:
        """Run short `work` that must not be lost, such as saving. Nothing cancels it, not even closing."""
        self._start(Job(self, None, work, on_done, on_error, None))

    def cancel(self) -> None:
        with self._changed:
            self.generation += 1
            self._queue = deque(job for job in self._queue if not job.outdated)
            self._changed.notify()
        self._unanswered = {job for job in self._unanswered if not job.outdated}

    def _start(self, job: Job) -> None:
        if self.worker.closed or job.outdated:
            return
        self._unanswered.add(job)
        with self._changed:
            self._queue.append(job)
            self._changed.notify()
            if self.thread is None:
                self.thread = threading.Thread(target=self._serve, name=f"pbd-{self.name}")
                self.thread.start()

    def _serve(self) -> None:
        while job := self._next():
            self._run(job)

    def _next(self) -> Job | None:
        with self._changed:
            self._changed.wait_for(lambda: self._queue or self.worker.closed, _IDLE_S)
            if self._queue:
                return self._queue.popleft()
            self.thread = None
            return None

    def _run(self, job: Job) -> None:
        try:
            job.post(self._answer, job, job.on_done, job.work(job))
        except Cancelled:
            job.post(self._answer, job, None, None)
        except PbdError as error:
            job.post(self._answer, job, job.on_error or self.worker.failed.emit, str(error))
        except Exception as error:
            job.post(self._answer, job, job.on_error, "Stopped by an unexpected error.")
            self.worker.posted.emit((None, _raise, (error,)))

    def _answer(self, job: Job, receiver: Callable[[Any], object] | None, value: object) -> None:
        self._unanswered.discard(job)
        if receiver:
            receiver(value)


def _raise(error: Exception) -> None:
    """Hand a fault of ours to the window thread's exception hook."""
    raise error


class Worker(QObject):
    """Owns every thread of the window."""

    failed = Signal(str)
    """The message of a `PbdError` for which the work named no receiver."""
    posted = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.closed = False
        self._channels: list[Channel] = []
        self._way_clear = threading.Event()
        self._way_clear.set()
        self.posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return any(channel.busy for channel in self._channels)

    def channel(self, name: str) -> Channel:
        self._channels.append(Channel(self, name))
        return self._channels[-1]

    @contextmanager
    def right_of_way(self) -> Iterator[None]:
        """Work waits at its next check while the window does something brief.

        A repaint needs the interpreter dozens of times, and a thread that reads small files lets go of it
        too briefly for anyone else to take it.
        """
        self._way_clear.clear()
        try:
            yield
        finally:
            self._way_clear.set()

    def give_way(self) -> None:
        self._way_clear.wait(_LONGEST_WAIT_S)

    def close(self) -> None:
        """Cancel what may be cancelled and wait for every thread."""
        self.closed = True
        threads = [thread for channel in self._channels if (thread := channel.thread)]
        for channel in self._channels:
            channel.cancel()
        for thread in threads:
            thread.join()

    def _deliver(self, message: tuple[Job | None, Callable[..., object], tuple[object, ...]]) -> None:
        job, receiver, values = message
        if not self.closed and not (job and job.outdated):
            receiver(*values)
