"""The worker's side: the core's results, turned into what the widgets draw. Importing this loads no numpy."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtGui import QImage

from pbd_viewer.core.errors import PbdError, UnreadableFile
from pbd_viewer.core.wavelets.colours import colour_table
from pbd_viewer.core.wavelets.settings import Viewing
from pbd_viewer.core.wavelets.subbands import Subband
from pbd_viewer.gui.canvas import to_qimage

if TYPE_CHECKING:
    from pbd_viewer.core.images.image import Image
    from pbd_viewer.core.methods.explanation import Explanation
    from pbd_viewer.core.wavelets.mosaic import Mosaic
    from pbd_viewer.core.wavelets.view import View

STAND_IN_MODEL = "wpte-fsvm"
"""Whose features are shown for a model that has none to name."""

Table = list[tuple[object, ...]]


@dataclass(frozen=True, eq=False)
class Pictured:
    """A mosaic with a picture of each sheet."""

    mosaic: Mosaic
    pictures: tuple[QImage, ...]
    colour_bar: QImage


@dataclass(frozen=True, eq=False)
class Charted:
    """Features for the charts and the table."""

    names: tuple[str, ...]
    subbands: tuple[Subband | None, ...]
    values: tuple[float, ...]
    unit: str
    caption: str
    """Whose features they are, and under which settings."""
    low: float
    high: float
    """The range that a chart's axis must hold."""
    table: Table
    explanation: Explanation | None = None


@dataclass(frozen=True, eq=False)
class Shown:
    view: View
    dwt: Pictured
    wpt: Pictured
    features: Charted
    enlarged: Pictured | None
    rebuilt: tuple[QImage, QImage] | None
    """The reconstruction and the difference."""


def unnamed(error: PbdError) -> str:
    """Its message without the path, which may name a patient whose identity is hidden."""
    return f"Cannot read the file: {error.reason}" if isinstance(error, UnreadableFile) else str(error)


def pictured(mosaic: Mosaic) -> Pictured:
    import numpy as np

    colours = colour_table(mosaic.style.colours)
    pictures = tuple(to_qimage(sheet.shades, colours) for sheet in mosaic.sheets)
    return Pictured(mosaic, pictures, to_qimage(np.arange(256, dtype=np.uint8)[None], colours))


def shown(image: Image, viewing: Viewing) -> Shown:
    from pbd_viewer.core.wavelets.view import view_of

    view = view_of(image, viewing)
    features, rebuilt = view.features, view.rebuilt
    return Shown(
        view,
        pictured(view.dwt),
        pictured(view.wpt),
        Charted(
            features.names,
            tuple(map(Subband.named, features.names)),
            tuple(features.values.tolist()),
            features.unit,
            f"Features of this view: {features.settings} No verdict depends on these settings.",
            0,
            features.ceiling,
            features.table(),
        ),
        pictured(view.inspection.enlarged) if view.inspection else None,
        (to_qimage(rebuilt.picture), to_qimage(rebuilt.difference, colour_table(viewing.style.colours)))
        if rebuilt
        else None,
    )


def explained(image: Image, reference: str) -> Charted:
    """The features of a model, or those of the main paper's model if it has none."""
    from pbd_viewer.core.detection.model import DEFAULT_MODEL
    from pbd_viewer.core.library import load_model
    from pbd_viewer.core.methods.explain import explain

    # The default model has none, and loading it here would hold up the verdict that waits for it.
    model = None if reference in ("", DEFAULT_MODEL) else load_model(reference)
    own, whose = explain(model, image) if model else None, ""
    if model is None or own is None:
        model, whose = load_model(STAND_IN_MODEL), ", not of the verdict's model"
        own = explain(model, image)
    if own is None:
        raise PbdError(f"{model.card.title} has no features")
    ends = (own.values, own.healthy.low, own.healthy.high, own.pathological.low, own.pathological.high)
    return Charted(
        own.names,
        tuple(map(Subband.named, own.names)),
        tuple(own.values.tolist()),
        own.unit,
        f"Features of {model.card.title}{whose}. {own.settings}",
        min(float(end.min()) for end in ends),
        max(float(end.max()) for end in ends),
        _table(own),
        own,
    )


def _table(own: Explanation) -> Table:
    columns = {own.unit: own.values, "Push (points)": 100 * own.push}
    for name, spread in (("Healthy", own.healthy), ("Pathological", own.pathological)):
        columns |= {f"{name} 5 %": spread.low, f"{name} median": spread.median, f"{name} 95 %": spread.high}
    return [
        ("Feature", *columns),
        *zip(own.names, *(each.tolist() for each in columns.values()), strict=True),
    ]
