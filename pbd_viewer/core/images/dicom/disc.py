"""A disc's index, the DICOMDIR: where its files lie, and which of its images a scan did not find."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from pbd_viewer.core.images.dicom.elements import Elements
from pbd_viewer.core.images.dicom.frames import series_named
from pbd_viewer.core.images.dicom.values import code
from pbd_viewer.core.images.gathering import Gathering
from pbd_viewer.core.images.series import Series
from pbd_viewer.core.images.walk import lineage

_LEVELS = ("PATIENT", "STUDY", "SERIES")


class Found(NamedTuple):
    """A DICOM file that a scan has met, whole or damaged."""

    path: str
    instance: bytes
    series: Series | None
    gathering: Gathering | None
    """Both are None for an object that is no image."""


class Loss(NamedTuple):
    """The files of one series that the index lists in vain."""

    paths: list[str]
    series: Series | None
    """With the patient and study of the files that were found. None if its whole study is absent."""
    gathering: Gathering | None
    """Holds the files of the series that were found, if any was."""

    @property
    def reason(self) -> str:
        """For the first of its paths."""
        more = f", like {len(self.paths) - 1} more of its series" * (len(self.paths) > 1)
        return f"the disc's index lists this image, but it is absent or unreadable{more}"


class _Entry(NamedTuple):
    parts: list[str]
    record: Elements
    """Its own elements, and those of the records above it."""
    study: int
    series: int


def indexed_files(folder: str, records: Sequence[Elements]) -> Iterator[str]:
    """Those that exist."""

    @cache
    def names(parent: str) -> dict[str, str]:
        found = os.listdir(parent or os.curdir) if os.path.isdir(parent or os.curdir) else []
        return {_plain(name): name for name in found}

    for entry in _entries(records):
        path = folder
        for part in entry.parts:
            path = os.path.join(path, names(path).get(_plain(part), "?"))
        if os.path.isfile(path):
            yield path


def by_folder(files: Iterable[Found]) -> defaultdict[str, list[Found]]:
    """For each absolute folder, the files in it or below it."""
    below = defaultdict(list)
    for file in files:
        for folder in lineage(os.path.dirname(os.path.abspath(file.path))):
            below[folder].append(file)
    return below


def losses(folder: str, records: Sequence[Elements], found: Iterable[Found]) -> Iterator[Loss]:
    """A file counts as found under its name or its UID: people rename files, and anonymisers renew UIDs."""
    known: dict[object, Found] = {}
    for file in found:
        known[_place(file.path)] = known[code(file.instance) or None] = file
    studies: dict[int, Series] = {}
    siblings: dict[int, Found] = {}
    lost = defaultdict(list)
    for entry in _entries(records):
        path, uid = (
            os.path.join(folder, *entry.parts),
            code(entry.record.get("ReferencedSOPInstanceUIDInFile")),
        )
        if met := known.get(_place(path)) or known.get(uid):
            if met.series:
                studies[entry.study], siblings[entry.series] = met.series, met
        elif code(entry.record.get("DirectoryRecordType")) == "IMAGE":
            lost[entry.series].append((path, entry))
    for number, files in lost.items():
        first, sibling = files[0][1], siblings.get(number)
        series = sibling.series if sibling else None
        if series is None and (other := studies.get(first.study)):
            # An index may leave out the date of birth, by which patients are told apart.
            series = replace(series_named(first.record), patient=other.patient, study=other.study)
        yield Loss([path for path, _ in files], series, sibling.gathering if sibling else None)


def _entries(records: Sequence[Elements]) -> Iterator[_Entry]:
    """Each record is taken to follow the one above it, which is how discs are written."""
    above = dict.fromkeys(_LEVELS, 0)
    for number, record in enumerate(records):
        if (kind := code(record.get("DirectoryRecordType"))) in above:
            above[kind] = number
        elif name := code(record.get("ReferencedFileID")):
            patient, study, series = (records[above[level]] for level in _LEVELS)
            parts = name.replace("/", "\\").split("\\")
            yield _Entry(parts, patient | study | series | record, above["STUDY"], above["SERIES"])


def _plain(name: str) -> str:
    """A mount may change a name's case and add a version."""
    return name.strip().casefold().removesuffix(";1").rstrip(".")


def _place(path: str) -> tuple[str, ...]:
    return tuple(map(_plain, os.path.abspath(path).split(os.sep)))
