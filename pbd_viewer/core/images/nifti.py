"""NIfTI volumes. Each volume of a 4D file is a series."""

import gzip
import math
import os
import threading
import weakref
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import IO, Any, cast

import numpy as np
from nibabel.nifti1 import Nifti1Header
from nibabel.nifti2 import Nifti2Header
from numpy.typing import NDArray

from pbd_viewer.core.images.cache import Cache
from pbd_viewer.core.images.formats import GZIP
from pbd_viewer.core.images.image import Image, from_rgb, rescaled
from pbd_viewer.core.images.orientation import (
    as_vector,
    dot,
    normal,
    plane_of,
    standard_turn,
    turn_image,
    unit,
    upright,
)
from pbd_viewer.core.images.refusal import (
    CHANGED,
    CUT_SHORT,
    MOST_FRAMES,
    NotAnImage,
    Refused,
    check_size,
    naming,
)
from pbd_viewer.core.images.series import Geometry, Series, Slice, Source, Spacing, Turn
from pbd_viewer.core.images.source import MOST_BYTES_HELD, Stamp, open_stream, read_up_to

_RAS_TO_LPS = np.array([[-1], [-1], [1]])
_MILLIMETRES = {1: 1000.0, 3: 0.001}
"""For each of the format's codes for metres and microns."""
_CIFTI_INTENTS = range(3000, 3100)
_Y_UP = Turn(flip_vertical=True)
"""How other viewers draw a volume that has no orientation."""
_MOST_SLICES = 20 * MOST_FRAMES
"""In all the volumes of a file together."""
_DEFLATE_RATIO = 1032
"""The most that gzip can compress."""

_PLACEHOLDER = (
    "The file's affine is the identity, which is often a placeholder: sides and sizes may be wrong."
)

_files = Cache(0, fewest=4)
_volumes = Cache(32 * 2**20, fewest=2)


@dataclass(frozen=True)
class _Layout:
    header: Any
    shape: tuple[int, ...]
    volumes: int
    dtype: np.dtype[Any]
    offset: int
    slope: float
    intercept: float
    affine: NDArray[np.float64] | None
    """From voxel indices to LPS millimetres."""
    zooms: tuple[float, ...]
    axes: tuple[int, ...]
    """The axes of the slices, of their rows and of their columns."""

    @property
    def volume_bytes(self) -> int:
        return math.prod(self.shape) * self.dtype.itemsize

    @property
    def spacing(self) -> Spacing | None:
        height, width = self.zooms[self.axes[1]], self.zooms[self.axes[2]]
        if self.affine is None and not self._has_unit and set(self.zooms) == {1}:
            return None  # What writers leave when they are given a bare array.
        return (height, width) if 1e-6 < height < 1e4 and 1e-6 < width < 1e4 else None

    @property
    def _has_unit(self) -> bool:
        return bool(int(self.header["xyzt_units"]) & 7)

    @property
    def notes(self) -> tuple[str, ...]:
        identity = self.affine is not None and np.array_equal(self.affine, _RAS_TO_LPS * np.eye(3, 4))
        return (_PLACEHOLDER,) * (identity and not self._has_unit)

    def geometry(self, index: int) -> Geometry | None:
        if self.affine is None:
            return None
        across, down, right = (self.affine[:, axis] for axis in self.axes)
        return Geometry(as_vector(self.affine[:, 3] + index * across), unit(right), unit(down))

    @property
    def turn(self) -> Turn:
        return _Y_UP if self.affine is None else standard_turn(self.geometry(0))


def _plain(stream: IO[bytes]) -> IO[bytes]:
    zipped = stream.read(2) == GZIP
    stream.seek(0)
    return cast(IO[bytes], gzip.GzipFile(fileobj=stream)) if zipped else stream


def _affine(header: Any) -> NDArray[np.float64] | None:
    header = header.copy()
    header["pixdim"][0] = -1 if header["pixdim"][0] < 0 else 1
    header["pixdim"][1:4] = np.abs(header["pixdim"][1:4])
    for form_code, form in (("sform_code", header.get_sform), ("qform_code", header.get_qform)):
        if header[form_code] > 0:
            affine = form()[:3] * _RAS_TO_LPS
            if np.isfinite(affine).all() and abs(np.linalg.det(affine[:, :3])) > 1e-30:
                return affine
    return None


def _read_layout(stream: IO[bytes]) -> _Layout:
    head = stream.read(Nifti2Header.sizeof_hdr)
    kind = Nifti2Header if head[4:7] in (b"n+2", b"ni2") else Nifti1Header
    header: Any = kind(head[: kind.sizeof_hdr], check=False)  # The checks would print.
    if header["magic"].item()[1:2] == b"i":
        raise Refused("NIfTI as a .hdr and .img pair is not supported; save it as one .nii file")
    if int(header["intent_code"]) in _CIFTI_INTENTS:
        raise NotAnImage("a CIFTI table of connectivity, not an image")
    sizes = (*map(int, header.get_data_shape()), 1, 1, 1)
    shape, volumes = sizes[:3], math.prod(sizes[3:])
    scale = _MILLIMETRES.get(int(header["xyzt_units"]) & 7, 1.0)
    affine = _affine(header)
    if affine is not None:
        affine = affine * scale
    lengths = (
        np.abs(header["pixdim"][1:4]) * scale if affine is None else np.linalg.norm(affine[:, :3], axis=0)
    )
    zooms = tuple(float(f"{length:.7g}") for length in lengths)
    # Tools reorder the axes freely. The slices that the scanner made lie across the one coarse axis.
    coarse = max((2, 1, 0), key=lambda axis: (shape[axis] == 1, zooms[axis]))
    across = coarse if shape[coarse] == 1 or zooms[coarse] > 1.5 * sorted(zooms)[1] else 2
    axes = across, *(axis for axis in (2, 1, 0) if axis != across)
    check_size(shape[axes[1]], shape[axes[2]], shape[across])
    check_size(1, 1, volumes)
    if volumes * shape[across] > _MOST_SLICES:
        raise Refused(f"its volumes together are over the limit of {_MOST_SLICES:,} frames")
    dtype = header.get_data_dtype()
    if not dtype.itemsize:
        raise Refused("its type of voxel is not supported")
    slope, intercept = float(header["scl_slope"]), float(header["scl_inter"])
    if not slope or not math.isfinite(slope + intercept):
        slope, intercept = 1.0, 0.0
    offset = max(header.get_data_offset(), kind.single_vox_offset)
    return _Layout(header, shape, volumes, dtype, offset, slope, intercept, affine, zooms, axes)


