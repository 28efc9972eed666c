"""The MedPix slices that stand for pictures from the web, with their captions, watermarks and crops.

MedPix says nothing of what a picture shows, so these are model-labelled. Pictures of other diseases, and
those that could not be told, are left out. The lesion network learns from no MedPix picture.
"""

from collections.abc import Sequence
from dataclasses import replace

from pbd_viewer.training.detector.sets import Row

_LABELS = {
    "pathological": (
        "21024 16730 16731 16732 51029 51030 29029 29030 29032 29033 24513 47286 47287 47290 51021 51022 "
        "51023 51025 51026 51027 4103 4104 4105 4106 23429 52588 52590"
    ),
    "lesion-free": "34354 34376 17593 17760 17761 55195 27142 27145 27146 19439 24432 55892",
}


def web_pictures(rows: Sequence[Row]) -> list[Row]:
    """Those with a mass to see, and those with no lesion to see."""
    labels = {number: label for label, numbers in _LABELS.items() for number in numbers.split()}
    numbered = ((row, row.path.stem.partition("synpic")[2]) for row in rows if row.site == "medpix")
    return [replace(row, label=labels[number]) for row, number in numbered if number in labels]
