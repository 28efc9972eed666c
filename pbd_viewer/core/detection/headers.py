"""A series that no model here can judge, told from its header. The first image waits for this import."""

import re

from pbd_viewer.core.images.series import Series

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
_OWN_OUTPUT = re.compile("PBD Viewer .* - RESEARCH ONLY")
_HEAD = re.compile("BRAIN|HEAD|CEREBR|CRANI")


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(f"(?<![A-Z])(?:{pattern})(?![A-Z])")


_KINDS = {
    "a diffusion image": _words(r"DIFF|DIFFUSION|[DE]?DWI|DTI|[DE]?ADC|TRACEW?|EP_B\d+T?"),
    "a susceptibility image": _words(r"SWI[P]?|SWAN|VENO_?BOLD|QSM|T2[ _]?STAR|T2W?\*|HEMO|MINIP"),
    "a functional or perfusion image": _words("BOLD|FMRI|PERFUSION|PWI|P?C?ASL|R?CB[FV]"),
    "an angiogram": _words("TOF|MRA|MRV|ANGIO"),
    "a localiser": _words(r"LOCALI[SZ]ER|(?:AA)?(?:HEAD)?SCOUT|SURVEY|3[ _-]?PL(?:ANE)?[ _-]LOC"),
}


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
    for kind, pattern in _KINDS.items():
        if pattern.search(described.upper()):
            return f"This is {kind}, which the models cannot read."
    if acquisition.b_value is not None and "EP" in acquisition.scanning_sequence:
        return "This is a diffusion image, which the models cannot read."
    return None


def is_promising(series: Series) -> bool:
    """Whether it is stored as axial slices, and nothing in its header rules it out."""
    return series.plane == "axial" and header_objection(series) is None
