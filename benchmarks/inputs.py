"""Studies of any size, made from the phantoms. Every slice has its own noise, so no cache can help."""

from collections.abc import Container
from pathlib import Path

import numpy as np
import pydicom
from numpy.typing import NDArray
from PIL import Image
from pydicom.uid import generate_uid
from scipy import ndimage

from pbd_viewer.core.samples import HEALTHY_PHANTOM, LESION_PHANTOM


def phantom_pixels(*, lesion: bool, size: int) -> NDArray[np.uint16]:
    stored = pydicom.dcmread(LESION_PHANTOM if lesion else HEALTHY_PHANTOM).pixel_array
    resized = Image.fromarray(stored.astype(np.float32)).resize((size, size), Image.Resampling.BILINEAR)
    return np.asarray(resized).astype(np.uint16)


def write_series(
    folder: Path,
    count: int,
    *,
    size: int = 256,
    lesions: Container[int] = (),
    seed: int = 0,
    **header: object,
) -> Path:
    """An axial DICOM series with a lesion on the slices named. `header` overrides attributes."""
    folder.mkdir(parents=True, exist_ok=True)
    random = np.random.default_rng(seed)
    heads = [phantom_pixels(lesion=lesion, size=size) for lesion in (False, True)]
    dataset = pydicom.dcmread(HEALTHY_PHANTOM)
    dataset.PixelSpacing = [round(dataset.PixelSpacing[0] * dataset.Rows / size, 6)] * 2
    dataset.Rows = dataset.Columns = size
    dataset.SeriesInstanceUID = generate_uid(entropy_srcs=[folder.name, str(seed)])
    dataset.SeriesDescription = "Synthetic T2"
    for keyword, value in header.items():
        setattr(dataset, keyword, value)
    for index in range(count):
        dataset.InstanceNumber = index + 1
        dataset.ImagePositionPatient[2] = round(index * min(5, 140 / count), 3)
        dataset.SOPInstanceUID = generate_uid(entropy_srcs=[dataset.SeriesInstanceUID, str(index)])
        dataset.PixelData = (
            heads[index in lesions] + random.integers(0, 8, (size, size), np.uint16)
        ).tobytes()
        dataset.save_as(folder / f"{index + 1:05}.dcm", enforce_file_format=True)
    return folder


def write_cohort(folder: Path, subjects: int, each: int, *, size: int = 256) -> Path:
    """Two classes. Each subject's head is bent its own way, or all would count as copies of one image."""
    random = np.random.default_rng(0)
    heads = [phantom_pixels(lesion=lesion, size=size) / 4 for lesion in (False, True)]
    for subject in range(subjects):
        own = folder / ("healthy", "tumour")[subject % 2] / f"subject-{subject}"
        own.mkdir(parents=True)
        bend = ndimage.zoom(random.normal(0, size / 40, (2, 5, 5)), (1, size / 5, size / 5))
        head = ndimage.map_coordinates(heads[subject % 2], np.indices((size, size)) + bend, order=1)
        for index in range(each):
            _save_picture(head, own / f"{index + 1}.png", random)
    return folder


def _save_picture(head: NDArray[np.floating], path: Path, random: np.random.Generator) -> None:
    moved = np.roll(head, random.integers(-len(head) // 20, len(head) // 20, 2).tolist(), (0, 1))
    grey = (moved * random.uniform(0.8, 1) + random.integers(0, 3, head.shape)).clip(0, 255)
    Image.fromarray(grey.astype(np.uint8)).save(path, compress_level=1)


def write_pictures(
    folder: Path, count: int, *, size: int = 256, lesions: Container[int] = (), seed: int = 0
) -> Path:
    """PNG files, each moved by a few pixels."""
    folder.mkdir(parents=True, exist_ok=True)
    random = np.random.default_rng(seed)
    heads = [phantom_pixels(lesion=lesion, size=size) / 4 for lesion in (False, True)]
    for index in range(count):
        _save_picture(heads[index in lesions], folder / f"{index + 1:05}.png", random)
    return folder
