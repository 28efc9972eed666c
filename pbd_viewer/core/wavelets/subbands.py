"""The names of subbands, and how they nest."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import product

NAMED_LEVELS = 4
"""Packets are listed one by one, as features or in a best basis, down to this level: 256 of them."""

_LETTERS = "AHVD"
_WORDS = {"A": "approximation", "H": "horizontal detail", "V": "vertical detail", "D": "diagonal detail"}


@dataclass(frozen=True, slots=True)
class Subband:
    """A cell of the 2**level by 2**level grid of packets. The DWT's subbands are its top left four.

    The bits of `row` and `column`, highest first, say at each level whether the high-pass filter was
    taken down the image and across it.
    """

    level: int
    row: int
    column: int
    packet: bool = True
    """Whether it is named as a packet ("AH") or as part of the DWT ("H2"), which holds the same numbers."""

    @staticmethod
    @lru_cache(maxsize=1024)
    def named(name: str) -> Subband | None:
        if match := re.fullmatch(r"([AHVD])([1-9])", name):
            column, row = divmod(_LETTERS.index(match[1]), 2)
            return Subband(int(match[2]), row, column, packet=False)
        if not re.fullmatch(r"[AHVD]+", name):
            return None
        subband = ROOT
        for letter in name:
            subband = subband.children()[_LETTERS.index(letter)]
        return subband

    @property
    def path(self) -> str:
        shifts = reversed(range(self.level))
        return "".join(_LETTERS[(self.row >> s & 1) + 2 * (self.column >> s & 1)] for s in shifts)

    @property
    def name(self) -> str:
        return self.path if self.packet else f"{self.path[-1]}{self.level}"

    @property
    def words(self) -> str:
        if not self.packet or self.level == 1 or self.is_approximation:
            return f"{_WORDS[self.path[-1]]} at level {self.level}"
        parent = _WORDS[self.path[0]] if self.level == 2 else f"packet {self.path[:-1]}"
        return f"{_WORDS[self.path[-1]]} of the {parent}"

    @property
    def is_approximation(self) -> bool:
        return self.row == self.column == 0

    def children(self) -> tuple[Subband, ...]:
        """In the order A, H, V, D."""
        return tuple(
            Subband(self.level + 1, 2 * self.row + down, 2 * self.column + across, self.packet)
            for across, down in product((0, 1), repeat=2)
        )

    def ancestor(self, level: int) -> Subband:
        """The subband of this or a shallower level that holds it."""
        up = self.level - level
        return Subband(level, self.row >> up, self.column >> up, self.packet)

    def overlaps(self, other: Subband) -> bool:
        """Whether one of the two is the other or was split from it."""
        level = min(self.level, other.level)
        one, another = self.ancestor(level), other.ancestor(level)
        return (one.row, one.column) == (another.row, another.column)

    def cells(self, level: int) -> tuple[slice, slice]:
        """The rows and columns that it covers in the grid of this or a deeper level."""
        side = 2 ** (level - self.level)
        down, across = (slice(index * side, (index + 1) * side) for index in (self.row, self.column))
        return down, across


ROOT = Subband(0, 0, 0)


@lru_cache(maxsize=NAMED_LEVELS)
def packet_subbands(level: int) -> tuple[Subband, ...]:
    """In PyWavelets' natural order."""
    subbands: tuple[Subband, ...] = (ROOT,)
    for _ in range(level):
        subbands = tuple(child for parent in subbands for child in parent.children())
    return subbands


def dwt_split(level: int) -> tuple[Subband, ...]:
    """What the DWT makes of its approximation at one level: A, H, V and D."""
    return Subband(level - 1, 0, 0, packet=False).children()


def dwt_subbands(level: int) -> tuple[Subband, ...]:
    """In the order of `pywt.wavedec2`: the approximation, then the details from coarse to fine."""
    return (dwt_split(level)[0], *(band for at in range(level, 0, -1) for band in dwt_split(at)[1:]))


@dataclass(frozen=True)
class Switches:
    """The subbands that a reconstruction leaves out. Switching one off switches off all that it holds."""

    off: frozenset[Subband] = frozenset()
    """Named as packets. None of them overlap."""

    def is_off(self, subband: Subband) -> bool:
        return sum(4.0 ** (subband.level - off.level) for off in self.off if off.overlaps(subband)) >= 1

    def toggled(self, subband: Subband) -> Switches:
        subband = replace(subband, packet=True)
        off = {other for other in self.off if not other.overlaps(subband)}
        if not self.is_off(subband):
            return Switches(frozenset({*off, subband}))
        # What is left of a larger subband stays off.
        for holder in self.off - off:
            while holder.level < subband.level:
                off.update(child for child in holder.children() if not child.overlaps(subband))
                holder = subband.ancestor(holder.level + 1)
        return Switches(frozenset(off))


ALL_ON = Switches()
ALL_OFF = Switches(frozenset({ROOT}))
PRESETS: dict[str, Callable[[int], Switches]] = {
    "All on": lambda level: ALL_ON,
    "All off": lambda level: ALL_OFF,
    "Approximation": lambda level: ALL_OFF.toggled(Subband(level, 0, 0)),
    "Details": lambda level: ALL_ON.toggled(Subband(level, 0, 0)),
}
"""Common choices of what to keep, for a decomposition of some level."""
