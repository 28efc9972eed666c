import csv
import json
import threading

import numpy as np
import pytest
from PySide6.QtCore import Qt

from pbd_viewer.core.records import scoring
from pbd_viewer.core.records.reviewing import Reader
from pbd_viewer.core.records.reviews import Opinion
from pbd_viewer.gui.worklist.table import Column, RowTable
from pbd_viewer.gui.worklist.workspace import WorklistWorkspace
from tests.core.images.builders import write_dicom
from tests.core.records import spots
from tests.core.records.spots import ASSESSED, scored_at, spot_detector, write_exam, write_picture  # noqa: F401


@pytest.fixture
def pile(tmp_path):
    folder = tmp_path / "pile"
    write_picture(folder / "a-quiet.png")
    write_picture(folder / "b-faint.png", 1, spot=250)
    write_exam(folder / "exam", {3, 4}, SeriesDescription="<b>T2")
    write_dicom(folder / "blank", np.zeros((8, 8), np.uint8), SeriesDescription="Blank")
    (folder / "broken.png").write_bytes(b"\x89PNG\r\n\x1a\n")
    return folder


@pytest.fixture
def worklist(qtbot, worker):
    made = WorklistWorkspace(worker)
    qtbot.addWidget(made)
    made.resize(1366, 700)
    made.show()
    return made


@pytest.fixture
def done(worklist, pile, settle):
    worklist.classify([pile])
    settle()
    return worklist


def cells(table, title):
    model = table.model()
    titles = [model.headerData(n, Qt.Orientation.Horizontal) for n in range(model.columnCount())]
    return [model.index(row, titles.index(title)).data() for row in range(model.rowCount())]


def test_the_most_suspicious_come_first_and_the_rest_is_set_apart(done):
    assert set(cells(done.ranked, "Series")[:2]) == {"<b>T2", "b-faint.png"}
    assert cells(done.ranked, "Verdict") == ["▲  Pathological", "▲  Pathological", "○  No finding"]
    assert sorted(cells(done.set_apart, "Verdict")) == ["–  Not assessed", "–  Unreadable"]
    assert (
        done.summary.text()
        == "Lesion map · 4 series: 2 pathological, 1 no finding, 1 not assessed. 0 reviewed."
    )


def test_a_click_opens_the_worst_slice(done, qtbot):
    row = cells(done.ranked, "Series").index("<b>T2")
    place = done.ranked.visualRect(done.ranked.model().index(row, 1)).center()
    with qtbot.waitSignal(done.open_requested) as opened:
        qtbot.mouseClick(done.ranked.viewport(), Qt.MouseButton.LeftButton, pos=place)
    assert (opened.args[0].description, opened.args[1]) == ("<b>T2", 3)


def test_a_click_on_a_header_sorts_a_second_reverses_and_the_selection_keeps_its_row(done, qtbot, settle):
    header = done.ranked.horizontalHeader()
    place = header.rect().center()
    place.setX(header.sectionPosition(5) + 20)
    done.ranked.selectRow(2)
    orders = []
    for _ in range(2):
        qtbot.mouseClick(header.viewport(), Qt.MouseButton.LeftButton, pos=place)
        settle()
        orders.append(cells(done.ranked, "Series"))
    assert orders[0] == orders[1][::-1] == ["<b>T2", "a-quiet.png", "b-faint.png"]
    assert [entry.description for entry in done.ranked.selected] == ["a-quiet.png"]


def test_reviews_show_filter_and_are_passed_over_by_next(done, pile, settle, qtbot):
    for name in ("exam", "b-faint.png"):
        Reader().give(scored_at(pile / name), Opinion.DISAGREE)
    done.refresh_reviews()
    settle()
    assert cells(done.ranked, "Your view") == ["Disagree", "Disagree", ""]
    opened = []
    done.open_requested.connect(lambda series, index: opened.append(series.description))
    for _ in range(3):
        done.actions()[0].trigger()
    assert opened == ["a-quiet.png", "Blank"]
    done.filters.opinion.setCurrentText("Disagree")
    qtbot.keyClicks(done.filters.search, "quillfeather")
    settle()
    assert cells(done.ranked, "Series") == ["<b>T2"]


