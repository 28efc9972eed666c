"""What `pbd classify` prints for a person: each series as it finishes, then the studies and the limits."""

from collections.abc import Iterable, Iterator

from tqdm import tqdm

from pbd_viewer.cli import console
from pbd_viewer.cli.verdicts import series_label
from pbd_viewer.core.detection.study import NOT_LOOKED_FOR, Studies, count_study
from pbd_viewer.core.detection.verdicts import Verdict
from pbd_viewer.core.export.numbering import numbering
from pbd_viewer.core.export.wording import percent
from pbd_viewer.core.images.series import Series, Skipped
from pbd_viewer.core.models.card import Card
from pbd_viewer.core.records.scoring import ScoredSeries
from pbd_viewer.core.records.worklist import location_of


class Transcript:
    def __init__(self, skipped: Iterable[Skipped]) -> None:
        self._studies = Studies(skipped)
        self._first_of_study: dict[object, Series] = {}
        self._assessed = False

    def counting(self, results: Iterable[ScoredSeries]) -> Iterator[ScoredSeries]:
        """A series that cannot be read is never printed, but still belongs to its study."""
        for scored in results:
            self._assessed |= scored.verdict.score is not None
            self._studies.add(scored.source, scored.verdict, scored.fingerprint)
            self._first_of_study.setdefault(scored.source.study_key, scored.source)
            yield scored

    def add(self, scored: ScoredSeries) -> None:
        series, verdict = scored.source, scored.verdict
        numbers = numbering(scored) if scored.outcome is Verdict.PATHOLOGICAL else ()
        with tqdm.external_write_mode():
            console.say(f"{scored.outcome.words:<13} {percent(verdict.score):>6}  {series_label(series)}")
            for sentence in (verdict.reason, *verdict.notes, *numbers):
                console.say(f"{'':22}{sentence}")

    def finish(self, card: Card) -> None:
        for series in self._first_of_study.values():
            if len(verdicts := self._studies.verdicts(series)) > 1:
                console.say(f"The study of {location_of(series)}: {count_study(verdicts)}")
        if self._assessed:
            console.say(NOT_LOOKED_FOR)
        console.say(f"{card.title}: {card.record}")
