"""Raw DICOM values as numbers and text. A value that makes no sense counts as absent."""

import math
from functools import lru_cache


@lru_cache(maxsize=1024)
def numbers(raw: bytes | None) -> tuple[float, ...]:
    """A decimal or integer string."""
    try:
        values = tuple(map(float, (raw or b"").strip(b"\0 \\").replace(b",", b".").split(b"\\")))
    except ValueError:
        return ()
    return values if all(map(math.isfinite, values)) else ()


def number(raw: bytes | None) -> float | None:
    return values[0] if (values := numbers(raw)) else None


def code(raw: bytes | None) -> str:
    """A value that the standard keeps to ASCII: a code, a date or a UID."""
    return (raw or b"").strip(b"\0 ").decode("ascii", "replace")


def codes(raw: bytes | None) -> tuple[str, ...]:
    return tuple(part.strip() for part in code(raw).upper().split("\\")) if raw else ()


def text(raw: bytes | None, character_set: bytes | None) -> str:
    """A name or a description. Bad text must never block the picture."""
    if not raw or (raw.isascii() and b"\x1b" not in raw):
        return code(raw)
    from pydicom.charset import convert_encodings, decode_bytes

    try:
        return decode_bytes(raw, convert_encodings(list(codes(character_set))), set(b"^=")).strip("\0 ")
    except LookupError, ValueError:
        return code(raw)
