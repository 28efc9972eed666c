"""A PNG mask for each single-frame input, in a folder that mirrors the input's."""

import os
import re
import sys
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np
import PIL.Image

from pbd_viewer.core.atomic import atomic_write
from pbd_viewer.core.errors import WrongUsage
from pbd_viewer.core.export.stored_masks import stored_masks
from pbd_viewer.core.images.picture import EXIF_TURNS, ORIENTATION_TAG
from pbd_viewer.core.images.series import Listing, Source
from pbd_viewer.core.records.scoring import ScoredSeries

# The last number of a UID, or of IM.0001, is no suffix: without it, files would share a name.
_SUFFIX = re.compile(r"(?<=.)(\.nii\.gz|\.[a-z][a-z0-9]{0,4})$", re.IGNORECASE)
_ORIENTATIONS = {turn: code for code, turn in EXIF_TURNS.items()}


def mask_paths(listing: Listing, given: Iterable[str], folder: Path) -> dict[Source, Path]:
    """Where each mask goes: its input's path, relative to the folder or archive that was given."""
    frames = Counter(one.source for series in listing.series for one in series.slices)
    roots = {os.path.abspath(path) for path in given}
    beside = {os.path.dirname(root) for root in roots}
    paths: dict[Source, Path] = {}
    taken: dict[str, Source] = {}
    for source in (source for source, count in frames.items() if count == 1):
        path = Path(os.path.abspath(source.path))
        # A file that was named, or found through a DICOMDIR that was, counts from the named file's folder.
        above = [parent for parent in path.parents if str(parent) in roots]
        root = above[-1] if above else next((p for p in path.parents if str(p) in beside), path.parent)
        paths[source] = folder / path.parent.relative_to(root) / f"{_SUFFIX.sub('', path.name)}.png"
        name = str(paths[source]) if sys.platform == "linux" else str(paths[source]).casefold()
        if taken.setdefault(name, source) != source:
            raise WrongUsage(
                f"{taken[name].path} and {source.path} would both have the mask {paths[source]}; "
                "rename one, or give a folder that holds both"
            )
    return paths


def write_masks(scored: ScoredSeries, paths: Mapping[Source, Path], *, overwrite: bool = False) -> None:
    """255 within a finding and 0 elsewhere, pixel for pixel on the input as it is stored."""
    series = scored.source
    if not any(one.source in paths for one in series.slices):
        return
    unreadable = {file.path for file in scored.unreadable}
    for one, mask in zip(series.slices, stored_masks(scored), strict=True):
        if one.source in paths and one.path not in unreadable:
            exif = PIL.Image.Exif()
            # Whatever turns the picture by its EXIF tag then turns the mask with it.
            if series.format == "picture" and one.turn in _ORIENTATIONS:
                exif[ORIENTATION_TAG] = _ORIENTATIONS[one.turn]
            with atomic_write(paths[one.source], overwrite=overwrite) as stream:
                PIL.Image.fromarray(mask * np.uint8(255)).save(stream, "PNG", exif=exif or None)
