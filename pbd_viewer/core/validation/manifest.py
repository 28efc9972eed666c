"""A cohort's manifest, as spreadsheets save it."""

import csv
import io
import os
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from ftfy import guess_bytes

from pbd_viewer.core.errors import PbdError

# The first name is ours; the others are used only where it is absent.
_COLUMNS = {
    "path": ("path", "filepath", "imagepath", "file", "filename", "image"),
    "label": ("label", "labels", "class", "diagnosis"),
    "subject": tuple(
        noun + ending
        for noun in ("subject", "patient", "participant")
        for ending in ("", "id", "s", "no", "number")
    ),
    "site": ("site", "siteid", "hospital", "centre", "center", "institution"),
    "frame": ("frame",),
}
_NO_VALUE = {"", "-", "–", "—", "?", "na", "n/a", "#n/a", "nan", "null", "none", "unknown"}
_HEADER_WITHIN_ROWS = 50


@dataclass(frozen=True)
class Row:
    line: int
    path: str
    label: str
    subject: str
    site: str
    frame: int | None


def read_manifest(manifest: Path) -> list[Row]:
    """The rows that name a file, with paths made absolute."""
    try:
        rows = list(_rows(manifest, guess_bytes(manifest.read_bytes())[0].lstrip("\ufeff")))
    except OSError as error:
        raise PbdError(f"{manifest}: cannot be read ({error.strerror or error})") from error
    except csv.Error as error:
        raise PbdError(f"{manifest}: not a well-formed CSV file ({error})") from error
    # A dash is a label beside a plus, and otherwise an empty cell.
    signed = any(row.label == "+" for row in rows)
    return [row if signed or row.label != "-" else replace(row, label="") for row in rows]


def _rows(manifest: Path, text: str) -> Iterator[Row]:
    lines = io.StringIO(text, newline="").readlines()
    start, separator, header = _find_header(manifest, lines)
    columns = _columns(header)
    if twice := [name for name, index in columns.items() if header.count(header[index]) > 1]:
        raise PbdError(f"{manifest}: two columns are named '{twice[0]}'")
    if "label" not in header and len(rivals := [name for name in _COLUMNS["label"] if name in header]) > 1:
        raise PbdError(
            f"{manifest}: both '{rivals[0]}' and '{rivals[1]}' could hold the label; name one 'label'"
        )
    table = csv.reader(lines[start + 1 :], delimiter=separator, skipinitialspace=separator != "\t")
    for cells in table:
        line = start + 1 + table.line_num
        if _names(cells) == header:
            continue
        if any(cell.strip() for cell in cells[len(header) :]):
            raise PbdError(
                f"{manifest}, line {line}: more cells than the header has; quote any '{separator}' in a cell"
            )
        # Spreadsheets, and our own exports, guard text with an apostrophe.
        row = {
            name: cells[i].strip().removeprefix("'") if i < len(cells) else "" for name, i in columns.items()
        }
        if any("\n" in cell or "\r" in cell for cell in row.values()):
            raise PbdError(
                f"{manifest}, line {line}: a cell runs over several lines; is a quotation mark unclosed?"
            )
        if not row["path"]:
            if row["label"]:
                raise PbdError(f"{manifest}, line {line}: the label '{row['label']}' has no path")
            continue
        frame = _value(row.get("frame", ""))
        if frame and not (frame.isdecimal() and int(frame) > 0):
            raise PbdError(f"{manifest}, line {line}: the frame '{frame}' is not a whole number from 1")
        yield Row(
            line,
            _resolve(manifest, row["path"]),
            row["label"] if _value(row["label"]) or row["label"].casefold() in ("none", "-") else "",
            _value(row.get("subject", "")),
            _value(row.get("site", "")),
            int(frame) if frame else None,
        )


def _find_header(manifest: Path, lines: list[str]) -> tuple[int, str, list[str]]:
    """The line and the separator that give a path and a label column. Titles may stand above them."""
    for index, line in enumerate(lines[:_HEADER_WITHIN_ROWS]):
        for separator in ",;\t|":
            header = _names(next(csv.reader([line], delimiter=separator), []))
            if {"path", "label"} <= _columns(header).keys():
                return index, separator, header
    if any("\0" in line for line in lines):
        raise PbdError(f"{manifest}: not a CSV file; in a spreadsheet, save it as CSV UTF-8")
    raise PbdError(f"{manifest}: no header row names the columns 'path' and 'label'")


def _names(cells: list[str]) -> list[str]:
    return [re.sub(r"[\W_]", "", cell.casefold()) for cell in cells]


def _columns(header: list[str]) -> dict[str, int]:
    found = {column: [header.index(n) for n in names if n in header] for column, names in _COLUMNS.items()}
    return {column: indices[0] for column, indices in found.items() if indices}


def _value(cell: str) -> str:
    """One spelling for what a person would read as one value, so that no subject becomes two."""
    text = " ".join(unicodedata.normalize("NFKC", cell).casefold().split())
    return "" if text in _NO_VALUE else re.sub(r"^0*(\d+)(?:[.,]0+)?$", r"\1", text)


def _resolve(manifest: Path, cell: str) -> str:
    # Forward slashes work on every system, so a manifest written on Windows works elsewhere.
    path = os.path.abspath(manifest.parent / cell.strip('"').replace("\\", "/"))
    # macOS spells an accent as a second character, and other systems tell the two spellings apart.
    spellings = (path, unicodedata.normalize("NFC", path), unicodedata.normalize("NFD", path))
    return next(filter(os.path.exists, spellings), path)
