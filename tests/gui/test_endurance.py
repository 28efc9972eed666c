"""A long, seeded run of whatever a user might do, with little waiting in between."""

import gc
import os
import random
import threading

import psutil
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtWidgets import QApplication

from benchmarks.inputs import write_cohort, write_series
from pbd_viewer.core.library import list_models, load_model
from pbd_viewer.core.records.scoring import score_slice
from pbd_viewer.core.wavelets.settings import Transform
from pbd_viewer.gui.wiring import COHORT, REVIEW, WORKLIST

ACTIONS = 10_000 if os.environ.get("CI") else 600
Key = Qt.Key
SCROLLING = [Key.Key_Down] * 4 + [Key.Key_Up] * 3 + [Key.Key_Left, Key.Key_Right, Key.Key_Home, Key.Key_End]
COMMANDS = [Key(ord(letter)) for letter in "NOIFHREWTXZPADUM1234"]
COMMANDS += [Key.Key_Escape, Key.Key_Return, Key.Key_BracketLeft, Key.Key_Plus, Key.Key_Delete]


class User:
    def __init__(self, open_window, folder):
        self.random = random.Random(8)
        self.open_window, self.folder = open_window, folder
        self.cohort = write_cohort(folder / "cohort", 8, 2, size=128)
        (folder / "broken.dcm").write_bytes(b"\0" * 128 + b"DICM" + b"\2" * 9)
        self.inputs = [
            write_series(folder / "ill", 9, lesions={4, 5, 6}, PatientName="Ill"),
            write_series(folder / "well", 6, seed=1, PatientName="Well"),
            write_series(folder / "ct", 3, seed=2, Modality="CT"),
            self.cohort,
            folder / "broken.dcm",
            folder / "absent",
        ]
        self.models = [entry.reference for entry in list_models()]
        self.app = open_window(self.inputs[0])
        self.verdicts_checked = 0
        self.weights = {
            self.scroll: 40, self.command: 20, self.drag: 8, self.open: 5, self.switch_workspace: 4,
            self.change_wavelet: 4, self.rest: 4, self.switch_model: 2, self.cancel: 2, self.export: 0.5,
            self.stack: 0.5, self.close_all: 0.5, self.run_worklist: 0.5, self.train: 0.2,
            self.close_window: 0.2,
        }  # fmt: skip

    def act(self):
        self.random.choices(list(self.weights), list(self.weights.values()))[0]()
        self.app.qtbot.wait(self.random.choice([1, 1, 2, 10]))
        for dialog in self.app.dialogs():
            dialog.reject()
        self.app.window.activateWindow()
        self.check_nothing_is_stale()

    def check_nothing_is_stale(self):
        app = self.app
        frame, feed = app.viewer.frame, app.judge.feed
        verdict = feed.slices[frame.request.index] if frame and feed.series else None
        assert app.canvas.findings == (verdict.findings if verdict else ())
        if verdict:
            assert verdict == score_slice(
                load_model(app.judge.model), frame.request.series, frame.request.index
            )
            assert app.judge.panel.slice_headline.verdict == verdict.verdict
            self.verdicts_checked += 1
        if feed.scored:
            assert feed.scored.source is app.viewer.source
        assert app.judge.panel.headline.verdict == (feed.scored.verdict.verdict if feed.scored else None)

    def show(self, workspace):
        self.app.window.tabs.setCurrentIndex(workspace)

    def scroll(self):
        self.app.qtbot.keyClick(self.app.canvas, self.random.choice(SCROLLING))

    def command(self):
        self.show(REVIEW)
        self.app.canvas.setFocus()
        self.app.qtbot.keyClick(self.app.canvas, self.random.choice(COMMANDS))

    def drag(self):
        explorer = self.app.review.explorer
        canvas = self.random.choice([self.app.canvas, explorer.dwt_panel, explorer.wpt_panel])
        button = self.random.choice(
            [Qt.MouseButton.LeftButton, Qt.MouseButton.MiddleButton, Qt.MouseButton.RightButton]
        )
        start, end = (QPoint(self.random.randrange(1, 250), self.random.randrange(1, 250)) for _ in range(2))
        self.app.drag(start, end, button, canvas, settle=False)

    def open(self):
        self.app.window.opening.open([str(self.random.choice(self.inputs))])

    def switch_workspace(self):
        self.show(self.random.randrange(4))

    def change_wavelet(self):
        transform = Transform(self.random.choice(["haar", "db4", "bior2.2"]), self.random.randint(1, 4))
        self.app.review.explorer.transform_controls.set_transform(transform)

    def rest(self):
        self.app.until(lambda: not self.app.judge.feed.running)

    def switch_model(self):
        self.app.judge.panel.model_chosen.emit(self.random.choice(self.models))

    def cancel(self):
        wiring = self.app.window.wiring
        self.random.choice(
            list(filter(None, [self.app.window.browser, wiring.worklist.built, wiring.cohort.built]))
        ).cancel()

    def export(self):
        exports, scored = self.app.window.wiring.exports, self.app.judge.feed.scored
        if scored:
            save, name = self.random.choice(
                [(exports.save_report, "a.pdf"), (exports.save_table, "a.csv"), (exports.save_dicom, "dicom")]
            )
            save(scored, self.folder / "out" / name, overwrite=True)

    def stack(self):
        self.app.window.browser.stack.toggle()

    def close_all(self):
        self.app.window.browser.close_all()

    def run_worklist(self):
        self.show(WORKLIST)
        self.app.window.wiring.worklist.content().classify(self.inputs)

    def train(self):
        self.show(COHORT)
        cohort = self.app.window.wiring.cohort.content()
        cohort.open_cohort(self.cohort)
        self.app.until(cohort.train_button.isEnabled)
        cohort.train()

    def close_window(self):
        self.app.close()
        self.app = self.open_window(self.inputs[1])

    def memory_mb(self):
        self.app.settle()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect()
        # The allocator keeps freed pages, by tens of megabytes more or less from run to run.
        psutil.heap_trim()
        return psutil.Process().memory_info().rss / 2**20


def test_a_long_random_run_ends_with_no_fault_stale_result_thread_or_growth(open_window, tmp_path):
    threads = set(threading.enumerate())
    user = User(open_window, tmp_path)
    memory = []
    for fifth in range(5):
        if fifth == 2:
            # A new window would hide whatever an old one hoards.
            del user.weights[user.close_window]
        for _ in range(ACTIONS // 5):
            user.act()
        memory.append(user.memory_mb())
    user.app.close()
    print("MB after each fifth:", [round(each) for each in memory])
    assert user.verdicts_checked > ACTIONS / 10
    assert set(threading.enumerate()) <= threads
    # Libraries load and caches fill at first; a short run is over before that ends.
    assert memory[-1] - memory[2] < (40 if ACTIONS >= 10_000 else 200)
