"""The verdict as a measurement report (TID 1500)."""

from typing import Any

import highdicom as hd
import numpy as np
from highdicom import sr
from highdicom.coding_schemes import CodingSchemeIdentificationItem
from pydicom import Dataset
from pydicom.sr.codedict import codes
from pydicom.sr.coding import Code
from pydicom.uid import MRImageStorage

from pbd_viewer import __version__
from pbd_viewer.core.detection.contours import regions_above
from pbd_viewer.core.detection.study import cautions
from pbd_viewer.core.detection.verdicts import Verdict
from pbd_viewer.core.export.dicom.segmentation import LESION
from pbd_viewer.core.export.dicom.source import PRODUCT, RESEARCH, Reference, Source, new_series
from pbd_viewer.core.export.numbering import numbering
from pbd_viewer.core.export.stored_masks import Mask
from pbd_viewer.core.images.series import Slice
from pbd_viewer.core.records.reviews import Review
from pbd_viewer.core.records.scoring import ScoredSeries

# No standard code says "nothing found, yet not cleared", so the verdicts have a private scheme.
SCHEME = "99PBDVIEWER"
VERDICT = Code("verdict", SCHEME, "Verdict")
SCORE = Code("score", SCHEME, "Score from 0 to 1")
UNCONFIRMED = Code("unconfirmed", SCHEME, "Outline too weak to flag the series")
_DEVICE = "2.25.158371043892714523981736450912837465021"
_MOST_POINTS = 4000
"""Graphic Data's length has 16 bits."""


def structured_report(
    scored: ScoredSeries, source: Source, masks: list[Mask], review: Review | None
) -> Dataset:
    groups: list[Any] = [_verdict_group(scored, source)]
    kind = LESION if (scored.verdict.score or 0) >= scored.card.threshold else UNCONFIRMED
    for index, mask in enumerate(masks):
        groups += _lesion_groups(scored.source.slices[index], index, mask, source.references[index], kind)
    device = sr.DeviceObserverIdentifyingAttributes(uid=_DEVICE, name=PRODUCT, model_name=scored.card.name)
    content = sr.MeasurementReport(
        observation_context=sr.ObservationContext(
            observer_device_context=sr.ObserverContext(codes.DCM.Device, device)
        ),
        procedure_reported=Code("363679005", "SCT", "Imaging procedure"),
        imaging_measurements=groups,
        title=codes.cid7021.ImagingMeasurementReport,
    )
    content[0].ContentSequence.append(_statements(scored, review))
    evidence = [source.stand_in(file.ReferencedSOPInstanceUID) for file in source.files]
    made = sr.ComprehensiveSR(
        evidence=evidence,
        content=content[0],
        is_complete=True,
        record_evidence=False,
        **new_series(9001, "report"),
    )
    made.CurrentRequestedProcedureEvidenceSequence[0].ReferencedSeriesSequence[
        0
    ].ReferencedSOPSequence = source.files
    made.CodingSchemeIdentificationSequence = [CodingSchemeIdentificationItem(SCHEME, f"{PRODUCT} verdicts")]
    return source.finish(made)


def _verdict_group(scored: ScoredSeries, source: Source) -> sr.MeasurementsAndQualitativeEvaluations:
    references = source.references if scored.resliced else [source.references[scored.key_slice]]
    frames: dict[tuple[str, str], list[int]] = {}
    for each in references:
        frames.setdefault((each.sop_class, each.sop_instance), []).extend([each.frame] if each.frame else [])
    algorithm = sr.AlgorithmIdentification(scored.card.name, __version__)
    score = scored.verdict.score
    return sr.MeasurementsAndQualitativeEvaluations(
        tracking_identifier=sr.TrackingIdentifier(hd.UID(), "Series verdict"),
        finding_sites=None if score is None else [sr.FindingSite(codes.SCT.Brain)],
        measurements=None
        if score is None
        else [sr.Measurement(SCORE, round(score, 6), codes.UCUM.NoUnits, algorithm_id=algorithm)],
        qualitative_evaluations=[sr.QualitativeEvaluation(VERDICT, _code_of(scored.outcome))],
        source_images=[
            sr.SourceImageForMeasurementGroup(*file, numbers or None) for file, numbers in frames.items()
        ],
    )


def _code_of(verdict: Verdict) -> Code:
    return Code(verdict.value, SCHEME, verdict.words)


def _lesion_groups(
    one: Slice, index: int, mask: Mask, reference: Reference, kind: Code
) -> list[sr.PlanarROIMeasurementsAndQualitativeEvaluations]:
    """Traced from the mask, so that the outlines lie on the source's pixels even after reslicing."""
    groups, place = [], f"Slice {index + 1}" if one.number is None else f"Image {one.number}"
    for number, region in enumerate(regions_above(mask.astype(np.float32), 0.5) if mask.any() else (), 1):
        ring = region.rings[0]
        ring = np.vstack([ring[: -1 : len(ring) // _MOST_POINTS + 1], ring[:1]])
        frames = [reference.frame] if reference.frame else None
        # highdicom looks the class up, and knows no private one.
        image = sr.SourceImageForRegion(MRImageStorage, reference.sop_instance, frames)
        outline = sr.ImageRegion(sr.GraphicTypeValues.POLYLINE, ring, image)
        reference.write_into(outline.ContentSequence[0].ReferencedSOPSequence[0])
        area = one.spacing_mm and round(region.area * one.spacing_mm[0] * one.spacing_mm[1], 1)
        groups.append(
            sr.PlanarROIMeasurementsAndQualitativeEvaluations(
                tracking_identifier=sr.TrackingIdentifier(hd.UID(), f"{place}, outline {number}"),
                referenced_region=outline,
                finding_type=kind,
                measurements=[sr.Measurement(codes.SCT.Area, area, codes.UCUM.SquareMillimeter)]
                if area
                else None,
            )
        )
    return groups


def _statements(scored: ScoredSeries, review: Review | None) -> sr.ContainerContentItem:
    card, contains = scored.card, sr.RelationshipTypeValues.CONTAINS
    texts = [
        (codes.DCM.Comment, RESEARCH),
        (codes.DCM.Finding, f"{scored.outcome.words}. {scored.verdict.reason}"),
        *((codes.DCM.Comment, note) for note in (*cautions(scored.verdict), *numbering(scored))),
        (codes.DCM.Comment, f"{card.title}: {card.record}"),
    ]
    if review:
        texts.append((Code("reader", SCHEME, "Reader's view"), f"{review.account} {review.note}"))
    container = sr.ContainerContentItem(
        Code("C0034375", "UMLS", "Qualitative Evaluations"),
        is_content_continuous=False,
        relationship_type=contains,
    )
    container.ContentSequence = sr.ContentSequence(
        [sr.TextContentItem(name, " ".join(text.split()), contains) for name, text in texts]
    )
    return container
