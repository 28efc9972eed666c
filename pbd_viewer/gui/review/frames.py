"""Reads and windows slices on the worker, always heading for the one that was asked for last."""

from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from pbd_viewer.core.errors import UnreadableFile
from pbd_viewer.core.images.series import Series, Slice
from pbd_viewer.gui.canvas import to_qimage
from pbd_viewer.gui.worker import Worker

if TYPE_CHECKING:
    from pbd_viewer.core.images.image import Image, Window


@dataclass(frozen=True)
class Look:
    """How values become grey levels. `window` is the name of a preset until the user sets one."""

    window: Window | str = "Default"
    invert: bool = False


@dataclass(frozen=True)
class Request:
    series: Series
    index: int
    look: Look

    @property
    def slice(self) -> Slice:
        return self.series.slices[self.index]


@dataclass(frozen=True, eq=False)
class Frame:
    """A slice ready to draw, or the reason why it cannot be read."""

    request: Request
    image: Image | None = None
    picture: QImage | None = None
    window: Window | None = None
    version: object = None
    """Changes when the file does."""
    failure: UnreadableFile | None = None


def version_of(slice: Slice) -> object:
    from pbd_viewer.core.images.read import stamp

    with suppress(UnreadableFile):
        return stamp(slice)
    return None


def _typical_image(series: Series) -> Image | None:
    """A stack takes one window from its middle slice, so that tissue keeps its brightness while scrolling."""
    from pbd_viewer.core.images.read import read_image

    with suppress(UnreadableFile):
        return read_image(series.slices[len(series.slices) // 2]) if series.step_mm else None
    return None


def render(request: Request) -> Frame:
    from pbd_viewer.core.images.display import default_window, presets, to_display
    from pbd_viewer.core.images.read import read_image

    version = version_of(request.slice)
    try:
        image = read_image(request.slice)
    except UnreadableFile as error:
        return Frame(request, version=version, failure=error.with_traceback(None))
    window = request.look.window
    if isinstance(window, str):
        by_default = window == Look().window
        typical = image if by_default and image.window else _typical_image(request.series) or image
        window = default_window(typical) if by_default else presets(typical, "CT")[window]
    return Frame(
        request, image, to_qimage(to_display(image, window, invert=request.look.invert)), window, version
    )


class FrameFeed(QObject):
    """Within a series a slice under way is still shown, so slow files do not leave a scrolling view blank."""

    ready = Signal(object)

    def __init__(self, worker: Worker, parent: QObject) -> None:
        super().__init__(parent)
        self.wanted: Request | None = None
        self.direction = 1
        self._reading = worker.channel("frames")
        self._looking_ahead = worker.channel("frames-ahead")
        self._ahead: Frame | None = None

    def request(self, request: Request | None) -> None:
        before, self.wanted = self.wanted, request
        same_series = before is not None and request is not None and before.series is request.series
        if not same_series:
            self._reading.cancel()
            self._looking_ahead.cancel()
            self._ahead = None
        if request is None:
            return
        if same_series and before and before.index != request.index:
            self.direction = 1 if request.index > before.index else -1
        if self._ahead and self._ahead.request == request:
            self._reading.cancel()
            self._arrived(self._ahead)
        elif not self._reading.busy:
            self._reading.submit(lambda job: render(request), self._arrived)

    def upcoming(self, steps: int = 1) -> Request | None:
        """The slice that further steps in the same direction lead to."""
        if self.wanted and 0 <= (index := self.wanted.index + steps * self.direction) < len(
            self.wanted.series.slices
        ):
            return Request(self.wanted.series, index, self.wanted.look)
        return None

    def _look_ahead(self) -> None:
        if (upcoming := self.upcoming()) and not (self._ahead and self._ahead.request == upcoming):
            self._looking_ahead.submit(lambda job: render(upcoming), self._keep, after_painting=True)

    def _arrived(self, frame: Frame) -> None:
        self.ready.emit(frame)
        if frame.request != self.wanted:
            self.request(self.wanted)
        else:
            self._look_ahead()

    def _keep(self, frame: Frame) -> None:
        self._ahead = None if frame.failure else frame
