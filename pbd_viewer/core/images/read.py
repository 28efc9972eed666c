"""The pixels of a slice, on demand and through a capped cache."""

import os
from dataclasses import replace

import numpy as np

from pbd_viewer.core.errors import UnreadableFile
from pbd_viewer.core.images.cache import Cache
from pbd_viewer.core.images.formats import identify
from pbd_viewer.core.images.image import Image
from pbd_viewer.core.images.orientation import turn_image
from pbd_viewer.core.images.refusal import CHANGED, Refused, naming
from pbd_viewer.core.images.scan import open_paths
from pbd_viewer.core.images.series import Slice
from pbd_viewer.core.images.source import Stamp, file_stamp, open_seekable

_images = Cache(32 * 2**20)


def read_image(slice: Slice) -> Image:
    """The slice in display orientation. Its arrays are shared, and so read-only. Safe in any thread."""
    with naming(slice.path):
        version = stamp(slice)
        return _images.fetch((slice, version), lambda: _finished(slice, version), _bytes_of)


def read_uncached(slice: Slice) -> Image:
    """For a single pass over many slices, which would only push the others out of the cache."""
    with naming(slice.path):
        return _finished(slice, stamp(slice))


def read_first_image(path: str | os.PathLike[str]) -> Image:
    """The image of a file, or the first slice of one that holds several."""
    return read_image(slices_of(path)[0])


def slices_of(path: str | os.PathLike[str]) -> list[Slice]:
    """Those of every series in a file. Raises `UnreadableFile` if there are none."""
    listing = open_paths([path])
    if listing.series:
        return [slice for series in listing.series for slice in series.slices]
    skipped = max(listing.skipped, key=lambda skipped: skipped.failed, default=None)
    raise UnreadableFile(
        *((skipped.path, skipped.reason) if skipped else (os.fspath(path), "no images in it"))
    )


def stamp(slice: Slice) -> Stamp:
    """A value that changes whenever a file behind the slice does. Raises `UnreadableFile` if one is gone."""
    if slice.cut is None:
        with naming(slice.path):
            return file_stamp(slice.source)
    files = {part.file: part for part in slice.cut.stack.slices}
    return (hash(tuple(map(stamp, files.values()))),)


def _bytes_of(image: Image) -> int:
    return sum(array.nbytes for array in (image.values, image.colour, image.deep_colour) if array is not None)


def _finished(slice: Slice, version: Stamp) -> Image:
    image = turn_image(_decode(slice, version), slice.user_turn)
    # A verdict must not stand beside the sides or the size of another image.
    if image.values.shape != (slice.rows, slice.columns) or slice.geometry not in (None, image.geometry):
        raise Refused(CHANGED)
    values, colour = np.ascontiguousarray(image.values), image.colour
    values.flags.writeable = False
    if colour is not None:
        colour = np.ascontiguousarray(colour)
        colour.flags.writeable = False
    return (
        image if values is image.values and colour is None else replace(image, values=values, colour=colour)
    )


def _decode(slice: Slice, version: Stamp) -> Image:
    # Each reader is imported when first needed, so that the first image waits for one alone.
    if slice.cut:
        from pbd_viewer.core.images.volume import read_cut

        return read_cut(slice, slice.cut, version, read_uncached)
    source = slice.source
    stream, size = open_seekable(source, version)
    with stream:
        format = identify(stream, source.path)
        if format == "dicom":
            from pbd_viewer.core.images.dicom.pixels import read_dicom

            return read_dicom(slice, version, stream, size)
    if format == "zip" or slice.owner is not None:
        raise Refused(CHANGED)
    if format == "nifti":
        from pbd_viewer.core.images.nifti import read_nifti

        return read_nifti(source, version, slice.frame, slice.volume)
    from pbd_viewer.core.images.picture import read_picture

    return read_picture(source, version, slice.frame, format)
