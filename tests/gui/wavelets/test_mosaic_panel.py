import matplotlib
import numpy as np
import pytest
import pywt
from PIL import Image
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor

from pbd_viewer.core.images.read import read_image
from pbd_viewer.core.images.scan import open_paths
from pbd_viewer.core.wavelets.settings import Style, Transform
from pbd_viewer.gui import theme
from pbd_viewer.gui.wavelets.features_panel import Tab
from tests.gui.wavelets.pointing import cell, click, hover, on_screen, within

CTRL = Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def show_spot(explorer, settle, tmp_path):
    """Shows a black image but for a speckle about x = 0.7, y = 0.3."""
    pixels = np.zeros((256, 256), np.uint8)
    pixels[73:81, 175:183] = np.random.default_rng(0).integers(0, 255, (8, 8))
    Image.fromarray(pixels).save(tmp_path / "spot.png")
    explorer.show_slice(open_paths([tmp_path / "spot.png"]).series[0].slices[0])
    settle()


def test_subbands_are_drawn_in_matplotlibs_pink(explorer):
    explorer.wpt_panel.link.look_at(QPointF(0.5, 0.5), 4)
    drawn = on_screen(explorer.wpt_panel, cell(explorer.wpt_panel, "HV")).reshape(-1, 3)
    pink = matplotlib.colormaps["pink"](np.arange(256), bytes=True)[:, :3]
    assert {*map(tuple, drawn.tolist())} <= {*map(tuple, pink.tolist())}
    assert len(np.unique(drawn, axis=0)) > 20


def test_pointing_names_the_subband_and_its_coefficient_and_marks_the_place_everywhere(explorer, slices):
    said, panel = [], explorer.wpt_panel
    explorer.status.connect(said.append)
    unmarked = on_screen(explorer.dwt_panel, cell(explorer.dwt_panel, "D1"))
    hover(panel, within(cell(panel, "HV"), 40.5 / 64, 30.5 / 64))
    expected = pywt.WaveletPacket2D(read_image(slices[0]).values.astype(float), "haar")["hv"].data[30, 40]
    assert said[-1].startswith("WPT HV, vertical detail of the horizontal detail · row 30, column 40: ")
    assert float(said[-1].rpartition(" ")[2]) == pytest.approx(expected)
    assert panel.link.pointer.toTuple() == pytest.approx((40.5 / 64, 30.5 / 64))
    assert not np.array_equal(unmarked, on_screen(explorer.dwt_panel, cell(explorer.dwt_panel, "D1")))


@pytest.mark.parametrize("wavelet", ["haar", "db10"])
def test_zooming_on_a_place_brings_it_to_the_middle_of_every_subband(explorer, show_spot, settle, wavelet):
    explorer.transform_controls.set_transform(Transform(wavelet))
    settle()
    explorer.wpt_panel.link.look_at(QPointF(0.7, 0.3), 6)
    for panel, name in [(explorer.wpt_panel, each) for each in ("AA", "HV", "DD")] + [
        (explorer.dwt_panel, "V1")
    ]:
        box = cell(panel, name)
        light = (on_screen(panel, box)[..., 1] / 255) ** 4
        down, across = (np.average(index, weights=light) for index in np.indices(light.shape))
        assert ((across + 3) / box.width(), (down + 16) / box.height()) == pytest.approx((0.5, 0.5), abs=0.17)


def test_a_subband_lights_its_bar_and_a_bar_its_subband(explorer):
    bars = explorer.features_panel.page(Tab.BARS)
    hover(explorer.wpt_panel, cell(explorer.wpt_panel, "VH").center())
    assert [bars.features.names[at] for at in bars.lit()] == ["VH"]
    hover(explorer.dwt_panel, cell(explorer.dwt_panel, "H1").center())
    assert [bars.features.names[at] for at in bars.lit()] == ["HA", "HH", "HV", "HD"]
    hover(bars, bars.slot(14).center())
    explorer.wpt_panel.link.point_at(None)
    edge = within(cell(explorer.wpt_panel, "DV"), 0.5, 1).toPoint()
    across_edge = on_screen(explorer.wpt_panel)[edge.y() - 2 : edge.y() + 2, edge.x()].tolist()
    assert list(QColor(theme.MEASURE).getRgb()[:3]) in across_edge


