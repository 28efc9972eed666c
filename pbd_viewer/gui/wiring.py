"""Connects the workspaces to each other, the browser and the menus."""

import importlib
from functools import partial
from typing import TYPE_CHECKING, Protocol

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

from pbd_viewer.core.images.series import Listing, Series
from pbd_viewer.gui.actions import tool_button
from pbd_viewer.gui.exports.exports import Exports
from pbd_viewer.gui.menus import Menus
from pbd_viewer.gui.review.welcome import Welcome
from pbd_viewer.gui.status import Status
from pbd_viewer.gui.widgets import Deferred

if TYPE_CHECKING:
    from pbd_viewer.gui.cohort.workspace import CohortWorkspace
    from pbd_viewer.gui.compare.workspace import CompareWorkspace
    from pbd_viewer.gui.shell import Shell
    from pbd_viewer.gui.worklist.workspace import WorklistWorkspace

REVIEW, COMPARE, WORKLIST, COHORT = range(4)


class _ShowsIdentity(Protocol):
    def set_identity_shown(self, shown: bool) -> None: ...


def _content_of(page: QWidget) -> QWidget:
    return page.content() if isinstance(page, Deferred) else page


class Wiring(QObject):
    def __init__(self, window: Shell) -> None:
        """The window's Review must be finished."""
        super().__init__(window)
        self._window = window
        review, browser, opening = window.review, window.browser, window.opening
        self._viewer, self._judge = review.viewer, review.judge
        self._judge.choose_model(window.settings.get("model", ""))
        review.explorer.restore_state(window.settings.get("wavelets", {}))
        self._unloaded = ["cohort", "worklist", "compare"]
        self.exports = Exports(window.worker, window, browser.study_verdicts)
        self.compare = Deferred(self._build_compare)
        self.worklist = Deferred(self._build_worklist)
        self.cohort = Deferred(self._build_cohort)
        self.welcome = Deferred(lambda: Welcome([opening.files, opening.folder], opening.samples))
        for page in (self.compare, self.worklist, self.cohort, self.welcome):
            window.pages.addWidget(page)
        self._tools = review.commands.build_bar()
        window.tool_row.addWidget(self._tools)
        window.tool_row.addWidget(tool_button(self._viewer.tools.hide_identity))
        self.status = Status(window.statusBar())
        self.menus = Menus(window, self.exports.actions(), self.pin, self.close_all)

        self.menus.listing_shortcuts.connect(self.worklist.content)
        self._viewer.canvas.status.connect(partial(self.status.show, "pixel"))
        review.explorer.status.connect(partial(self.status.show, "subband"))
        review.status.connect(self.status.announce)
        self.exports.status.connect(self.status.announce)
        self._follow_identity(review.reviews)
        self._follow_identity(opening)
        review.commands.turned.connect(browser.replace)
        self._viewer.shown.connect(self._update_compare)
        self._judge.updated.connect(self._offer_exports)
        self._judge.panel.model_chosen.connect(partial(window.settings.set, "model"))
        self._judge.model_changed.connect(self._use_model)
        self._judge.model_changed.connect(self._preload_if_idle)
        self._judge.started.connect(browser.previews.hold_badges)
        self._judge.started.connect(self._summarise_study)
        self._judge.feed.finished.connect(self._share_verdict)
        browser.previews.badges_changed.connect(self._summarise_study)
        browser.finished.connect(self._share_verdict)
        browser.finished.connect(self._show_page)
        browser.chosen.connect(self._show_page)
        # After a click, the arrow keys move through the slices and not through the list.
        browser.tree.clicked.connect(self._focus_page)
        opening.requested.connect(self._show_opened)
        window.tabs.currentChanged.connect(self._show_page)
        self._show_page()

    @property
    def _empty(self) -> bool:
        return self._viewer.chosen is None and not self._window.browser.scanning

    def _preload_if_idle(self) -> None:
        """Until the models are listed a thread is importing numpy, and the window would wait for it."""
        if self._empty and self._judge.model:
            QTimer.singleShot(20, self._window, self._preload)

    def _preload(self) -> None:
        """Import the other workspaces one by one, so that their first use has only to build them.

        If nothing is open by then, the model is loaded too.
        """
        if self._unloaded:
            importlib.import_module(f"pbd_viewer.gui.{self._unloaded.pop()}.workspace")
            QTimer.singleShot(20, self._window, self._preload)
        elif self._empty:
            self._judge.prepare()

    def pin(self) -> None:
        if self._window.tabs.currentIndex() == COMPARE:
            self.compare.content().pin_lower()
        elif frame := self._viewer.frame:
            self.compare.content().pin(frame.request.series, frame.request.index)
            self._window.tabs.setCurrentIndex(COMPARE)

    def close_all(self) -> None:
        self._window.browser.close_all()
        if self.compare.built:
            self.compare.built.clear()

    def take_dropped(self, paths: list[str]) -> bool:
        """Worklist and Cohort have their own use for what is dropped on them."""
        tab = self._window.tabs.currentIndex()
        if paths and tab == WORKLIST:
            self.worklist.content().classify(paths)
        elif paths and tab == COHORT:
            self.cohort.content().open_cohort(paths[0])
        return tab in (WORKLIST, COHORT)

    def _show_opened(self) -> None:
        if self._window.tabs.currentIndex() != COMPARE:
            self._window.tabs.setCurrentIndex(REVIEW)
        self._show_page()

    def _show_page(self) -> None:
        window, tab, empty = self._window, self._window.tabs.currentIndex(), self._empty
        self._preload_if_idle()
        page: QWidget = (self.welcome if empty else window.review, self.compare, self.worklist, self.cohort)[
            tab
        ]
        if page is not window.pages.currentWidget():
            content = _content_of(page)
            window.pages.setCurrentWidget(page)
            if not window.tabs.hasFocus():
                content.setFocus()
            self._update_compare()
        window.browser.setVisible(tab in (REVIEW, COMPARE) and bool(window.browser.paths or not empty))
        self._tools.setVisible(page is window.review)
        self.menus.offer_review(page is window.review)
        self._offer_exports()

    def _focus_page(self) -> None:
        if page := self._window.pages.currentWidget():
            _content_of(page).setFocus()

    def _offer_exports(self) -> None:
        """Elsewhere, Review's series is out of sight, and a report would be taken for another's."""
        scored, index = self._judge.subject
        self.exports.set_subject(scored if self._window.tabs.currentIndex() == REVIEW else None, index)

    def _use_model(self, reference: str) -> None:
        self._window.browser.previews.set_model(reference)
        for workspace in (self.compare.built, self.worklist.built):
            if workspace:
                workspace.set_model(reference)

    def _share_verdict(self) -> None:
        browser, feed, source = self._window.browser, self._judge.feed, self._viewer.source
        if feed.scored:
            browser.previews.set_badge(feed.scored)
            QTimer.singleShot(100, self._window, self._preload)
        if source and feed.series and not feed.running and not feed.failure:
            browser.previews.resume_badges(browser.tree.study_of(source))
            self._summarise_study()

    def _summarise_study(self) -> None:
        source, browser = self._viewer.source, self._window.browser
        words = (browser.study_summary(source), browser.findings_elsewhere(source)) if source else ("", "")
        self._judge.panel.show_study(*words)

    def _update_compare(self) -> None:
        frame = self._viewer.frame
        if frame and self._window.pages.currentWidget() is self.compare:
            self.compare.content().set_current(frame.request.series, frame.request.index)

    def _review(self, series: Series, index: int, found_among: Listing | None = None) -> None:
        self._window.browser.add(series, found_among)
        self._viewer.show_series(series, index)
        self._window.tabs.setCurrentIndex(REVIEW)

    def _follow_identity(self, part: _ShowsIdentity) -> None:
        hide = self._viewer.tools.hide_identity
        hide.toggled.connect(lambda hidden: part.set_identity_shown(not hidden))
        part.set_identity_shown(not hide.isChecked())

    def _follow_choices(self, workspace: CompareWorkspace | WorklistWorkspace) -> None:
        self._follow_identity(workspace)
        if self._judge.model:
            workspace.set_model(self._judge.model)
        self.menus.add_workspace_actions(workspace.actions())

    def _build_compare(self) -> CompareWorkspace:
        from pbd_viewer.gui.compare.workspace import CompareWorkspace

        compare = CompareWorkspace(self._window.worker)
        compare.transform_controls.set_transform(self._window.review.explorer.transform_controls.transform)
        compare.status.connect(partial(self.status.show, "subband"))
        compare.neighbour_requested.connect(self._window.browser.tree.step)
        self._follow_choices(compare)
        return compare

    def _build_worklist(self) -> WorklistWorkspace:
        from pbd_viewer.gui.worklist.workspace import WorklistWorkspace

        worklist, stack = WorklistWorkspace(self._window.worker), self._window.browser.stack
        worklist.open_requested.connect(
            lambda series, index: self._review(series, index, worklist.run.listing)
        )
        worklist.set_stack(stack.isChecked())
        stack.toggled.connect(worklist.set_stack)
        self._window.review.reviews.changed.connect(worklist.refresh_reviews)
        self._follow_choices(worklist)
        return worklist

    def _build_cohort(self) -> CohortWorkspace:
        from pbd_viewer.gui.cohort.workspace import CohortWorkspace

        cohort = CohortWorkspace(self._window.worker)
        self._follow_identity(cohort)
        cohort.case_requested.connect(self._review)
        # The new model joins the list; which one is main stays the user's choice.
        cohort.model_saved.connect(lambda _: self._judge.choose_model(self._judge.model))
        return cohort
