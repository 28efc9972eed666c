import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication

from pbd_viewer.core.wavelets.wpte import WPTE_NAMES
from pbd_viewer.gui import theme
from pbd_viewer.gui.wavelets.bars import BarChart
from pbd_viewer.gui.wavelets.chart import round_ticks
from pbd_viewer.gui.wavelets.features_panel import Tab
from tests.gui.wavelets.pointing import choose, hover, on_screen


def open_tab(explorer, settle, tab):
    explorer.features_panel.tabs.setCurrentIndex(tab)
    settle()
    return explorer.features_panel.page(tab)


def test_the_bars_heights_are_in_proportion_to_the_features(explorer, settle):
    choose(explorer.features_panel.source_box, "This view's DWT")
    bars = open_tab(explorer, settle, Tab.BARS)
    assert bars.features.names == ("A2", "H2", "V2", "D2", "H1", "V1", "D1")
    drawn = (on_screen(bars) == QColor(theme.ACCENT).getRgb()[:3]).all(axis=2)
    heights = np.array([drawn[:, int(bars.slot(at).center().x())].sum() for at in range(7)])
    assert heights / heights[0] == pytest.approx(
        np.divide(bars.features.values, bars.features.values[0]), abs=0.03
    )


def test_the_bars_look_the_same_whatever_they_showed_before(explorer, settle, slices):
    bars = open_tab(explorer, settle, Tab.BARS)
    for change in (
        lambda: explorer.show_slice(slices[1]),
        lambda: explorer.spotlight.light(bars.subbands[3]),
        lambda: explorer.set_model("pca-svm-rbf"),
        lambda: bars.window().resize(900, 640),
        lambda: choose(explorer.features_panel.source_box, "This view's DWT"),
    ):
        before = on_screen(bars)
        change()
        settle()
        fresh = BarChart(explorer.spotlight)
        fresh.resize(bars.size())
        fresh.show_features(bars.features)
        assert np.array_equal(on_screen(bars), on_screen(fresh))
        assert not np.array_equal(on_screen(bars), before)


def test_pointing_at_a_spoke_tells_the_training_spreads_and_the_push(explorer, settle):
    said, spider = [], open_tab(explorer, settle, Tab.SPIDER_WEB)
    explorer.status.connect(said.append)
    hover(spider, spider.point(4, 40))
    known = spider.features.explanation
    assert explorer.spotlight.lit.name == "HA"
    assert f"healthy {known.healthy.low[4]:.3g} to {known.healthy.high[4]:.3g}" in said[-1]
    assert said[-1].endswith(f"push {100 * known.push[4]:+.1f} points")
    assert on_screen(spider).max() > 200


def test_a_bar_can_be_chosen_by_keyboard_alone(qtbot, explorer, settle):
    for key in (Qt.Key.Key_Right, Qt.Key.Key_Left, Qt.Key.Key_Space):
        qtbot.keyClick(explorer.features_panel.page(Tab.BARS), key)
    settle()
    assert explorer.features_panel.page(Tab.SUBBAND).heading.text().startswith("DD:")


def test_the_table_copies_all_rows_or_the_selected_ones_with_every_digit(qtbot, explorer, settle):
    table = open_tab(explorer, settle, Tab.TABLE)

    def copied():
        qtbot.keyClick(table, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
        return [line.split("\t") for line in QGuiApplication.clipboard().text().splitlines()]

    header, *rows = copied()
    assert header[0] == "Feature"
    assert [(row[0], float(row[1])) for row in rows] == [
        *zip(WPTE_NAMES, explorer.features_panel.features.values, strict=True)
    ]
    table.selectRow(5)
    assert copied() == [header, rows[5]]


def test_the_table_shows_no_numbers_between_two_slices(explorer, settle, slices):
    model = open_tab(explorer, settle, Tab.TABLE).model()
    first = model.index(0, 1).data()
    explorer.show_slice(slices[1])
    assert model.index(0, 1).data() == ""
    settle()
    assert model.index(0, 1).data() not in ("", first)


@pytest.mark.parametrize(
    ("span", "ticks"), [((0, 10.2), [0, 2.5, 5, 7.5, 10, 12.5]), ((-30, 45), [-40, -20, 0, 20, 40, 60])]
)
def test_an_axis_has_round_ticks_that_hold_its_range(span, ticks):
    assert round_ticks(*span) == ticks
