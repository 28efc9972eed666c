"""Slices whose sources do not say what they show, so they are model-labelled. No lesion network sees them."""

from collections.abc import Sequence
from dataclasses import replace

from pbd_viewer.training.detector.sets import Row

_WEB = {
    "pathological": (
        "21024 16730 16731 16732 51029 51030 29029 29030 29032 29033 24513 47286 47287 47290 51021 51022 "
        "51023 51025 51026 51027 4103 4104 4105 4106 23429 52588 52590"
    ),
    "lesion-free": "34354 34376 17593 17760 17761 55195 27142 27145 27146 19439 24432 55892",
}
_ATLAS_LESIONS = {
    "case04": range(10, 22),
    "case10": range(24, 44),
    "case25": range(9, 24),
    "case28": range(5, 16),
    "case32": range(11, 20),
    "case33": (6, 8, *range(10, 22)),
    "case34": (12, *range(14, 18)),
    "case35": range(6, 20),
    "case37": range(8, 21),
    "case41": range(4, 12),
}


def web_pictures(rows: Sequence[Row]) -> list[Row]:
    """MedPix slices, with their captions, watermarks and crops, that show a mass or no lesion.

    Pictures of other diseases, and those that could not be told, are left out.
    """
    labels = {number: label for label, numbers in _WEB.items() for number in numbers.split()}
    numbered = ((row, row.path.stem.partition("synpic")[2]) for row in rows if row.site == "medpix")
    return [replace(row, label=labels[number]) for row, number in numbered if number in labels]


def atlas_lesions(rows: Sequence[Row]) -> list[Row]:
    """The slices of the atlas's focal patients on which the lesion can be seen."""
    return [row for row in rows if row.number in _ATLAS_LESIONS.get(row.subject, ())]
