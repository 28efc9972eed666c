"""The licences of everything that the app holds a part of."""

import re
import shutil
import subprocess
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

from freeze import Entry


def licences(root: Path, entries: list[Entry]) -> list[Entry]:
    found = {"pbd-viewer/LICENSE": root / "LICENSE", "README.md": root / "docs" / "licences.md"}
    python = sys.base_prefix if sys.platform == "win32" else sysconfig.get_path("stdlib")
    found["python/LICENSE.txt"] = Path(python, "LICENSE.txt")
    found |= _of_distributions(entries) | _of_debian_packages(entries)
    return [
        (f"licences/{name}", str(file.resolve()), "DATA") for name, file in found.items() if file.is_file()
    ]


def _of_distributions(entries: list[Entry]) -> dict[str, Path]:
    """Some wheels state their licence in their metadata alone."""
    owners = metadata.packages_distributions()
    names = {owner for name, _, _ in entries for owner in owners.get(re.split(r"[./\\]", name)[0], ())}
    found = {}
    for name in (names - {"pbd-viewer"}) | {"pyinstaller"}:
        files = metadata.files(name) or []
        texts = [file for file in files if re.match(r"(?i)licen[cs]e|copying|notice|thirdparty", file.name)]
        for file in texts or [file for file in files if file.name == "METADATA"]:
            found[f"{name}/{Path(*file.parts[1:]).as_posix()}"] = Path(file.locate())
    return found


def _of_debian_packages(entries: list[Entry]) -> dict[str, Path]:
    if not shutil.which("dpkg-query"):
        return {}
    patterns = [f"*/{Path(source).name}" for _, source, kind in entries if kind == "BINARY"]
    listing = subprocess.run(["dpkg-query", "--search", *patterns], capture_output=True, text=True).stdout
    packages = {line.split(":")[0] for line in listing.splitlines()}
    notices = {f"{package}/copyright": Path("/usr/share/doc", package, "copyright") for package in packages}
    return notices | {f"texts/{file.name}": file for file in Path("/usr/share/common-licenses").iterdir()}
