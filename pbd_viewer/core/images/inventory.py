"""A listing in which every frame has been read, so that it also knows of damage past the headers."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from pbd_viewer.core.errors import UnreadableFile
from pbd_viewer.core.images.read import read_uncached
from pbd_viewer.core.images.series import Listing, Series, Skipped, Slice
from pbd_viewer.core.progress import Progress, silent


@dataclass(frozen=True, slots=True)
class Values:
    """After the rescale and before any window; over all three channels of a colour image."""

    minimum: float
    maximum: float
    mean: float


@dataclass(frozen=True, slots=True)
class Inventory:
    series: tuple[tuple[Series, tuple[Values, ...]], ...]
    """Each series with the slices that could be read, and their values."""
    skipped: tuple[Skipped, ...]


def _values(slice: Slice) -> Values:
    pixels = read_uncached(slice).samples
    low, high = pixels.min().item(), pixels.max().item()
    with np.errstate(over="ignore", invalid="ignore"):
        mean = float(pixels.mean(dtype=np.float64))
    # The sum of the largest floats overflows.
    return Values(low, high, mean if np.isfinite(mean) else float((pixels / pixels.size).sum()))


def take_inventory(listing: Listing, progress: Progress = silent) -> Inventory:
    found = []
    lost: dict[tuple[str, str], list[int]] = {}
    opened: set[str] = set()
    done, total = 0, sum(len(series.slices) for series in listing.series)
    for series in listing.series:
        slices, values = [], []
        for slice in series.slices:
            try:
                values.append(_values(slice))
                slices.append(slice)
                opened.add(slice.path)
            except UnreadableFile as error:
                lost.setdefault((slice.path, error.reason), []).append(slice.frame)
            done += 1
            progress(done, total)
        if missing := len(series.slices) - len(slices):
            note = f"Slices are missing: {missing} of {len(series.slices)} could not be read."
            series = replace(series, slices=tuple(slices), gaps=(*series.gaps, note))
        if slices:
            found.append((series, tuple(values)))
    skipped = (
        Skipped(path, f"{_frames(frames)}: {reason}" if path in opened else reason, failed=True)
        for (path, reason), frames in lost.items()
    )
    return Inventory(tuple(found), (*listing.skipped, *skipped))


def is_listed(series: Series) -> bool:
    """Whether an inventory has the series, as it does if any slice can be read."""
    for slice in series.slices:
        with suppress(UnreadableFile):
            read_uncached(slice)
            return True
    return False


def _frames(frames: list[int]) -> str:
    return f"frame {frames[0]}" if len(frames) == 1 else f"{len(frames)} frames, from frame {min(frames)}"
