"""Words that the window, the commands and the report must spell alike. Imports nothing heavy."""

from pbd_viewer.core.images.series import Series


def count_of(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 or noun.endswith('s') else 's'}"


def joined(*parts: str) -> str:
    return " · ".join(part for part in parts if part)


def percent(score: float | None) -> str:
    """A score is never certain, so it never reads 0 % or 100 %."""
    if score is None:
        return ""
    rounded = round(score * 100)
    return "< 1 %" if rounded < 1 else "> 99 %" if rounded > 99 else f"{rounded} %"


def date_words(text: str) -> str:
    return f"{text[:4]}-{text[4:6]}-{text[6:]}" if len(text) == 8 and text.isdigit() else text


def patient_name(series: Series) -> str:
    return " ".join(series.patient.name.replace("^", " ").replace("=", " = ").split()) or series.patient.id


def patient_details(series: Series) -> str:
    patient = series.patient
    return joined(patient.id, patient.sex, date_words(patient.birth_date) or patient.age.lstrip("0"))


def series_details(series: Series) -> str:
    first, count = series.slices[0], len(series.slices)
    extent = count_of(count, "slice") if count > 1 else f"{first.columns} × {first.rows}"
    return joined(series.modality, "" if series.plane == "none" else series.plane, extent)


def image_number(series: Series, index: int) -> str:
    """The archive's name for a slice, where that is not its place in the series."""
    number = series.slices[index].number
    return "" if number in (None, index + 1) else f"image {number}"


def study_title(series: Series, *, identity: bool) -> str:
    """Sites put the names of doctors and projects into a study's description, so it counts as identity."""
    return (joined(date_words(series.study.date), series.study.description) if identity else "") or "Study"