def list_nifti(source: Source, stream: IO[bytes], size: int) -> Iterator[Series]:
    plain = _plain(stream)
    layout = _read_layout(plain)
    if layout.offset + layout.volumes * layout.volume_bytes > size * (
        1 if plain is stream else _DEFLATE_RATIO
    ):
        raise Refused(f"{CUT_SHORT}: it ends before its voxels do")
    count, rows, columns = (layout.shape[axis] for axis in layout.axes)
    stored = Slice(
        source.path, 1, rows, columns, layout.spacing, archive=source.archive, member=source.member
    )
    slices = [
        upright(replace(stored, frame=index + 1, geometry=layout.geometry(index)), layout.turn)
        for index in range(count)
    ]
    geometry, step = layout.geometry(0), None
    if geometry and layout.affine is not None and count > 1:
        step = dot(as_vector(layout.affine[:, layout.axes[0]]), normal(geometry))
        if step < 0:
            step, slices = -step, slices[::-1]
    for volume in range(layout.volumes):
        mark, label = (f"#{volume + 1}", f" (volume {volume + 1} of {layout.volumes})")
        if layout.volumes == 1:
            mark = label = ""
        yield Series(
            key=source.key + mark,
            uid=source.path + mark,
            format="nifti",
            modality="",
            plane=plane_of(geometry),
            description=os.path.basename(source.path) + label,
            slices=tuple(replace(slice, volume=volume) if volume else slice for slice in slices),
            step_mm=step,
            doubts=layout.notes,
        )


def stored_layout(source: Source) -> tuple[Any, tuple[int, ...]]:
    """The file's header, and the voxel axes of its slices, their stored rows and their stored columns."""
    with naming(source.path):
        layout = _File(source).layout
    return layout.header, layout.axes


class _File:
    """A packed file stays open between volumes, because it can only seek by unpacking from its start."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._lock = threading.Lock()
        self._streams = ExitStack()
        self._plain: IO[bytes] | None = None
        weakref.finalize(self, self._streams.close)
        with self._streams:
            stream = self._open()
            self.packed = bool(source.archive) or isinstance(stream, gzip.GzipFile)
            self.layout = _read_layout(stream)

    def _open(self) -> IO[bytes]:
        return _plain(self._streams.enter_context(open_stream(self._source)[0]))

    def voxels(self, volume: int, first: int, count: int) -> NDArray[Any]:
        """Some planes of a volume, along its last axis."""
        layout = self.layout
        plane_bytes = layout.volume_bytes // layout.shape[2]
        last = (volume + 1, first + count) == (layout.volumes, layout.shape[2])
        with self._lock:
            plain, self._plain = self._plain or self._open(), None
            try:
                plain.seek(layout.offset + volume * layout.volume_bytes + first * plane_bytes)
                content = read_up_to(plain, count * plane_bytes)
                if last:
                    plain.read(1)  # The checksum is compared on reaching the end.
                elif self.packed:
                    self._plain = plain
            finally:
                if self._plain is None:
                    self._streams.close()
        if len(content) < count * plane_bytes:
            raise Refused(CUT_SHORT)
        return np.frombuffer(content, layout.dtype).reshape((*layout.shape[:2], count), order="F")


def read_nifti(source: Source, version: Stamp, frame: int, volume: int) -> Image:
    # A forked process must not share the file's position with its parent.
    file = _files.fetch((source, version, os.getpid()), lambda: _File(source), lambda _: 0)
    layout, index = file.layout, frame - 1
    across, planes = layout.axes[0], layout.shape[2]
    if not (0 <= index < layout.shape[across] and volume < layout.volumes):
        raise Refused(CHANGED)
    if (file.packed or across != 2) and layout.volume_bytes <= MOST_BYTES_HELD:
        voxels = _volumes.fetch(
            (source, version, volume), lambda: file.voxels(volume, 0, planes), lambda held: held.nbytes
        )
        stored = voxels.transpose(layout.axes)[index].copy()
    elif across == 2:
        stored = file.voxels(volume, index, 1)[..., 0].T
    else:
        stored = np.stack([file.voxels(volume, k, 1)[..., 0].take(index, across) for k in range(planes)])
    if stored.dtype.names:
        image = from_rgb(np.stack([stored[channel] for channel in "RGB"], axis=-1))
    else:
        image = Image(
            rescaled(np.abs(stored) if stored.dtype.kind == "c" else stored, layout.slope, layout.intercept)
        )
    return turn_image(replace(image, spacing_mm=layout.spacing, geometry=layout.geometry(index)), layout.turn)
