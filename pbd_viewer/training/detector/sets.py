"""The labelled slices, and which of them train, calibrate or test the default model."""

import csv
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from PIL import Image as Picture

from pbd_viewer.core.images.image import Image
from pbd_viewer.core.models.card import TrainingSet

Role = Literal["training", "calibration", "test", "development"]

LATE_HOSPITAL = "HT"
"""The lesion network learns from it, and a twin that does not is calibrated and measured on it."""

_UNREAD = " (as reported; not read from the set's own licence page)"
_TCGA = TrainingSet(
    "TCGA-LGG",
    "The Cancer Genome Atlas; masks by Buda, Saha and Mazurowski 2019",
    "CC BY-NC-SA 4.0: non-commercial use only, share alike" + _UNREAD,
)
CREDITS = {
    "glioma-flair": _TCGA,
    "glioma-t1": _TCGA,
    "tumour-t1c": TrainingSet("BRISC 2025", "The BRISC authors", "CC BY 4.0" + _UNREAD),
    "tumour-t2-stripped": TrainingSet(
        "UTSW-Glioma", "University of Texas Southwestern Medical Center", "CC BY 4.0" + _UNREAD
    ),
    "ms-t2": TrainingSet(
        "MRI Multiple Sclerosis Database",
        "Loizou et al.; Laboratory of eHealth, University of Cyprus, and Institute of Neurology and Genetics",
        "Copyright (c) 2012 Institute of Neurology and Genetics, Nicosia, Cyprus. Free for any purpose, with "
        "credit to both institutions and to the four papers that its licence lists",
    ),
    "healthy-t2-m4raw": TrainingSet("M4Raw", "Lyu et al. 2023", "CC BY 4.0" + _UNREAD),
    "healthy-ixi": TrainingSet("IXI", "The IXI project", "CC BY-SA 3.0" + _UNREAD),
}
"""For the rows of each folder that train."""


@dataclass(frozen=True)
class Row:
    """One line of a manifest."""

    folder: str
    path: Path
    mask: Path | None
    label: str
    subject: str
    site: str
    sequence: str
    number: int | None
    kind: str
    """The atlas's `appearance`, or the scope set's `scope`."""

    @property
    def role(self) -> Role:
        """Whole sources are held out where another source teaches the same; otherwise whole patients."""
        lot = zlib.crc32(self.subject.encode()) % 10
        if self.site == "atlas":
            return "development"
        if self.site in ("bashiri", "yale", "EZ"):
            return "test"
        if self.site in ("HT", "nicosia"):
            return (
                "test" if lot < (1 if self.site == "HT" else 2) else "calibration" if lot < 3 else "training"
            )
        if self.site == "medpix":
            return "test" if lot < 2 else "training"
        return "training"

    def image(self) -> Image:
        return Image(np.asarray(Picture.open(self.path).convert("L")))

    def lesion(self) -> NDArray[np.bool_]:
        if self.mask is None:
            return np.zeros(self.image().values.shape, bool)
        return np.asarray(Picture.open(self.mask).convert("L")) > 127


def held_out(rows: Sequence[Row], folder: str) -> list[Row]:
    return [row for row in rows if row.role == "test" and row.folder == folder]


def read_rows(data: Path) -> list[Row]:
    rows = []
    for manifest in sorted(data.glob("*/manifest.csv")):
        folder = manifest.parent
        with manifest.open(newline="", encoding="utf-8") as stream:
            rows += [
                Row(
                    folder.name,
                    folder / line["path"],
                    folder / line["mask"] if line["mask"] else None,
                    line["label"],
                    line["subject"],
                    line["site"],
                    line["sequence"],
                    int(line["slice"]) if line["slice"] else None,
                    line.get("appearance") or line.get("scope") or "",
                )
                for line in csv.DictReader(stream)
            ]
    return rows
