"""What an export may say of the patient."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from pathlib import PurePath

from pbd_viewer.core.images.series import Patient, Series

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
    pattern = _whole_words(_telling(name for name in names if name in text))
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
    name = unicodedata.normalize("NFD", patient.name)
    # Scanners' keyboards lack accents, so Müller is typed as Muller or Mueller.
    typed = (re.sub("[\u0300-\u036f]", "", name.replace("\u0308", umlaut)) for umlaut in ("", "e"))
    words = {patient.id, patient.id.lstrip("0"), *re.split(r"[\s^=,]+", " ".join((patient.name, *typed)))}
    return _whole_words([*_telling(words), *("[-./]?".join(date) for date in dates)])


def _telling(words: Iterable[str]) -> list[str]:
    """Initials and short numbers are no identity, and would eat into ordinary text."""
    long = (word for word in words if len(word) > (2 if word.isascii() else 1))
    return list(map(re.escape, sorted(long, key=len, reverse=True)))


def _whole_words(choices: list[str]) -> re.Pattern[str] | None:
    if not choices:
        return None
    return re.compile(f"(?<![a-z0-9])(?:{'|'.join(choices)})(?![a-z0-9])", re.IGNORECASE)
