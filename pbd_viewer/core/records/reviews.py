"""The reader's view of a verdict, and how often readers agree with each model."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from itertools import groupby

from pbd_viewer.core.detection.verdicts import Verdict

_OPPOSITE = {Verdict.PATHOLOGICAL: Verdict.NO_FINDING, Verdict.NO_FINDING: Verdict.PATHOLOGICAL}


class Opinion(StrEnum):
    AGREE = "agree"
    DISAGREE = "disagree"
    UNSURE = "unsure"

    @property
    def words(self) -> str:
        return self.value.capitalize()


@dataclass(frozen=True, slots=True)
class ReviewedSlice:
    path: str
    frame: int
    file_state: str
    """The size and time of the file, to notice that another has taken its place."""
    verdict: Verdict
    mark: bool | None = None
    """Whether the reader sees disease on this slice; None leaves that to the model's verdict."""

    @property
    def shows_disease(self) -> bool:
        return self.verdict is Verdict.PATHOLOGICAL if self.mark is None else self.mark


@dataclass(frozen=True, slots=True)
class Review:
    fingerprint: str
    opinion: Opinion | None
    """None while there is only a note."""
    note: str
    verdict: Verdict
    """The verdict that the opinion answers."""
    model: str
    title: str
    subject: str
    """The same for all series of one patient, without naming them; empty if unknown."""
    as_stored: bool
    """Whether a path and a frame name each slice as it was judged: not resliced, turned or from a 4D file."""
    time: str
    """ISO 8601, with the offset from UTC."""
    slices: tuple[ReviewedSlice, ...] = ()

    @property
    def conclusion(self) -> Verdict | None:
        """What the reader takes the series to show, if the opinion says so."""
        if self.verdict not in _OPPOSITE or self.opinion not in (Opinion.AGREE, Opinion.DISAGREE):
            return None
        return self.verdict if self.opinion is Opinion.AGREE else _OPPOSITE[self.verdict]

    def opinion_on(self, verdict: Verdict | None) -> Opinion | None:
        """The opinion as it bears on a verdict that may be another model's."""
        if verdict is self.verdict or self.opinion is Opinion.UNSURE:
            return self.opinion
        if self.conclusion is None or verdict not in _OPPOSITE:
            return None
        return Opinion.AGREE if verdict is self.conclusion else Opinion.DISAGREE

    @property
    def sentence(self) -> str:
        if self.opinion is None:
            return "No opinion recorded."
        verb = {Opinion.AGREE: "Agreed with", Opinion.DISAGREE: "Disagreed with"}.get(
            self.opinion, "Unsure about"
        )
        return f"{verb} “{self.verdict.words}” ({self.model}) on {self.time[:10]}."

    @property
    def markable(self) -> bool:
        return self.conclusion is Verdict.PATHOLOGICAL and len(self.slices) > 1

    @property
    def marked(self) -> list[int]:
        """The indices of the slices of a series on which the reader sees disease."""
        return [index for index, one in enumerate(self.slices) if one.shows_disease] if self.markable else []

    @property
    def account(self) -> str:
        """The sentence, and the marked slices."""
        if not (marked := [index + 1 for index in self.marked]):
            return self.sentence
        runs = [[n for _, n in run] for _, run in groupby(enumerate(marked), lambda pair: pair[1] - pair[0])]
        named = ", ".join(f"{run[0]} to {run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
        return f"{self.sentence} Marked: slice{'s' * (len(marked) > 1)} {named}."


@dataclass(frozen=True, slots=True)
class Agreement:
    """Readers against one model, over the series that it assessed."""

    model: str
    agreed: int
    false_alarms: int
    misses: int
    unsure: int

    @property
    def sentence(self) -> str:
        decided = self.agreed + self.false_alarms + self.misses
        share = f" ({round(100 * self.agreed / decided)} %)" if decided else ""
        return (
            f"Agreed with {self.model} on {self.agreed} of {decided}{share}. "
            f"Misses {self.misses}, false alarms {self.false_alarms}, unsure {self.unsure}."
        )


def agreements(reviews: Iterable[Review]) -> tuple[Agreement, ...]:
    counts: defaultdict[str, Counter[object]] = defaultdict(Counter)
    for review in reviews:
        if review.opinion and review.verdict in _OPPOSITE:
            counts[review.model][
                review.verdict if review.opinion is Opinion.DISAGREE else review.opinion
            ] += 1
    return tuple(
        Agreement(model, n[Opinion.AGREE], n[Verdict.PATHOLOGICAL], n[Verdict.NO_FINDING], n[Opinion.UNSURE])
        for model, n in sorted(counts.items())
    )
