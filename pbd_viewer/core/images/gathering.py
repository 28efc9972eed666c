"""Series that are spread over many files, and grow while a scan runs."""

import os
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

from pbd_viewer.core.images.refusal import MOST_FRAMES, TOO_MANY_FRAMES
from pbd_viewer.core.images.series import Series, Skipped
from pbd_viewer.core.images.walk import natural_order

if TYPE_CHECKING:
    from pbd_viewer.core.images.dicom.frames import Frame


_NUMBERED = re.compile(r"(.*?)([0-9]+)([^0-9]*)")


class Gathering(ABC):
    def __init__(self) -> None:
        self.unreadable = 0
        """How many of its files were skipped."""
        self._count = 0
        self._previewed = 0
        self._key = ""

    @abstractmethod
    def _stacks(self) -> list[Series]: ...

    def preview(self) -> Iterator[Series]:
        """The stack of the first file as it stands, whenever the files have doubled: linear work in all."""
        if max(2 * self._previewed, 1) <= self._count <= MOST_FRAMES:
            self._previewed = self._count
            yield from (replace(stack, complete=False) for stack in self._stacks() if stack.key == self._key)

    def finish(self) -> Iterator[Series | Skipped]:
        files = "1 file" if self.unreadable == 1 else f"{self.unreadable} files"
        note = f"{files} could not be read, so slices may be missing."
        for stack in self._stacks() if self._count else ():
            if len(stack.slices) > MOST_FRAMES:
                reason, named = f"{TOO_MANY_FRAMES} ({len(stack.slices):,})", replace(stack, slices=())
                for path in dict.fromkeys(slice.path for slice in stack.slices):
                    yield Skipped(path, reason, failed=True, series=named if named.study_key else None)
            else:
                yield replace(stack, gaps=(*stack.gaps, note)) if self.unreadable else stack


class DicomGathering(Gathering):
    """The files of one DICOM series."""

    def __init__(self) -> None:
        super().__init__()
        self._frames: list[Frame] = []

    def add(self, frames: list[Frame]) -> None:
        self._key = self._key or frames[0].key
        self._frames += frames
        self._count = len(self._frames)

    def _stacks(self) -> list[Series]:
        from pbd_viewer.core.images.dicom.stacks import stack_frames

        return stack_frames(self._frames)


class PictureGathering(Gathering):
    """The pictures of one folder, as one series in natural name order."""

    def __init__(self) -> None:
        super().__init__()
        self._pictures: list[Series] = []

    def add(self, picture: Series) -> None:
        self._key = self._key or f"{picture.key}#stack"
        self._pictures.append(picture)
        self._count += len(picture.slices)

    def _stacks(self) -> list[Series]:
        pictures = sorted(self._pictures, key=lambda picture: natural_order(picture.description))
        folder = os.path.dirname(pictures[0].slices[0].path) or os.curdir
        slices = tuple(slice for picture in pictures for slice in picture.slices)
        name = os.path.basename(os.path.abspath(folder))
        notes = _numbering_notes([picture.description for picture in pictures])
        return [replace(pictures[0], key=self._key, uid=folder, description=name, slices=slices, gaps=notes)]


def _numbering_notes(names: list[str]) -> tuple[str, ...]:
    """Pictures have no positions, so only a jump in the last number of their names can show a gap."""
    parts = [found for name in names if (found := _NUMBERED.fullmatch(os.path.splitext(name)[0]))]
    if len(parts) < max(len(names), 3) or len({found.group(1, 3) for found in parts}) > 1:
        return ()
    steps = [after - before for before, after in pairwise(int(found[2]) for found in parts)]
    usual, widest = sorted(steps)[(len(steps) - 1) // 2], max(steps)
    if widest < 2 * max(usual, 1):
        return ()
    return (f"Slices may be missing: the numbers of the files jump after file {steps.index(widest) + 1}.",)
