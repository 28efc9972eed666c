import threading

import pytest

from pbd_viewer.core.errors import PbdError


def test_work_runs_off_the_windows_thread_and_answers_on_it(worker, settle):
    threads = []
    worker.channel("a").submit(
        lambda job: threading.current_thread(), lambda ran: threads.extend([ran, threading.current_thread()])
    )
    settle()
    assert threads[0] is not threading.main_thread()
    assert threads[1] is threading.main_thread()


def test_the_answer_to_an_outdated_request_is_dropped(worker, settle):
    channel, answers, started, go_on = worker.channel("a"), [], threading.Event(), threading.Event()

    def slow(job):
        started.set()
        go_on.wait()
        job.post(answers.append, "partial")
        return "old"

    channel.submit(slow, answers.append)
    started.wait()
    channel.submit(lambda job: "new", answers.append)
    go_on.set()
    settle()
    assert answers == ["new"]


def test_closing_cancels_endless_work_but_finishes_saving(worker):
    saved = []

    def endless(job):
        while True:
            job.progress(0, 0)

    channel = worker.channel("a")
    channel.submit(endless)
    channel.enqueue(lambda job: saved.append("review"))
    worker.close()
    assert saved == ["review"]


def test_a_users_error_reaches_its_receiver(worker, settle):
    def refuse(job):
        raise PbdError("a.png: cut short")

    messages = []
    worker.channel("a").submit(refuse, on_error=messages.append)
    settle()
    assert messages == ["a.png: cut short"]


@pytest.mark.qt_no_exception_capture
def test_a_fault_reaches_the_exception_hook_and_the_channel_goes_on(qtbot, worker, settle):
    channel, answers = worker.channel("a"), []
    with qtbot.captureExceptions() as faults:
        channel.enqueue(lambda job: 1 / 0)
        channel.enqueue(lambda job: "next", answers.append)
        settle()
    assert [kind for kind, _, _ in faults] == [ZeroDivisionError]
    assert answers == ["next"]


def test_work_waits_at_its_next_check_while_the_window_has_right_of_way(worker, settle, monkeypatch):
    monkeypatch.setattr("pbd_viewer.gui.worker._LONGEST_WAIT_S", 60)
    started, passed = threading.Event(), threading.Event()
    with worker.right_of_way():
        worker.channel("scan").submit(lambda job: (started.set(), job.check(), passed.set()))
        started.wait()
        assert not passed.wait(0.05)
    settle()
    assert passed.is_set()
