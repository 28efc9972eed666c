"""The worker's side of Compare."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from PySide6.QtGui import QImage

from pbd_viewer.core.errors import PbdError
from pbd_viewer.core.wavelets.settings import Viewing
from pbd_viewer.core.wavelets.subject import Subject
from pbd_viewer.gui.canvas import to_qimage
from pbd_viewer.gui.wavelets.results import Pictured, pictured, unnamed

if TYPE_CHECKING:
    from pbd_viewer.core.images.image import Image, Window
    from pbd_viewer.core.wavelets.comparison import Differences, Movement
    from pbd_viewer.core.wavelets.decomposition import Decomposition

    Decomposed = tuple[Image, Decomposition] | str


@dataclass(frozen=True, eq=False)
class PicturedRow:
    image: Image
    black_and_white: tuple[float, float]
    original: QImage
    aspect: float
    dwt: Pictured
    wpt: Pictured


@dataclass(frozen=True, eq=False)
class Compared:
    rows: tuple[PicturedRow | str, ...]
    """A row that cannot be shown is the reason why, which is empty if it has no image."""
    differences: Differences | None
    movements: tuple[Movement, ...]
    """What the lower row's shift does to its own features."""


def compared(subjects: tuple[Subject | None, Subject | None], viewing: Viewing) -> Compared:
    """The two rows are worked on side by side, since numpy lets go of the interpreter."""
    from concurrent.futures import ThreadPoolExecutor

    from pbd_viewer.core.images.read import read_image
    from pbd_viewer.core.wavelets.comparison import differences, movements
    from pbd_viewer.core.wavelets.decomposition import decompose_image
    from pbd_viewer.core.wavelets.rows import row_among

    def decomposed(subject: Subject | None) -> Decomposed:
        try:
            return (image := subject.image(), decompose_image(image, subject.transform)) if subject else ""
        except PbdError as error:
            return unnamed(error)

    def drawn(each: Decomposed) -> PicturedRow | str:
        if isinstance(each, str):
            return each
        row = row_among(*each, decompositions, viewing.style)
        return PicturedRow(
            each[0],
            row.black_and_white,
            to_qimage(row.original),
            row.aspect,
            *map(pictured, (row.dwt, row.wpt)),
        )

    with ThreadPoolExecutor(2, "pbd-compare-row") as pool:
        both = list(pool.map(decomposed, subjects))
        decompositions = [each[1] for each in both if not isinstance(each, str)]
        rows = pool.map(drawn, both)
        apart = None
        if len(decompositions) == 2:
            apart = differences(
                decompositions[0], decompositions[1], viewing.q, packet=viewing.packet_features
            )
    moved: tuple[Movement, ...] = ()
    if (lower := subjects[1]) and any(lower.shift) and not isinstance(both[1], str):
        still = decompose_image(read_image(lower.slice), lower.transform)
        moved = movements(still, decompositions[-1], viewing.q)
    return Compared(tuple(rows), apart, moved)


def windowed(result: Compared, window: Window | None) -> Compared:
    """With other grey levels for the originals. `window` is in shares of their common scale."""
    from pbd_viewer.core.images.square import grey
    from pbd_viewer.core.wavelets.scaling import linear_shades

    def again(row: PicturedRow | str) -> PicturedRow | str:
        if isinstance(row, str) or window is None:
            return row
        black, white = row.black_and_white
        ends = (black + (white - black) * (window.centre + side * window.width) for side in (-0.5, 0.5))
        return replace(row, original=to_qimage(linear_shades(grey(row.image), *ends)))

    return replace(result, rows=tuple(map(again, result.rows)))
