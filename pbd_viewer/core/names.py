"""The spellings of one name. Scanners' keyboards lack accents, so Müller is also Muller and Mueller."""

import re
import unicodedata
from collections import defaultdict
from functools import cache

_ACCENTED = re.compile(r"LATIN \w+ LETTER (?:DOTLESS )?([A-Z])(?: WITH .*)?")
_LATIN = (*range(0xC0, 0x250), *range(0x1E00, 0x1F00))
_LIGATURES = str.maketrans({"æ": "ae", "œ": "oe"})


def plain_spelling(name: str) -> str:
    """Of one word of a name: the same for all of them."""
    letters = unicodedata.normalize("NFC", name.replace("İ", "I")).casefold().translate(_LIGATURES)
    bare = "".join(map(_base_of, letters))
    # Noé must not become the word "no".
    return short if len(short := re.sub("(?<=[aou])e", "", bare)) > 2 else bare


def any_spelling(name: str) -> str:
    """A pattern for all of them, if it is matched without regard to case."""
    varied = "".join(map(_pattern_of, re.findall("ss|.", plain_spelling(name))))
    return f"(?:{re.escape(name)}|{varied})"


def _base_of(letter: str) -> str:
    found = _ACCENTED.fullmatch(unicodedata.name(letter, ""))
    return found[1].lower() if found else letter


def _pattern_of(letters: str) -> str:
    if letters == "ss":
        return f"(?:ß|{_pattern_of('s') * 2})"
    more = {"a": "æ", "o": "œ"}.get(letters, "")
    choices = re.escape(letters) + _accented()[letters] + more
    return f"[{choices}][\u0300-\u036f]*{'e?' * (letters in 'aou')}"


@cache
def _accented() -> defaultdict[str, str]:
    found: defaultdict[str, str] = defaultdict(str)
    for letter in map(chr, _LATIN):
        found[_base_of(letter)] += letter
    return found
