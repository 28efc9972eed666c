"""Labelled images: a folder with a subfolder for each class, or a manifest."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

from pbd_viewer.core.detection.headers import header_objection
from pbd_viewer.core.detection.scope import plane_objection
from pbd_viewer.core.errors import PbdError, printable
from pbd_viewer.core.images.reformat import for_verdict
from pbd_viewer.core.images.scan import open_paths
from pbd_viewer.core.images.series import Series, Skipped, Slice
from pbd_viewer.core.progress import Progress, silent
from pbd_viewer.core.validation.labels import Meaning, guess_meaning, resolve_labels
from pbd_viewer.core.validation.manifest import Row, read_manifest
from pbd_viewer.core.validation.results import Case

_MANIFEST = "manifest.csv"
_BIDS_SUBJECT = re.compile(r"sub-[a-z0-9]+")
_MASK = re.compile(r"masks?|.*[_-](mask|seg)(\.\w+)+", re.IGNORECASE)


@dataclass(frozen=True)
class Cohort:
    source: str
    name: str
    cases: tuple[Case, ...]
    skipped: tuple[Skipped, ...] = ()
    notes: tuple[str, ...] = ()
    meanings: Mapping[str, Meaning] = field(default_factory=dict)
    """How each label was read."""


def read_cohort(
    path: str | Path, meanings: Mapping[str, Meaning] | None = None, *, progress: Progress = silent
) -> Cohort:
    """Reads headers only. Raises `UnclearLabels` for labels that are neither usual nor in `meanings`.

    A folder that holds a `manifest.csv` is read through it.
    """
    path = Path(os.path.abspath(path))
    if not os.path.exists(path):
        raise PbdError(
            f"{path}: no such cohort; give a folder with a subfolder for each class, or a manifest"
        )
    if os.path.isfile(path / _MANIFEST):
        path /= _MANIFEST
    read = _from_folders if path.is_dir() or path.suffix.lower() == ".zip" else _from_manifest
    cases, skipped, notes, used = read(path, meanings or {}, progress)
    name = printable(path.parent.name if path.name == _MANIFEST else path.stem)
    return Cohort(str(path), name, tuple(cases), tuple(skipped), (*_read_as(used), *notes), used)


Found = tuple[list[Case], list[Skipped], list[str], dict[str, Meaning]]


def _from_folders(root: Path, told: Mapping[str, Meaning], progress: Progress) -> Found:
    listing = open_paths([root], progress=progress)
    skipped, placed = list(listing.skipped), []
    if root.is_file():
        root = _zipped_folder(root, listing.series, told)
    for series in listing.series:
        places = {Path(each.path).relative_to(root).parts[:-1] for each in series.slices}
        # Slices that were sorted into several folders are not one volume to reslice.
        for each in (for_verdict(series) if len(places) == 1 else series).slices:
            parts = Path(each.path).relative_to(root).parts
            if len(parts) == 1 or _mask_or_hidden(parts):
                skipped.append(
                    Skipped(each.path, "a mask, a hidden file, or not in a class folder", failed=False)
                )
            else:
                placed.append((series, each, parts[0], parts[1].casefold() if len(parts) > 2 else ""))
    if not placed:
        raise PbdError(
            f"{root}: no images in class folders, such as healthy/ and pathological/, and no {_MANIFEST}"
        )
    meanings = resolve_labels(str(root), sorted({label for _, _, label, _ in placed}), told)
    cases, origins = [], set()
    # An anonymiser may give everybody one identifier, and then the folders know better.
    one_identity = len({_header_subject(series) for series in listing.series} - {""}) == 1
    for series, each, label, folder in placed:
        if meanings[label] != "ignore" and _in_scope(series, each, skipped):
            header = "" if one_identity and folder else _header_subject(series)
            named = _named_subject(each)
            origins.add(
                "file headers" if header else "subfolders" if folder else "file names" if named else ""
            )
            cases.append(_case(series, each, meanings[label], header or folder or named))
    notes = []
    if origins - {""}:
        notes.append(f"Subjects come from {' and '.join(sorted(origins - {''}))}.")
    return cases, list(dict.fromkeys(skipped)), notes, meanings


def _zipped_folder(archive: Path, listed: Iterable[Series], told: Mapping[str, Meaning]) -> Path:
    """Zipping a cohort puts its own folder above the classes."""
    places = {Path(each.path).relative_to(archive).parts[:-1] for series in listed for each in series.slices}
    tops = {place[0] if place else "" for place in places}
    if len(tops) != 1 or max(map(len, places)) < 2:
        return archive
    (top,) = tops
    return archive if guess_meaning(top) or top.casefold() in map(str.casefold, told) else archive / top


def _mask_or_hidden(parts: Iterable[str]) -> bool:
    return any(part.startswith(".") or _MASK.fullmatch(part) for part in parts)


def _from_manifest(manifest: Path, told: Mapping[str, Meaning], progress: Progress) -> Found:
    rows = read_manifest(manifest)
    labelled = [row for row in rows if row.label]
    if not labelled:
        raise PbdError(f"{manifest}: no row has both a path and a label")
    meanings = resolve_labels(str(manifest), sorted({row.label for row in labelled}), told)
    wanted = [row for row in labelled if meanings[row.label] != "ignore"]
    listing = open_paths(dict.fromkeys(_container(row.path) for row in wanted), progress=progress)
    index, reasons = (
        _index(listing.series),
        {os.path.abspath(each.path): each.reason for each in listing.skipped},
    )
    named = {row.path for row in wanted}
    skipped = [each for each in listing.skipped if each.failed and os.path.abspath(each.path) not in named]
    cases: dict[Slice, tuple[Row, Case]] = {}
    repeated = 0
    for row in wanted:
        found = _slices_of(row, index.get(row.path, []))
        if not found:
            absent = f"it has no frame {row.frame}" if row.frame and row.path in index else "no image there"
            skipped.append(
                Skipped(row.path, f"{reasons.get(row.path, absent)} (line {row.line})", failed=True)
            )
        for series, each in found:
            if not _in_scope(series, each, skipped):
                continue
            subject = row.subject or _header_subject(series) or _named_subject(each)
            case = _case(series, each, meanings[row.label], subject, row.site)
            earlier, kept = cases.setdefault(each, (row, case))
            if kept != case:
                raise PbdError(
                    f"{manifest}: lines {earlier.line} and {row.line} give {each.path} different labels, "
                    "subjects or sites"
                )
            repeated += earlier is not row
    notes = []
    if len(labelled) < len(rows):
        notes.append(f"Rows with no label, left out: {len(rows) - len(labelled):,}.")
    if repeated:
        notes.append(f"Images listed again, and counted once: {repeated:,}.")
    places = Counter(subject for subject, _ in {(r.subject, r.site) for r in wanted if r.subject and r.site})
    if travelled := sum(count > 1 for count in places.values()):
        notes.append(
            f"Subjects listed at several sites, and counted as one person each: {travelled:,}. If each site "
            "numbers its own, give them different names."
        )
    return [case for _, case in cases.values()], list(dict.fromkeys(skipped)), notes, meanings


def _container(path: str) -> str:
    """The archive that a path leads into, or else the path."""
    return (
        path
        if os.path.exists(path)
        else next((str(p) for p in Path(path).parents if os.path.isfile(p)), path)
    )


def _index(listed: Iterable[Series]) -> dict[str, list[tuple[Series, Slice]]]:
    """The slices under each path that a row can name: a file, a folder or an archive."""
    index = defaultdict(list)
    for series in listed:
        for each in series.slices:
            path, previous = os.path.abspath(each.path), ""
            while path != previous:
                index[path].append((series, each))
                path, previous = os.path.dirname(path), path
    return index


def _slices_of(row: Row, found: list[tuple[Series, Slice]]) -> list[tuple[Series, Slice]]:
    chosen = []
    for series, pairs in groupby(found, lambda pair: pair[0]):
        slices = [
            each
            for _, each in pairs
            if row.frame in (None, each.frame)
            and not _mask_or_hidden(each.path.removeprefix(row.path).split(os.sep))
        ]
        # A whole volume is learnt in the plane in which it will be judged.
        whole = row.frame is None and len(slices) == len(series.slices)
        chosen += [(series, each) for each in (for_verdict(series).slices if whole else slices)]
    return chosen


def _header_subject(series: Series) -> str:
    return (series.patient.id or series.patient.name).strip().casefold()


def _named_subject(one: Slice) -> str:
    found = _BIDS_SUBJECT.match(os.path.basename(one.path).casefold())
    return found.group() if found else ""


def _case(series: Series, one: Slice, meaning: Meaning, subject: str, site: str = "") -> Case:
    # Whoever it is, the slices of one study or one volume are one person's.
    unknown = series.study.uid or (series.key if len(series.slices) > 1 else "")
    return Case(one, meaning == "pathological", subject or unknown, site, subject_known=bool(subject))


def _in_scope(series: Series, one: Slice, skipped: list[Skipped]) -> bool:
    """No model is ever asked about what its header rules out. Such a file joins `skipped`."""
    if objection := header_objection(series) or plane_objection(one.geometry):
        skipped.append(Skipped(one.path, objection, failed=False))
    return not objection


def _read_as(meanings: Mapping[str, Meaning]) -> list[str]:
    kinds = {"healthy": "Read as healthy", "pathological": "Read as pathological", "ignore": "Left out"}
    labels = {kind: [label for label, meaning in meanings.items() if meaning == kind] for kind in kinds}
    return [
        f"{kinds[kind]}: {', '.join(f'“{name}”' for name in each)}."
        for kind, each in labels.items()
        if each not in ([], [kind])
    ]
