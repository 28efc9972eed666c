"""The outlines as a DICOM segmentation."""

import highdicom as hd
import numpy as np
from pydicom import Dataset
from pydicom.sr.codedict import codes
from pydicom.valuerep import format_number_as_ds

from pbd_viewer import DISCLAIMER
from pbd_viewer.core.export.dicom.source import Reference, Source, algorithm, new_series
from pbd_viewer.core.export.stored_masks import Mask, mask_caution, stored_plane
from pbd_viewer.core.records.scoring import ScoredSeries

LESION = codes.SCT.Lesion


def segmentation_objection(scored: ScoredSeries) -> str:
    series = scored.source
    if any(one.geometry is None or one.spacing_mm is None for one in series.slices):
        return "the source does not say where its slices lie"
    places = {tuple(round(mm, 2) for mm in one.geometry.origin) for one in series.slices if one.geometry}
    return "several slices of the source lie in one place" if len(places) < len(series.slices) else ""


def segmentation(scored: ScoredSeries, source: Source, masks: list[Mask]) -> Dataset:
    """A frame for each slice with a finding. With none at all, every frame is there and empty."""
    frame_of_reference = scored.source.frame_of_reference or hd.UID()
    # Each slice stands in as a file of its own, since the series may be any choice of the frames of any
    # number of files, whose UIDs an anonymiser may have made equal.
    real = {hd.UID(): reference for reference in source.references}
    planes = [stored_plane(one) for one in scored.source.slices]
    images = []
    for uid, plane in zip(real, planes, strict=True):
        image = source.stand_in(uid)
        image.FrameOfReferenceUID = frame_of_reference
        image.Rows, image.Columns = masks[0].shape
        image.SliceThickness = _decimals([source.thickness_mm or scored.source.step_mm or 1])[0]
        _place(image, planes[0], plane[:, 2])
        images.append(image)
    segment = hd.seg.SegmentDescription(
        segment_number=1,
        segment_label=f"Suspected lesion (research{', incomplete' if mask_caution(scored) else ''})",
        segmented_property_category=codes.SCT.MorphologicallyAbnormalStructure,
        segmented_property_type=LESION,
        algorithm_type=hd.seg.SegmentAlgorithmTypeValues.AUTOMATIC,
        algorithm_identification=algorithm(scored.card),
        anatomic_regions=[codes.SCT.Brain],
        display_color=hd.color.CIELabColor.from_rgb(255, 143, 102),
    )
    made = hd.seg.Segmentation(
        images,
        np.stack(masks),
        hd.seg.SegmentationTypeValues.BINARY,
        [segment],
        content_label="RESEARCH",
        content_description=DISCLAIMER,
        omit_empty_frames=any(mask.any() for mask in masks),
        **new_series(9002, "lesions"),
    )
    _point_at_sources(made, real)
    made.ReferencedSeriesSequence[0].ReferencedInstanceSequence = source.files
    return source.finish(made)


def _decimals(values: np.ndarray | list[float]) -> list[str]:
    return [format_number_as_ds(round(float(value), 9)) for value in values]


def _place(image: Dataset, plane: np.ndarray, origin: np.ndarray) -> None:
    width, height = np.linalg.norm(plane[:, :2], axis=0)
    image.PixelSpacing = _decimals([height, width])
    image.ImageOrientationPatient = _decimals([*plane[:, 0] / width, *plane[:, 1] / height])
    image.ImagePositionPatient = _decimals(origin)


def _point_at_sources(made: Dataset, real: dict[hd.UID, Reference]) -> None:
    for frame in made.PerFrameFunctionalGroupsSequence:
        for item in frame.DerivationImageSequence[0].SourceImageSequence:
            real[item.ReferencedSOPInstanceUID].write_into(item)
    made.SourceImageSequence = [reference.write_into(Dataset()) for reference in dict.fromkeys(real.values())]
