"""What an export may say of the patient."""

import re
from collections.abc import Iterable
from functools import lru_cache
from pathlib import PurePath

from pbd_viewer.core.images.series import Patient, Series
from pbd_viewer.core.names import any_spelling

HIDDEN = "[hidden]"
BURNED_IN = "The file declares text burned into its pixels, which may identify the patient."
DICOM_KEEPS_IDENTITY = (
    "DICOM objects keep the patient's name, ID and birth date, because they go back to the archive."
)


def without_patient(text: str, series: Series) -> str:
    """Take the header's name, ID and birth date out of free text, where people do type them."""
    pattern = _pattern_of(series.patient)
    return pattern.sub(HIDDEN, text) if pattern else text


def without_identity(text: str, series: Series) -> str:
    """Also take out the series' paths and file names, which are often the patient's name."""
    paths = {PurePath(one.path) for one in series.slices}
    names = {*map(str, paths), *(str(path.parent) for path in paths if path.parent.name)}
    names |= {path.name for path in paths if path.suffix}
    mentioned = _telling(name for name in names if name in text)
    pattern = _whole_words([*map(re.escape, mentioned)])
    return without_patient(pattern.sub(HIDDEN, text) if pattern else text, series)


def series_title(series: Series, *, identity: bool) -> str:
    """The description of a picture or a NIfTI volume is the name of its file, so it counts as identity."""
    if series.description and identity:
        return series.description
    if series.description and series.format == "dicom":
        return without_identity(series.description, series)
    return {"dicom": "DICOM series", "nifti": "NIfTI volume", "picture": "Picture"}[series.format]


@lru_cache(maxsize=16)
def _pattern_of(patient: Patient) -> re.Pattern[str] | None:
    born = re.sub(r"\D", "", patient.birth_date)
    year, month, day = born[:4], born[4:6], born[6:]
    dates = [(year, month, day), (day, month, year), (month, day, year)] if len(born) == 8 else []
    parts = re.split(r"[\s^=,]+", patient.name)
    halves = [half for part in parts for half in part.split("-")]
    names = [any_spelling(word) for word in _telling({*parts, *halves})]
    # People drop an ID's leading zeros, but a short number that is left could be a measurement.
    numbers = _telling([patient.id, *re.findall(r"^0+(\d{5,})$", patient.id)])
    return _whole_words([*map(re.escape, numbers), *names, *("[-./]?".join(date) for date in dates)])


def _telling(words: Iterable[str]) -> list[str]:
    """Initials and short numbers are no identity, and would eat into ordinary text."""
    long = (word for word in words if len(word) > (2 if word.isascii() else 1))
    return sorted(long, key=len, reverse=True)


def _whole_words(choices: list[str]) -> re.Pattern[str] | None:
    if not choices:
        return None
    return re.compile(f"(?<![a-z0-9])(?:{'|'.join(choices)})(?![a-z0-9])", re.IGNORECASE)
