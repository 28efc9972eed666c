"""Which class a folder's name or a manifest's label means."""

import re
from collections.abc import Iterable, Mapping
from typing import Literal

from pbd_viewer.core.errors import PbdError

Meaning = Literal["healthy", "pathological", "ignore"]

_HEALTHY = re.compile(r"healthy|normals?|controls?|hc|nc|cn|negative|neg|no|n|false|0")
_DISEASE = (
    r"patholog(?:y|ic|ical)|abnormal(?:ity)?|tumou?rs?|lesions?|findings?|diseased?|cancer|sick|glioma|glioblastoma|"
    r"meningioma|pituitary|sarcoma|metastas[ie]s|stroke|ms|alzheimers?|ad|(?:verymild|mild|moderate)?demented|dementia"
)
_PATHOLOGICAL = re.compile(rf"(?:{_DISEASE})+|unhealthy|positive|pos|yes|y|true|1")
_NEGATED = re.compile(rf"(?:no|non|not|without)(?:{_DISEASE})+|(?:{_DISEASE})+free")
_FILLER = {"brain", "brains", "mri", "images", "scans", "cases"}


class UnclearLabels(PbdError):
    """The user must say what some labels mean. `meanings` has every label, with None for those."""

    def __init__(self, source: str, meanings: dict[str, Meaning | None]) -> None:
        super().__init__(source, meanings)
        self.source = source
        self.meanings = meanings

    @property
    def unclear(self) -> list[str]:
        return [label for label, meaning in self.meanings.items() if meaning is None]

    def __str__(self) -> str:
        names = ", ".join(f"'{label}'" for label in self.unclear[:12]) + ", …" * (len(self.unclear) > 12)
        return f"{self.source}: it is not clear whether these are healthy or pathological: {names}"


def guess_meaning(label: str) -> Meaning | None:
    text = re.sub(r"^([01])[.,]0+$", r"\1", label.strip().casefold())
    if text in ("+", "-"):
        return "pathological" if text == "+" else "healthy"
    if re.search(r"\?|^[-−]\s*\d", text):
        return None
    word = "".join(part for part in re.findall(r"[^\W_]+", text) if part not in _FILLER)
    if _HEALTHY.fullmatch(word) or _NEGATED.fullmatch(word):
        return "healthy"
    return "pathological" if _PATHOLOGICAL.fullmatch(word) else None


def resolve_labels(source: str, labels: Iterable[str], told: Mapping[str, Meaning]) -> dict[str, Meaning]:
    """The meaning of every label. What the user has `told` wins over the usual meaning."""
    given = {label.strip().casefold(): meaning for label, meaning in told.items()}
    meanings = {label: given.get(label.strip().casefold()) or guess_meaning(label) for label in labels}
    if None in meanings.values():
        raise UnclearLabels(source, meanings)
    return {label: meaning for label, meaning in meanings.items() if meaning}
