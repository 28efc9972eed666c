"""The key slice with its outlines and the verdict, as a picture that any archive's viewer shows."""

import math

import highdicom as hd
import numpy as np
from pydicom import Dataset

from pbd_viewer.core.detection.study import cautions
from pbd_viewer.core.export.dicom.source import RESEARCH, Source, new_series
from pbd_viewer.core.export.figure import drawing
from pbd_viewer.core.export.numbering import numbering
from pbd_viewer.core.export.report.page import Page, Style, wrapped
from pbd_viewer.core.export.report.slices import OUTLINE, draw_slice, slice_caption
from pbd_viewer.core.export.wording import joined, percent
from pbd_viewer.core.images.orientation import edge_letters
from pbd_viewer.core.records.scoring import ScoredSeries

_SIDE, _MARGIN, _DPI = 384, 8, 144
_HEADLINE_AND_FOOT = 58
_TEXT = Style(8, "white")


def secondary_capture(scored: ScoredSeries, source: Source) -> Dataset:
    _, _, right, bottom = edge_letters(scored.assessed.slices[scored.key_slice].geometry)
    # DICOM says head and foot where viewers say superior and inferior.
    sides = [letters[:1].replace("S", "H").replace("I", "F") for letters in (right or "L", bottom or "P")]
    made = hd.sc.SCImage(
        _picture(scored),
        photometric_interpretation="RGB",
        coordinate_system="PATIENT",
        study_instance_uid=source.header.StudyInstanceUID,
        patient_orientation=(sides[0], sides[1]),
        **new_series(9003, "key slice"),
    )
    if not right:
        made.PatientOrientation = []
    references = source.references if scored.resliced else [source.references[scored.key_slice]]
    made.SourceImageSequence = [reference.write_into(Dataset()) for reference in references]
    if scored.verdict.score is None:
        made.Laterality = ""  # The standard's way to say that the body part is unknown.
    else:
        made.BodyPartExamined = "BRAIN"
    made.BurnedInAnnotation = "YES" if scored.source.burned_in_text else "NO"
    made.ImageComments = RESEARCH
    return source.finish(made)


def _picture(scored: ScoredSeries) -> np.ndarray:
    said = "\n".join((scored.verdict.reason, *cautions(scored.verdict), *numbering(scored)))
    record = f"{scored.card.title}: {scored.card.record}"
    with drawing():
        # A caution that is cut short can read as a finding.
        width = _SIDE - 2 * _MARGIN
        lines = len(wrapped(said, width, _TEXT) + wrapped(record, width, _TEXT, 3))
        height = _SIDE + _HEADLINE_AND_FOOT + math.ceil(lines * _TEXT.leading)
        page = Page((_SIDE, height), margin=_MARGIN, colour="black")
        draw_slice(page.axes(0, 0, _SIDE, _SIDE), scored, scored.key_slice)
        page.y = _SIDE + 4
        page.text(page.right, page.y + 4, slice_caption(scored, scored.key_slice), _TEXT, "right")
        page.paragraph(
            joined(scored.outcome.words, percent(scored.verdict.score)), Style(13, "white", "bold")
        )
        page.paragraph(said, _TEXT)
        page.y += 4
        page.paragraph(record, _TEXT.coloured("#b8bcc4"), lines=3)
        page.text(page.left, page.bottom - 8, RESEARCH, _TEXT.coloured(OUTLINE))
        return page.pixels(_DPI)
