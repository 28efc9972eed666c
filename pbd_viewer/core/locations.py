"""Where the shipped files and the user's files are."""

import os
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel and the frozen build carry both folders inside the package; a checkout has them beside it.
_SHIPPED = _PACKAGE / "shipped" if (_PACKAGE / "shipped").is_dir() else _PACKAGE.parent

MODELS = _SHIPPED / "models"
RESOURCES = _SHIPPED / "resources"


def user_folder() -> Path:
    """The folder of the user's settings, models, reviews, cache and log. `PBD_VIEWER_HOME` moves it."""
    return _folder(os.environ.get("PBD_VIEWER_HOME"))


@cache
def _folder(chosen: str | None) -> Path:
    from platformdirs import user_data_path

    return Path(chosen or user_data_path("pbd-viewer", appauthor=False))