def test_a_click_enlarges_a_subband_with_its_histogram_and_numbers(explorer, settle, slices):
    click(explorer.wpt_panel, "AV")
    settle()
    pixels = read_image(slices[0]).values.astype(float)
    band = pywt.WaveletPacket2D(pixels, "haar")["av"].data
    page = explorer.features_panel.page(Tab.SUBBAND)
    assert page.isVisible()
    assert cell(page.panel, "AV").width() > 3 * cell(explorer.wpt_panel, "AV").width()
    assert page.numbers["Energy share"].text() == f"{100 * np.sum(band**2) / np.sum(pixels**2):.3g} %"
    assert page.histogram.summary.counts.sum() == 64 * 64
    assert on_screen(page.histogram)[..., 0].max() > 200


def test_an_enlarged_subband_gives_way_to_its_parent_when_the_level_drops(explorer, settle):
    click(explorer.wpt_panel, "DV")
    explorer.transform_controls.set_transform(Transform(level=1))
    settle()
    assert explorer.features_panel.page(Tab.SUBBAND).heading.text() == "D: diagonal detail at level 1"


def test_subbands_can_be_chosen_by_keyboard_alone(qtbot, explorer, settle):
    for _ in range(3):
        qtbot.keyClick(explorer.dwt_panel, Qt.Key.Key_Right, CTRL)
    qtbot.keyClick(explorer.dwt_panel, Qt.Key.Key_Space)
    settle()
    assert explorer.features_panel.page(Tab.SUBBAND).heading.text().startswith("V2:")


def test_switching_a_subband_off_shows_the_error_and_on_again_is_exact(qtbot, explorer, settle, slices):
    click(explorer.dwt_panel, "H1", CTRL)
    settle()
    page = explorer.features_panel.page(Tab.RECONSTRUCTION)
    lost = pywt.dwt2(read_image(slices[0]).values.astype(float), "haar")[1][0]
    assert page.error.text().startswith(f"RMS error {np.sqrt(np.sum(lost**2)) / 256:.3g}\n")
    assert page.difference.picture is not None
    assert np.median(on_screen(explorer.wpt_panel, cell(explorer.wpt_panel, "HV"))) < 15
    click(explorer.dwt_panel, "H1")
    settle()
    assert page.error.text().startswith("Exact")
    qtbot.mouseClick(page.buttons["All off"], Qt.MouseButton.LeftButton)
    settle()
    page.picture.link.point_at(None)
    assert on_screen(page.picture)[30:].max() == 0


@pytest.mark.parametrize("tab", Tab)
def test_every_tab_draws_at_the_deepest_level_in_a_tree_with_the_best_basis(explorer, settle, tab):
    explorer.transform_controls.set_transform(Transform("db2", 8, "periodization"))
    explorer.style_controls.set_style(Style("tree", "frequency", best_basis=True))
    explorer.features_panel.tabs.setCurrentIndex(tab)
    settle()
    explorer.wpt_panel.link.look_at(QPointF(0, 1), 0.5)
    hover(explorer.wpt_panel, cell(explorer.wpt_panel, "DVH").center())
    assert explorer.spotlight.lit.name == "DVH"
    assert "best basis" in explorer.wpt_panel.title
    for widget in (explorer.dwt_panel, explorer.wpt_panel, explorer.features_panel.page(tab)):
        assert on_screen(widget).max() > 200


def test_a_panel_looks_the_same_whatever_it_showed_before(explorer, settle):
    set_transform, set_style = explorer.transform_controls.set_transform, explorer.style_controls.set_style
    for change in (
        lambda: set_style(Style(order="frequency")),
        lambda: click(explorer.wpt_panel, "HV", CTRL),
        lambda: set_style(Style(layout="tree")),
        lambda: set_style(Style(layout="tree", best_basis=True)),
        lambda: set_transform(Transform(level=3)),
        lambda: set_transform(Transform("db20", level=3)),
    ):
        panel = explorer.wpt_panel
        before = on_screen(panel)
        change()
        settle()
        after, pictured = on_screen(panel), panel.pictured
        panel.clear()
        panel.show_mosaic(pictured)
        assert np.array_equal(on_screen(panel), after)
        assert not np.array_equal(after, before)
