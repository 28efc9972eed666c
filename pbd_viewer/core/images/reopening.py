"""What becomes of a listing when paths are opened that overlap it."""

import os
from collections.abc import Iterable, Sequence

from pbd_viewer.core.images.series import UNTURNED, Listing, Series, Slice, Turn
from pbd_viewer.core.images.walk import lineage


class Turns:
    """How the user has rotated and flipped each picture, which a new scan of its file does not know."""

    def __init__(self) -> None:
        self._turns: dict[tuple[str, int], Turn] = {}

    def note(self, series: Series) -> None:
        self._turns |= {_name(one): one.user_turn for one in series.slices}

    def restored(self, series: Series) -> Series:
        if not self._turns:
            return series
        from pbd_viewer.core.images.orientation import can_turn, turned_by

        if not can_turn(series) or any(one.user_turn != UNTURNED for one in series.slices):
            return series
        turns = [self._turns.get(_name(one), UNTURNED) for one in series.slices]
        return series if set(turns) == {UNTURNED} else turned_by(series, turns)


def _name(one: Slice) -> tuple[str, int]:
    return os.path.abspath(one.path), one.frame


def reopen(listing: Listing, opened: Iterable[str], paths: Sequence[str]) -> tuple[Listing, list[str]]:
    """The part of `listing` that stands, and the paths that must be scanned after `paths` to renew the rest.

    The files may have changed since they were listed, and one file of a series must not take its place.
    """
    above = frozenset().union(*map(lineage, map(_root, paths)))
    wider = [each for each in opened if each not in paths and _root(each) in above]
    roots = {*map(_root, [*paths, *wider])}

    def renewed(file: str) -> bool:
        file = os.path.abspath(file)
        return file in roots or not roots.isdisjoint(lineage(os.path.dirname(file)))

    stale = {each for each in listing.series if any(map(renewed, each.files()))}
    elsewhere = sorted({file for each in stale for file in each.files() if not renewed(file)})
    standing = Listing(
        tuple(each for each in listing.series if each not in stale),
        tuple(each for each in listing.skipped if not renewed(each.path)),
    )
    return standing, [*wider, *elsewhere]


def _root(path: str) -> str:
    """A disc's index stands for its folder."""
    path = os.path.abspath(path)
    return os.path.dirname(path) if os.path.basename(path).upper() == "DICOMDIR" else path
