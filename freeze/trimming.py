"""Leaves out what the libraries bring along and the app never uses."""

import importlib.util
import zipfile
from fnmatch import fnmatch
from pathlib import Path

from freeze import Entry

UNUSED_MODULES = [
    *("pbd_viewer.training", "torch", "onnx", "sympy", "huggingface_hub", "safetensors", "google", "cv2"),
    *("pytest", "hypothesis", "mypy", "setuptools", "pkg_resources", "IPython", "pygments", "rich", "jinja2"),
    *("tkinter", "readline", "curses", "pandas", "yaml", "psutil", "pydoc_data", "lxml"),
    *("charset_normalizer", "wcwidth._wcwidth_c"),
    # The app opens no connection, and Python has hashes of its own.
    *("ssl", "_ssl", "_hashlib", "requests", "urllib3", "httpx", "fsspec", "PySide6.QtNetwork"),
    *("PySide6.QtSvg", "PySide6.QtDBus", "PySide6.QtOpenGL", "PySide6.QtTest"),
    *(
        "PIL._avif",
        "PIL._imagingft",
        "PIL.AvifImagePlugin",
        "PIL.ImageQt",
        "PIL.ImageTk",
        "matplotlib.backends.qt_compat",
    ),
    "_decimal",  # Python has a plain one too, and no licence text for the library that this links.
    *("matplotlib._qhull", "matplotlib._tri"),
    "scipy.optimize._highspy",  # See `start.py`.
    *("scipy.io", "scipy.cluster", "scipy.signal", "sklearn.cluster", "sklearn.datasets", "sklearn.manifold"),
]
_UNUSED_FILES = [
    *(f"*/plugins/{kind}/*" for kind in ("imageformats", "iconengines", "generic", "egldeviceintegrations")),
    *(f"*/plugins/{kind}/*" for kind in ("xcbglintegrations", "wayland-graphics-integration-*")),
    *(f"*/plugins/platforms/*{kind}*" for kind in ("eglfs", "linuxfb", "minimal", "vkkhr", "vnc")),
    *(
        "*/translations/*",
        "*qgtk3*",
        "*libadwaita*",
        "*virtualkeyboard*",
        "*opengl32sw*",
        "*/libonnxruntime.so*",
    ),
    *("pydicom/data/*_files/*", "sklearn/datasets/*", "pywt/data/*", "nibabel/*tests/*", "*.pyi", "*.pyx"),
    *("sklearn/*.tp", "sklearn/*.pxd", "sklearn/*/src/*.cpp", "sklearn/*/src/*.[ch]"),
    *(f"*/mpl-data/{kind}/*" for kind in ("images", "sample_data", "fonts/pdfcorefonts", "fonts/afm")),
    *(
        f"*/mpl-data/fonts/ttf/{kind}*"
        for kind in ("STIX", "cm", "DejaVuSerif", "DejaVuSansMono", "*Oblique")
    ),
]
_USED_FILES = ["*/s1045.ima.gz", "*/imageformats/*qjpeg*", "*/imageformats/*qgif*"]


def used(entries: list[Entry]) -> list[Entry]:
    def matches(name: str, patterns: list[str]) -> bool:
        return any(fnmatch(Path(name).as_posix(), pattern) for pattern in patterns)

    return [each for each in entries if matches(each[0], _USED_FILES) or not matches(each[0], _UNUSED_FILES)]


def zipped(package: str, folder: Path) -> Entry:
    """A pure Python package and its data as a ZIP that Python imports from, for data that shrinks well."""
    found = importlib.util.find_spec(package)
    assert found and found.origin
    source, path = Path(found.origin).parent, folder / f"{package}.zip"
    with zipfile.PyZipFile(str(path), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writepy(str(source))
        for file in source.rglob("*"):
            if file.is_file() and file.suffix not in (".py", ".pyc"):
                archive.write(file, file.relative_to(source.parent))
    return path.name, str(path), "DATA"
