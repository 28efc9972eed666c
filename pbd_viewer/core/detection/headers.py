"""A series that no model here can judge, told from its header. The first image waits for this import."""

import re

from pbd_viewer.core.images.series import Acquisition, Series

_MODALITIES = {
    "CT": "CT",
    "CR": "a radiograph",
    "DX": "a radiograph",
    "MG": "a mammogram",
    "US": "ultrasound",
    "PT": "PET",
    "NM": "nuclear medicine",
    "XA": "angiography",
    "RF": "fluoroscopy",
    "XC": "a photograph",
    "SEG": "a segmentation",
    "RTDOSE": "a dose map",
}
# Body Part Examined is often left at a scanner's default, and "neck" often names the coil. So only parts
# far from the head count, and the pixels decide the rest.
_OTHER_PARTS = re.compile(
    "ABDOMEN|PELVIS|PROSTATE|CHEST|THORAX|HEART|BREAST|LIVER|KIDNEY|KNEE|SHOULDER|HIP|ANKLE|FOOT|WRIST|ELBOW"
)
OWN_DESCRIPTION = "PBD Viewer {} - RESEARCH ONLY"
"""Of the series that the program writes."""
_OWN_OUTPUT = re.compile(OWN_DESCRIPTION.format(".*"))
_HEAD = re.compile("BRAIN|HEAD|CEREBR|CRANI")


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(f"(?<![A-Z])(?:{pattern})(?![A-Z])")


_SUSCEPTIBILITY = "a susceptibility image"
_KINDS = {
    "a diffusion image": _words(
        r"DIFF|DIFFUSION|(?:ISO|[CDES])?(?:DWI|ADC)|DTI|TRACEW?|(?:EP_|ISO)B\d+T?|FRACTIONAL ANISO\w*"
    ),
    _SUSCEPTIBILITY: _words(r"SWIP?|E?SWAN|VENO_?BOLD|QSM|T2[ _-]?STAR|T2W?\*|HEMO|MINIP"),
    "a functional or perfusion image": _words(
        "BOLD|FMRI|PERF(?:USION)?|PWI|DSC|P?C?ASL|R?CB[FV]|MTT|TTP|TMAX"
    ),
    "an angiogram or a projection": _words("TOF|MRA|MRV|ANGIO|MIP"),
    "a computed map": _words("(?:T[12]|FIELD|PHASE)[ _]?MAP(?:PING|S)?|SUBTRACTION"),
}
_LOCALISER = _words(
    "LOC|LO[CK]ALI[SZ](?:ERS?|ATEUR|ADOR)|LOCATOR|[A-Z]*SCOUT|SURVEY|SMARTBRAIN|SCANO(?:GRAM)?|TRI-?PILOT|"
    "CALIBRATION|ASSET CAL"
)
_WEIGHTING = _words("T[12]W?|FLAIR|PDW?")
_EARLIER = re.compile("(?:POST|AFTER)[ _-](?:PERFUSION|MRA)")
"""What was scanned before, which the name of a T1 series may mention."""
_NOT_MAGNITUDE = re.compile("[PR](?:_.*)?|PHASE|REAL|IMAGINARY|SUB")
"""The third value of Image Type."""
_LONG_ECHO_MS = 13
"""From here a gradient echo is weighted by T2*, whatever it is called."""


def is_own_output(series: Series) -> bool:
    return series.format == "dicom" and _OWN_OUTPUT.match(series.description) is not None


def header_objection(series: Series) -> str | None:
    """Why the header rules the series out, if it does."""
    acquisition = series.acquisition
    if is_own_output(series):
        return "This is a result of PBD Viewer, not a scan."
    if named := _MODALITIES.get(series.modality.upper()):
        return f"This is {named}, not MR."
    if series.format != "dicom":
        # The description of other formats is a file's name, and a verdict must not depend on that.
        return None
    described = f"{series.description} {acquisition.sequence_name} {acquisition.contrast}".upper()
    part = _OTHER_PARTS.search(acquisition.body_part.upper())
    if part and not _HEAD.search(f"{acquisition.body_part} {described} {acquisition.protocol}".upper()):
        return f"The header says that this shows the {part.group().lower()}, not the brain."
    if acquisition.b_value:
        described += " DIFFUSION"
    # A protocol's name may list the whole examination, so it speaks only for a series with no description.
    described += " " + " ".join([*acquisition.image_type, "" if series.description else acquisition.protocol])
    kind = _kind_named(described.upper(), series.description.upper()) or _kind_acquired(acquisition)
    return kind and f"This is {kind}, which the models cannot read."


def _kind_named(described: str, description: str) -> str | None:
    # "FLAIR stereotactic localizer" and "T1 post perfusion" are ordinary series.
    if _WEIGHTING.search(description):
        described = _EARLIER.sub("", described)
    elif _LOCALISER.search(described):
        return "a localiser"
    return next((kind for kind, pattern in _KINDS.items() if pattern.search(described)), None)


def _kind_acquired(acquisition: Acquisition) -> str | None:
    sequence = set(acquisition.scanning_sequence)
    if acquisition.b_value is not None and "EP" in sequence:
        return "a diffusion image"
    if any(map(_NOT_MAGNITUDE.fullmatch, acquisition.image_type[2:3])):
        return "a phase, real-valued or subtracted image"
    long_echo = (acquisition.echo_time_ms or 0) >= _LONG_ECHO_MS
    return _SUSCEPTIBILITY if long_echo and sequence & {"GR", "SE", "IR"} == {"GR"} else None


def place_in_line(series: Series) -> tuple[bool, bool, int]:
    """Least for the series of a study that is best shown first."""
    return header_objection(series) is not None, series.plane != "axial", series.number or 0
