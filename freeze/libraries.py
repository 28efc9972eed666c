"""The shared libraries of the Linux build: all that a bare system lacks, and no more."""

import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

from PyInstaller.depend.bindepend import get_imports

from freeze import Entry
from freeze.icu import smaller_icu_data

# Printing needs the system's own CUPS. A newer C++ runtime than ours may be needed by what it loads.
_LEFT_TO_THE_SYSTEM = re.compile(r"lib(cups|stdc\+\+|gcc_s)\.so")
# PyInstaller leaves these out for the sake of graphics drivers. Qt links them, but the app loads no driver.
_ADDED = re.compile(r"lib(E?GL|GLX|GLdispatch|xcb|wayland-\w+)\.so")


def needed_libraries(binaries: list[Entry]) -> list[Entry]:
    """What the extension modules and the Qt plug-ins that are left link to."""
    known = {Path(each[0]).name: each for each in binaries if each[2] == "BINARY"}
    waiting = [
        each
        for each in binaries
        if each[2] == "EXTENSION" or re.search("/plugins/|libpython|providers_", each[0])
    ]
    needed: dict[str, Entry] = {}
    while waiting:
        entry = waiting.pop()
        if entry[0] in needed:
            continue
        needed[entry[0]] = entry
        linked = subprocess.check_output(["objdump", "-p", entry[1]], text=True)
        for name in re.findall(r"NEEDED\s+(\S+)", linked):
            if _ADDED.match(name) and name not in known and (path := dict(get_imports(entry[1]))[name]):
                known[name] = name, path, "BINARY"
            if name in known and not _LEFT_TO_THE_SYSTEM.match(name):
                waiting.append(known[name])
    return [(name, _best_copy(name, source), kind) for name, source, kind in needed.values()]


def _best_copy(name: str, source: str) -> str:
    # Some wheels pad these small libraries to 2 MB.
    if padded := re.search(r"/(libXau|libgomp)-\w+(\.so\.\d+)", name):
        return subprocess.check_output(["gcc", f"-print-file-name={padded[1]}{padded[2]}"], text=True).strip()
    # A Python that brings its own library needs that one, and Qt is content with it.
    own = Path(sys.base_prefix, "lib", name)
    return str(own) if "/" not in name and own.exists() else source


def with_one_fortran(binaries: list[Entry]) -> list[Entry]:
    """SciPy brings the same runtime twice. The later name becomes a link to the first."""
    copies = sorted(name for name, _, _ in binaries if name.startswith("scipy.libs/libgfortran-"))
    return [
        (each[0], Path(copies[0]).name, "SYMLINK") if each[0] in copies[1:] else each for each in binaries
    ]


def links_to_shared(found: list[Entry], kept: list[Entry]) -> list[Entry]:
    """Where two wheels bring the same library, one copy is kept, and the other wheel finds it by a link."""
    copies = Counter(Path(name).name for name, _, kind in found if kind == "BINARY")
    return [
        (Path(name).name, name, "SYMLINK")
        for name, _, _ in kept
        if copies[Path(name).name] > 1 and "/" in name
    ]


def slimmed(entry: Entry, folder: Path) -> Entry:
    name, source, kind = entry
    # Stripping breaks libraries that a wheel has patched.
    if re.search(r"\.libs/|PySide6/|shiboken6/", source) and "libicudata" not in name:
        return entry
    copy = folder / name
    copy.parent.mkdir(parents=True, exist_ok=True)
    if "libicudata" in name:
        smaller_icu_data(Path(source), copy)
    else:
        subprocess.run(["strip", "--strip-unneeded", "-o", copy, source], check=True)
    return name, str(copy), kind