def test_hiding_identity_hides_names_and_paths(done):
    assert "Quillfeather Zebedee" in cells(done.ranked, "Patient")
    done.set_identity_shown(False)
    assert set(cells(done.ranked, "Patient") + cells(done.ranked, "Location")) == {""}
    assert set(cells(done.ranked, "Series")) == {"<b>T2", "Picture"}


def test_another_model_replaces_every_row_at_once(done, settle):
    done.set_model("wpte-fsvm")
    assert cells(done.ranked, "Verdict") == []
    settle()
    assert (len(cells(done.ranked, "Verdict")), len(ASSESSED)) == (3, 18)


def test_the_table_holds_the_rows_on_screen_in_their_order(done, tmp_path, settle):
    done.export_table(tmp_path / "list.csv")
    settle()
    with (tmp_path / "list.csv").open(encoding="utf-8-sig") as stream:
        exported = [row["description"] for row in csv.DictReader(stream)]
    assert exported == [*cells(done.ranked, "Series"), "Blank"]


def test_a_run_pauses_is_cancelled_and_goes_on_where_it_stopped(
    worklist, tmp_path, qtbot, settle, monkeypatch
):
    gate = threading.Semaphore(3)

    def gated(*arguments):
        gate.acquire(timeout=30)
        return spots.outline_spots(*arguments)

    monkeypatch.setattr(scoring, "assess_image", gated)
    for number in range(40):
        write_picture(tmp_path / f"{number}.png", number)
    worklist.classify([tmp_path])
    qtbot.waitUntil(lambda: len(ASSESSED) == 3, timeout=30_000)
    qtbot.mouseClick(worklist.pause_button, Qt.MouseButton.LeftButton)
    gate.release(100)
    qtbot.wait(400)
    assert (worklist.progress.caption.text(), worklist.pause_button.text()) == ("Paused", "Resume")
    assert len(ASSESSED) < 20
    qtbot.mouseClick(worklist.progress.cancel_button, Qt.MouseButton.LeftButton)
    assert "incomplete" in worklist.status.text()
    qtbot.mouseClick(worklist.again_button, Qt.MouseButton.LeftButton)
    settle()
    assert (len(worklist.ranked.rows), len(ASSESSED), worklist.status.text()) == (40, 40, "")


def test_a_long_list_shows_the_right_rows_wherever_it_is_scrolled_and_spells_out_few(qtbot):
    asked = []
    table = RowTable("Numbers", [Column("Number", 0, lambda number: asked.append(number) or str(number))])
    qtbot.addWidget(table)
    table.show()
    table.show_rows(range(50_000))
    qtbot.waitUntil(lambda: table.verticalScrollBar().maximum() > 0)
    qtbot.keyClick(table, Qt.Key.Key_End, Qt.KeyboardModifier.ControlModifier)
    assert table.model().index(49_999, 0).data() == "49999"
    table.show_rows(range(7, 3007))
    qtbot.wait(10)
    on_screen = range(table.rowAt(0), 3000)
    assert [table.model().index(row, 0).data() for row in on_screen] == [str(row + 7) for row in on_screen]
    assert len(asked) < 200


def test_the_damaged_files_of_one_series_share_a_row_that_names_it(worklist, settle, tmp_path):
    spots.cut_short(*write_exam(tmp_path / "exam").iterdir())
    worklist.classify([tmp_path / "exam"])
    settle()
    assert cells(worklist.set_apart, "Patient") == ["Quillfeather Zebedee"]
    assert cells(worklist.set_apart, "Series") == ["AX T2"]
    assert cells(worklist.set_apart, "Reason")[0].startswith("6 files cannot be read")
    worklist.export_table(tmp_path / "table.json")
    settle()
    assert len(json.loads((tmp_path / "table.json").read_text())["skipped"]) == 6
