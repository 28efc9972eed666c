"""Fonts for any script. DejaVu Sans comes with matplotlib; the rest is borrowed from the system."""

import warnings
from functools import lru_cache

from matplotlib.font_manager import FontEntry, fontManager
from matplotlib.ft2font import FT2Font

BASE_FAMILY = "DejaVu Sans"
# The usual text faces of Linux, Windows and macOS are tried before whatever else is installed.
_LIKELY = ("Noto Sans CJK", "Microsoft YaHei", "Yu Gothic", "Malgun", "Nirmala", "Arial Unicode", "Noto Sans")

# A character that no font has is drawn as a box that names its script, and can still be selected.
warnings.filterwarnings("ignore", r"Glyph \d+ .* missing from font")


def families_for(text: str) -> list[str]:
    """The base family, then an installed one for each character that those before it lack."""
    families = [BASE_FAMILY]
    for character in dict.fromkeys(text):
        if not character.isascii() and not any(_has(family, character) for family in families):
            families.extend(_first_with(character))
    return families


def is_postscript(family: str) -> bool:
    """Whether the font has CFF outlines, which matplotlib embeds validly only as Type 3."""
    profile = _open(family).get_sfnt_table("maxp")
    return profile is None or profile["version"][0] == 0


@lru_cache(maxsize=4096)
def _first_with(character: str) -> tuple[str, ...]:
    return next(((family,) for family in _installed() if _has(family, character)), ())


@lru_cache(maxsize=1)
def _installed() -> dict[str, FontEntry]:
    def rank(entry: FontEntry) -> tuple[int, bool, str]:
        likely = next((n for n, name in enumerate(_LIKELY) if entry.name.startswith(name)), len(_LIKELY))
        return likely, entry.weight not in (400, "normal"), entry.name

    upright = [entry for entry in fontManager.ttflist if entry.style == "normal"]
    fonts: dict[str, FontEntry] = {}
    for entry in sorted(upright, key=rank):
        if not entry.name.startswith((".", "Last Resort")):
            fonts.setdefault(entry.name, entry)
    return fonts


def _has(family: str, character: str) -> bool:
    try:
        return _open(family).get_char_index(ord(character)) != 0
    except OSError, RuntimeError:
        # matplotlib's list of fonts outlives fonts that were removed.
        return False


@lru_cache(maxsize=8)
def _open(family: str) -> FT2Font:
    entry = _installed()[family]
    return FT2Font(entry.fname, face_index=entry.index)
