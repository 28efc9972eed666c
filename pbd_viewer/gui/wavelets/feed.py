"""Results for the slice on screen, with those of the next slices made ready ahead."""

from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from pbd_viewer.core.errors import PbdError
from pbd_viewer.core.images.series import Slice
from pbd_viewer.gui.wavelets.results import unnamed
from pbd_viewer.gui.worker import Channel, Job

if TYPE_CHECKING:
    from pbd_viewer.core.images.image import Image


_KEPT = 4


class Feed[S: Hashable, T]:
    """Runs `compute(image, settings)` on a channel. What is ready is handed over within `ask`."""

    def __init__(
        self,
        channel: Channel,
        compute: Callable[[Image, S], T],
        on_result: Callable[[T], object],
        on_error: Callable[[str], object],
    ) -> None:
        self._channel, self._compute, self._on_result, self._on_error = channel, compute, on_result, on_error
        # Only the channel's thread changes it, and it does so by putting another in its place.
        self._ready: dict[tuple[Slice, S], tuple[Image, T]] = {}

    def ask(self, slice_: Slice, settings: S, upcoming: Sequence[Slice] = ()) -> None:
        ready = self._ready.get((slice_, settings))

        def work(job: Job) -> None:
            # Even a ready result is checked, since its file may have changed.
            try:
                result = self._result(slice_, settings)
            except PbdError as error:
                raise PbdError(unnamed(error)) from error
            if ready is None or result is not ready[1]:
                job.post(self._on_result, result)
            for later in upcoming[: _KEPT // 2]:
                job.check()
                with suppress(PbdError):
                    self._result(later, settings)

        self._channel.submit(work, on_error=self._on_error, after_painting=ready is not None)
        if ready:
            self._on_result(ready[1])

    def cancel(self) -> None:
        self._channel.cancel()

    def _result(self, slice_: Slice, settings: S) -> T:
        from pbd_viewer.core.images.read import read_image

        image, key = read_image(slice_), (slice_, settings)
        entry = self._ready.get(key)
        if entry is None or entry[0] is not image:
            entry = image, self._compute(image, settings)
        others = [
            (other, kept) for other, kept in self._ready.items() if other != key and other[1] == settings
        ]
        self._ready = dict([*others[1 - _KEPT :], (key, entry)])
        return entry[1]
