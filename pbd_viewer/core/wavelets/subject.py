"""A slice as one row of a view shows it. Importing this loads no numpy."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from string import ascii_lowercase
from typing import TYPE_CHECKING

from pbd_viewer.core.images.series import Slice
from pbd_viewer.core.wavelets.settings import Transform

if TYPE_CHECKING:
    from pbd_viewer.core.images.image import Image


@dataclass(frozen=True)
class Subject:
    slice: Slice
    transform: Transform
    shift: tuple[int, int] = (0, 0)
    """How far the head is moved, in the image's pixels to the right and down."""

    def image(self) -> Image:
        from pbd_viewer.core.images.read import read_image

        return shifted(read_image(self.slice), *self.shift)


def shift_note(subjects: Sequence[Subject]) -> str:
    """For the caption of a figure whose rows are lettered."""
    return " ".join(
        f"Row ({letter}) is shifted by {each.shift[0]} pixels to the right and {each.shift[1]} down."
        for letter, each in zip(ascii_lowercase, subjects, strict=False)
        if any(each.shift)
    )


def shifted(image: Image, right: int, down: int) -> Image:
    """The image with the head moved by whole pixels. The edge that it leaves is repeated."""
    if right == down == 0:
        return image
    rows, columns = image.values.shape
    values = image.values.take(range(-down, rows - down), axis=0, mode="clip")
    values = values.take(range(-right, columns - right), axis=1, mode="clip")
    return replace(image, values=values, colour=None)
