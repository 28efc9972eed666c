"""Builds the packaged app, one folder with both programs: `pyinstaller pbd_viewer.spec`."""

import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

ROOT, WORK = Path(SPECPATH), Path(workpath)
LINUX = sys.platform == "linux"
sys.path.insert(0, str(ROOT))

from freeze.libraries import links_to_shared, needed_libraries, slimmed, with_one_fortran
from freeze.licences import licences
from freeze.trimming import UNUSED_MODULES, used, zipped
from pbd_viewer import __version__


def windows_version():
    from PyInstaller.utils.win32 import versioninfo as info

    numbers = (*map(int, __version__.split(".")), 0)
    fields = {"ProductName": "PBD Viewer", "FileDescription": "PBD Viewer", "ProductVersion": __version__}
    table = info.StringTable("040904B0", [info.StringStruct(*field) for field in fields.items()])
    return info.VSVersionInfo(
        ffi=info.FixedFileInfo(filevers=numbers, prodvers=numbers),
        kids=[info.StringFileInfo([table]), info.VarFileInfo([info.VarStruct("Translation", [1033, 1200])])],
    )


analysis = Analysis(
    [str(ROOT / "pbd_viewer" / "__main__.py")],
    pathex=[str(ROOT)],
    datas=[
        *((str(ROOT / folder), f"pbd_viewer/shipped/{folder}") for folder in ("models", "resources")),
        *collect_data_files("pydicom"),
        # pylibjpeg finds its codecs through their entry points.
        *copy_metadata("pylibjpeg"),
        *copy_metadata("pylibjpeg-openjpeg"),
    ],
    hiddenimports=[
        *(name for part in ("core", "cli", "gui") for name in collect_submodules(f"pbd_viewer.{part}")),
        *collect_submodules("pydicom.pixels"),
        *collect_submodules("fontTools.ttLib"),
        *("gdcm", "openjpeg", "pylibjpeg"),
    ],
    excludes=UNUSED_MODULES,
    hooksconfig={"matplotlib": {"backends": ["Agg", "PDF", "SVG"]}},
    runtime_hooks=[str(ROOT / "freeze" / "start.py")],
)
binaries = needed_libraries(used(analysis.binaries)) if LINUX else used(analysis.binaries)
datas = [*used(analysis.datas), zipped("highdicom", WORK), *licences(ROOT, [*analysis.pure, *binaries])]
if LINUX:
    datas = [each for each in datas if each[2] != "SYMLINK"] + links_to_shared(analysis.binaries, binaries)
    datas.append(("fonts.conf", str(ROOT / "freeze" / "linux" / "fonts.conf"), "DATA"))
    binaries = with_one_fortran([slimmed(each, WORK / "slimmed") for each in binaries])

# The libraries go without their docstrings. Ours are the commands' help.
modules = PYZ(
    [
        (name, source, kind if name.startswith("pbd_viewer") else "PYMODULE-2")
        for name, source, kind in analysis.pure
        if name.split(".")[0] != "highdicom"
    ]
)
programs = [
    EXE(
        modules,
        analysis.scripts,
        [("O", None, "OPTION")] * 2,
        exclude_binaries=True,
        name=name,
        console=name == "pbd",
        upx=False,
        icon=None if LINUX else str(ROOT / "resources" / "icon.png"),
        version=windows_version() if sys.platform == "win32" else None,
    )
    for name in (["pbd-viewer"] if LINUX else ["pbd", "pbd-viewer"])
]
folder = COLLECT(*programs, binaries, datas, name="pbd-viewer", upx=False)
if LINUX:
    # Linux knows no windowed programs, so one serves under both names.
    Path(folder.name, "pbd").symlink_to("pbd-viewer")
