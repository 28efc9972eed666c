"""The mask of a series as NIfTI, in the source's geometry."""

import gzip
from pathlib import Path
from typing import Any

import nibabel
import numpy as np
from numpy.typing import NDArray

from pbd_viewer import DISCLAIMER
from pbd_viewer.core.atomic import atomic_write, check_targets
from pbd_viewer.core.errors import PbdError, WrongUsage
from pbd_viewer.core.export.stored_masks import (
    grid_objection,
    mask_caution,
    mask_objection,
    stored_masks,
    stored_plane,
)
from pbd_viewer.core.images.nifti import stored_layout
from pbd_viewer.core.images.series import Series, Slice
from pbd_viewer.core.images.tags import read_dataset, stated_mm
from pbd_viewer.core.records.scoring import ScoredSeries

_LPS_TO_RAS = np.diag([-1.0, -1.0, 1.0, 1.0])
_GEOMETRY = (
    *("pixdim", "xyzt_units", "qform_code", "sform_code", "srow_x", "srow_y", "srow_z"),
    *("quatern_b", "quatern_c", "quatern_d", "qoffset_x", "qoffset_y", "qoffset_z"),
)
_INCOMPLETE = "PBD Viewer research mask. INCOMPLETE: some slices were not assessed."
_OFF_GRID = 0.1
"""How far a slice may lie from its place in an even stack, in steps."""


def check_nifti_name(path: Path) -> None:
    if not path.name.lower().endswith((".nii", ".nii.gz")):
        raise WrongUsage(f"{path}: a NIfTI file's name must end in .nii or .nii.gz")


def write_nifti_mask(scored: ScoredSeries, path: Path, *, overwrite: bool = False) -> str:
    """1 within a finding and 0 elsewhere. Nothing but the geometry comes from the source's header.

    Returns a caution, if slices are missing or were not assessed.
    """
    series = scored.source
    check_nifti_name(path)
    if objection := mask_objection(scored) or grid_objection(series):
        raise PbdError(f"{series.slices[0].path}: there is no mask, because {objection}")
    check_targets([path], series.files(), overwrite=overwrite)
    masks = list(stored_masks(scored))
    image = _like_nifti(series, masks) if series.format == "nifti" else _from_slices(series, masks)
    image.header["descrip"] = f"PBD Viewer mask. {DISCLAIMER}"
    if caution := mask_caution(scored):
        image.header["descrip"] = _INCOMPLETE
    content = image.to_bytes()
    with atomic_write(path, overwrite=overwrite) as stream:
        stream.write(gzip.compress(content, 6, mtime=0) if path.suffix.lower() == ".gz" else content)
    return caution


def _like_nifti(series: Series, masks: list[NDArray[np.bool_]]) -> Any:
    header, axes = stored_layout(series.slices[0].source)
    voxels = np.zeros((*header.get_data_shape(), 1, 1)[:3], np.uint8)
    for one, mask in zip(series.slices, masks, strict=True):
        voxels.transpose(axes)[one.frame - 1] = mask
    kind = nibabel.Nifti2Image if isinstance(header, nibabel.Nifti2Header) else nibabel.Nifti1Image
    image = kind(voxels, None)
    for field in _GEOMETRY:
        image.header[field] = header[field]
    return image


def _from_slices(series: Series, masks: list[NDArray[np.bool_]]) -> Any:
    """Axes i, j and k are the stored columns, the stored rows and the slices."""
    first = series.slices[0]
    places, affine = _stack(series) if first.geometry else (np.arange(len(masks)), None)
    voxels = np.zeros((*masks[0].shape[::-1], places.max() + 1), np.uint8, order="F")
    for place, mask in zip(places, masks, strict=True):
        voxels[..., place] = mask.T
    image = nibabel.Nifti1Image(voxels, affine)
    if affine is not None:
        image.set_sform(affine, "scanner")
        # A qform cannot hold the shear of a tilted stack, and a wrong one is worse than none.
        directions = affine[:3, :3] / np.linalg.norm(affine[:3, :3], axis=0)
        image.set_qform(
            affine, "scanner" if np.allclose(directions.T @ directions, np.eye(3), atol=1e-3) else 0
        )
    elif first.spacing_mm:
        step = _stated_step(first)
        image.header.set_zooms((*first.spacing_mm[:: 1 if first.user_turn.transpose else -1], step or 1))
        if not step:
            # With a unit, a volume could be read off the mask.
            return image
    if first.spacing_mm:
        image.header.set_xyzt_units("mm")
    return image


def _stated_step(one: Slice) -> float | None:
    """For DICOM slices without two positions to measure it from."""
    header = read_dataset(one)
    return stated_mm(header, "SpacingBetweenSlices") or stated_mm(header, "SliceThickness")


def _stack(series: Series) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """Each slice's place in an even stack, where missing slices leave empty planes, and the affine."""
    planes = np.array([stored_plane(one) for one in series.slices])
    right, down, origin = planes[0].T
    offsets = planes[:, :, 2] - origin
    across = np.cross(right, down) / np.linalg.norm(np.cross(right, down))
    if len(planes) == 1:
        places, across = np.zeros(1, np.intp), across * (_stated_step(series.slices[0]) or 1)
    else:
        gaps = np.linalg.norm(np.diff(offsets, axis=0), axis=1)
        places = np.cumsum([0, *np.rint(gaps / max(gaps.min(), 1e-3))]).astype(np.intp)
        across = offsets[-1] / max(places[-1], 1)
        error = np.linalg.norm(offsets - np.outer(places, across), axis=1).max()
        if gaps.min() < 1e-3:
            raise PbdError(
                f"{series.slices[0].path}: several of its slices lie in one place, so there is no mask"
            )
        if error > _OFF_GRID * gaps.min() or places[-1] > 10 * len(planes):
            raise PbdError(
                f"{series.slices[0].path}: its slices are unevenly spaced, which NIfTI cannot describe; "
                "export a DICOM segmentation instead"
            )
    affine = np.eye(4)
    affine[:3] = np.column_stack([right, down, across, origin])
    return places, _LPS_TO_RAS @ affine
