"""The wavelet part of Review. It wires the widgets together; the workspace lays them out."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from PySide6.QtCore import QObject, Signal

from pbd_viewer.core.errors import PbdError
from pbd_viewer.core.images.series import Slice
from pbd_viewer.core.wavelets.settings import DEFAULT_Q, Style, Transform, Viewing
from pbd_viewer.core.wavelets.subbands import ALL_ON, PRESETS, Subband
from pbd_viewer.core.wavelets.subject import Subject
from pbd_viewer.gui.actions import action
from pbd_viewer.gui.canvas import ViewLink
from pbd_viewer.gui.wavelets.controls import StyleControls, TransformControls, menu_button
from pbd_viewer.gui.wavelets.exports import Exportable, WaveletExports
from pbd_viewer.gui.wavelets.features_panel import FeaturesPanel, Source, Tab
from pbd_viewer.gui.wavelets.feed import Feed
from pbd_viewer.gui.wavelets.mosaic_panel import MosaicPanel
from pbd_viewer.gui.wavelets.results import Charted, Shown, explained, shown
from pbd_viewer.gui.wavelets.spotlight import Spotlight
from pbd_viewer.gui.widgets import holding, row
from pbd_viewer.gui.worker import Worker

_DECLINED = "Not assessed: the pushes and their score say nothing about this image."


class WaveletExplorer(QObject):
    drawn = Signal()
    """The current slice's mosaics and features are on screen, or the reason why they cannot be."""
    status = Signal(str)

    def __init__(self, worker: Worker, link: ViewLink) -> None:
        super().__init__(link)
        self.spotlight = Spotlight(self)
        self.transform_controls = TransformControls()
        reset = action(self, "Back to the paper's settings", self.reset)
        self.style_controls = StyleControls(self.transform_controls.full_size, reset)
        self.dwt_panel = MosaicPanel(link, self.spotlight, "DWT")
        self.wpt_panel = MosaicPanel(link, self.spotlight, "WPT")
        self.features_panel = FeaturesPanel(link, self.spotlight)
        self.settings_bar = holding(
            bar := row(self.transform_controls, None, self.style_controls, margin=3, spacing=2)
        )
        panels = {"the DWT": self.dwt_panel, "the WPT": self.wpt_panel, "the features": self.features_panel}
        self.exports = WaveletExports(
            worker, self.settings_bar, self._exportable, "Export the wavelets", panels
        )
        bar.addWidget(menu_button("Export", self.exports.actions))

        self._views = Feed(worker.channel("wavelets"), shown, self._view_arrived, self._view_failed)
        self._explanations = Feed(worker.channel("features"), explained, self._explained, self._not_explained)
        self._slice: Slice | None = None
        self._upcoming: Sequence[Slice] = ()
        self._burned_in_text = False
        self._model = ""
        self._declined = False
        self._switches = ALL_ON
        self._inspected = Subband(2, 1, 0)
        self._viewing = self._wanted()
        self._shown: Shown | None = None
        self._failure: str | None = ""
        self._explanation: Charted | None = None
        self._explanation_asked = False
        self._unexplained: str | None = ""
        """Why the model's features are not to be had: empty while it loads, None once they are."""

        self.transform_controls.changed.connect(self._settings_changed)
        self.features_panel.q_control.changed.connect(self._settings_changed)
        self.style_controls.changed.connect(self._refresh)
        self.features_panel.changed.connect(self._refresh)
        self.features_panel.preset_chosen.connect(self._apply_preset)
        self.spotlight.chosen.connect(self.choose)
        self.spotlight.status.connect(self.status)
        self.exports.status.connect(self.status)

    def show_slice(
        self, slice_: Slice | None, upcoming: Sequence[Slice] = (), burned_in_text: bool = False
    ) -> None:
        """Nothing of the last slice outlasts this call. `upcoming` slices are made ready for the next."""
        self._slice, self._upcoming, self._burned_in_text = slice_, upcoming, burned_in_text
        self._shown = self._explanation = self._failure = None
        if self._unexplained:
            self._unexplained = ""
        self._forget_explanation()
        self.exports.set_enabled(slice_ is not None)
        if slice_ is None:
            self._views.cancel()
            self._failure = ""
        else:
            self._views.ask(slice_, self._viewing, upcoming)
        if self._shown is None:
            self._show()

    def set_model(self, reference: str) -> None:
        if reference != self._model:
            self._model, self._unexplained = reference, ""
            self._forget_explanation()
            self._show()

    def set_declined(self, declined: bool) -> None:
        """Whether the slice is known to be outside the models' scope."""
        if declined != self._declined:
            self._declined = declined
            self._show_features()

    def choose(self, subband: Subband, switching: bool = False) -> None:
        """Enlarge a subband; or switch it off or on, which any click does beside the reconstruction."""
        if switching or self.features_panel.tab == Tab.RECONSTRUCTION:
            self._switches, tab = self._switches.toggled(subband), Tab.RECONSTRUCTION
        else:
            self._inspected, tab = subband, Tab.SUBBAND
        self.features_panel.tabs.setCurrentIndex(tab)
        self._refresh()

    def reset(self) -> None:
        self.restore_state({})
        self.features_panel.source_box.setCurrentIndex(Source.MODEL)

    def save_state(self) -> dict[str, Any]:
        return {
            "transform": asdict(self._viewing.transform),
            "style": asdict(self._viewing.style),
            "q": self._viewing.q,
        }

    def restore_state(self, state: dict[str, Any]) -> None:
        """A part that cannot be understood is left as it is."""
        with suppress(PbdError, TypeError):
            self.transform_controls.set_transform(Transform(**state.get("transform", {})))
        with suppress(PbdError, TypeError):
            self.style_controls.set_style(Style(**state.get("style", {})))
        with suppress(TypeError, ValueError):
            self.features_panel.q_control.set_q(state.get("q", DEFAULT_Q))

    def _wanted(self) -> Viewing:
        panel = self.features_panel
        reconstructed = panel.tab == Tab.RECONSTRUCTION
        return Viewing(
            self.transform_controls.transform,
            self.style_controls.chosen,
            panel.q_control.q,
            panel.source != Source.DWT,
            self._switches if reconstructed else ALL_ON,
            self._inspected if panel.tab == Tab.SUBBAND else None,
            reconstructed,
        )

    def _settings_changed(self) -> None:
        """The features follow the view's settings, and are the model's again at the paper's own."""
        panel, transform = self.features_panel, self.transform_controls.transform
        if transform.level != self._viewing.transform.level:
            self._switches = ALL_ON
        if panel.source != Source.DWT:
            usual = (transform, panel.q_control.q) == (Transform(), DEFAULT_Q)
            panel.source_box.setCurrentIndex(Source.MODEL if usual else Source.WPT)
        self._refresh()

    def _apply_preset(self, name: str) -> None:
        self._switches = PRESETS[name](self._viewing.transform.level)
        self._refresh()

    def _refresh(self) -> None:
        wanted = self._wanted()
        if wanted != self._viewing and self._slice:
            self._viewing = wanted
            # Nothing is prepared ahead here, where it would hold up the next change of setting.
            self._views.ask(self._slice, wanted)
        self._viewing = wanted
        self._show_features()

    def _view_arrived(self, result: Shown) -> None:
        self._shown, self._failure = result, None
        self.transform_controls.mark_useful_level(result.view.dwt.decomposition.useful_level)
        self._settled()

    def _view_failed(self, message: str) -> None:
        self._shown, self._failure = None, message
        self._settled()

    def _settled(self) -> None:
        self.transform_controls.list_wavelets()
        self._show()
        if self.features_panel.features or self._failure:
            self.drawn.emit()

    def _explained(self, features: Charted) -> None:
        self._take_explanation(features, None)

    def _not_explained(self, message: str) -> None:
        self._take_explanation(None, message)

    def _take_explanation(self, features: Charted | None, failure: str | None) -> None:
        awaited = self.features_panel.features is None
        self._explanation, self._unexplained = features, failure
        self._show_features()
        if awaited and self._shown:
            self.drawn.emit()

    def _forget_explanation(self) -> None:
        self._explanations.cancel()
        self._explanation, self._explanation_asked = None, False

    def _show(self) -> None:
        result = self._shown
        inspected = result.view.inspection.summary.subband if result and result.view.inspection else None
        for panel, packet in ((self.dwt_panel, False), (self.wpt_panel, True)):
            panel.outline(inspected if inspected and inspected.packet == packet else None)
            if result:
                panel.show_mosaic(result.wpt if packet else result.dwt)
            elif self._failure is None:
                panel.blank()
            else:
                panel.clear(self._failure)
        self._show_features()

    def _show_features(self) -> None:
        panel = self.features_panel
        of_model = panel.source == Source.MODEL
        # The mosaics go first: the model's features are asked for once those have an answer.
        if of_model and self._slice and (self._shown or self._failure) and not self._explanation_asked:
            self._explanation_asked = True
            self._explanations.ask(self._slice, self._model, self._upcoming)
        features, remark = self._explanation, _DECLINED * self._declined
        if not of_model or self._unexplained is not None:
            features = self._shown.features if self._shown else None
            remark = f"The model's features cannot be shown ({self._unexplained})." * bool(
                of_model and self._unexplained
            )
        panel.show_result(self._shown, features, self._failure, remark)

    def _exportable(self) -> Exportable | None:
        if self._slice is None:
            return None
        features = self.features_panel.features
        subject = Subject(self._slice, self._viewing.transform)
        return Exportable(
            (subject,), self._viewing, features.table if features else None, self._burned_in_text
        )
