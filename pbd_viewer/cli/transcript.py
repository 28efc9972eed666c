"""What `pbd classify` prints for a person: each series as it finishes, then the studies and the limits."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from tqdm import tqdm

from pbd_viewer.cli import console
from pbd_viewer.cli.verdicts import series_label
from pbd_viewer.core.detection.series import NOT_LOOKED_FOR, count_study
from pbd_viewer.core.detection.verdicts import SeriesVerdict
from pbd_viewer.core.export.wording import percent
from pbd_viewer.core.models.card import Card
from pbd_viewer.core.records.scoring import ScoredSeries
from pbd_viewer.core.records.worklist import location_of


class Transcript:
    def __init__(self) -> None:
        self._studies: defaultdict[object, dict[object, SeriesVerdict]] = defaultdict(dict)
        self._locations: dict[object, str] = {}
        self._assessed = False

    def counting(self, results: Iterable[ScoredSeries]) -> Iterator[ScoredSeries]:
        """A series that cannot be read is never printed, but still belongs to its study."""
        for scored in results:
            self._assessed |= scored.verdict.score is not None
            if study := scored.source.study_key:
                # Copies count once.
                self._studies[study][scored.source.uid, scored.fingerprint] = scored.verdict
                self._locations.setdefault(study, location_of(scored.source))
            yield scored

    def add(self, scored: ScoredSeries) -> None:
        series, verdict = scored.source, scored.verdict
        with tqdm.external_write_mode():
            console.say(f"{scored.outcome.words:<13} {percent(verdict.score):>6}  {series_label(series)}")
            for sentence in (verdict.reason, *verdict.notes):
                console.say(f"{'':22}{sentence}")

    def finish(self, card: Card) -> None:
        for study, verdicts in self._studies.items():
            if len(verdicts) > 1:
                console.say(f"The study of {self._locations[study]}: {count_study([*verdicts.values()])}")
        if self._assessed:
            console.say(NOT_LOOKED_FOR)
        console.say(f"{card.title}: {card.record}")
