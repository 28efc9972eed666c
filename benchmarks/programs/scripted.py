"""`pbd-viewer` under a scripted user. Takes a task's name, then the paths that it works on."""

import json
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

import psutil
from PySide6.QtCore import QEvent, QEventLoop, QObject, Qt
from PySide6.QtGui import QCursor, QKeyEvent
from PySide6.QtWidgets import QApplication

from pbd_viewer.gui.launch import start
from pbd_viewer.gui.wiring import COHORT, WORKLIST

_KEY_REPEAT_S = 1 / 30


class Heartbeat(QObject):
    """The longest time for which the window's event loop did not turn."""

    def __init__(self) -> None:
        super().__init__()
        self.longest, self._last = 0.0, time.perf_counter()
        self.startTimer(1, Qt.TimerType.PreciseTimer)

    def timerEvent(self, event: QEvent) -> None:
        now = time.perf_counter()
        self.longest, self._last = max(self.longest, now - self._last), now


def until(condition: Callable[[], object]) -> None:
    while not condition():
        application.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)


def pause(seconds: float) -> None:
    end = time.perf_counter() + seconds
    until(lambda: time.perf_counter() >= end)


def settle() -> float:
    """Returns when the work ended; more may follow a short timer."""
    while True:
        until(lambda: not window.worker.busy)
        ended = time.perf_counter()
        pause(0.15)
        if not window.worker.busy:
            return ended


def press(key: Qt.Key) -> None:
    event = QKeyEvent(QEvent.Type.KeyPress, key, Qt.KeyboardModifier.NoModifier)
    QApplication.sendEvent(window.review.viewer.canvas, event)


def step() -> dict[str, float]:
    """A held key, from the key's event to the end of the repaint."""
    viewer, painted = window.review.viewer, []
    viewer.canvas.painted.connect(lambda: painted.append(viewer.frame and viewer.frame.request.index))
    viewer.go_to(19)
    settle()
    image, panels = [], []
    for index in range(20, 180):
        painted.clear()
        began = time.perf_counter()
        press(Qt.Key.Key_Down)
        until(lambda: index in painted)  # noqa: B023
        image.append(time.perf_counter() - began)
        until(lambda: window.review.wavelets_drawn)
        application.processEvents()
        panels.append(time.perf_counter() - began)
        pause(_KEY_REPEAT_S - panels[-1])
    settle()
    memory = psutil.Process().memory_info().rss
    return {
        "step": statistics.median(image),
        "panels": statistics.quantiles(panels, n=20)[-1],
        "memory": memory,
    }


def hold() -> None:
    for _ in range(500):
        press(Qt.Key.Key_Right)
        pause(_KEY_REPEAT_S)


def worklist() -> None:
    window.tabs.setCurrentIndex(WORKLIST)
    wiring.worklist.content().classify(paths)


def train() -> None:
    window.tabs.setCurrentIndex(COHORT)
    wiring.cohort.content().open_cohort(paths[0])
    until(wiring.cohort.content().train_button.isEnabled)
    saved: list[str] = []
    wiring.cohort.content().model_saved.connect(saved.append)
    wiring.cohort.content().train()
    until(lambda: not window.worker.busy)
    assert saved, wiring.cohort.content().message.text()


def report() -> None:
    if scored := window.review.judge.feed.scored:
        wiring.exports.save_report(scored, Path(paths[1], "report.pdf"), overwrite=True)


def dicom() -> None:
    if scored := window.review.judge.feed.scored:
        wiring.exports.save_dicom(scored, Path(paths[1], "objects"), overwrite=True)


def reformat() -> None:
    window.review.commands.reformats.trigger()


def compare() -> None:
    wiring.pin()


def launch() -> None:
    until(lambda: window.wiring)


def open_first() -> None:
    window.opening.open(paths[:1])


_ON_AN_OPEN_SERIES = {each.__name__: each for each in (step, hold, report, dicom, reformat, compare)}
_ON_AN_EMPTY_WINDOW = {"launch": launch, "open": open_first, "worklist": worklist, "train": train}

if __name__ == "__main__":
    task, paths = sys.argv[1], sys.argv[2:]
    sys.argv[1:] = paths if task == "launch" else []
    application, window = start()
    # The pointer rests where it highlights nothing.
    QCursor.setPos(0, 0)
    heartbeat = Heartbeat()
    if task != "launch":
        assert window.wiring
        wiring = window.wiring
        settle()
    if task in _ON_AN_OPEN_SERIES:
        open_first()
        settle()
    heartbeat.longest, began = 0.0, time.perf_counter()
    figures = (_ON_AN_OPEN_SERIES | _ON_AN_EMPTY_WINDOW)[task]() or {}
    print(json.dumps({"seconds": settle() - began, "stall": heartbeat.longest, **figures}))
    window.close()
