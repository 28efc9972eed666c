"""What the verdicts on some series say of their study, and what they leave open."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from pbd_viewer.core.detection.headers import is_own_output
from pbd_viewer.core.detection.verdicts import SeriesVerdict, Verdict
from pbd_viewer.core.images.series import Series, Skipped

NOT_LOOKED_FOR = "Acute infarct and haemorrhage were not looked for."
_UNREAD = SeriesVerdict(Verdict.NOT_ASSESSED, None, "None of its files could be read.")


class Studies:
    """The series of each study, including those that only `skipped` files name."""

    def __init__(self, skipped: Iterable[Skipped]) -> None:
        self._listed: defaultdict[object, dict[object, SeriesVerdict | None]] = defaultdict(dict)
        self._unread: defaultdict[object, set[object]] = defaultdict(set)
        for file in skipped:
            if file.series:
                self._unread[file.series.study_key].add((file.series.uid, file.series.number))

    def add(self, series: Series, verdict: SeriesVerdict | None = None, fingerprint: str = "") -> None:
        """Again, if need be, once it is scored. Copies count once, and only their pixels can tell them."""
        if (study := series.study_key) and not is_own_output(series):
            self._listed[study].pop(series.key, None)
            self._listed[study][(series.uid, fingerprint) if verdict else series.key] = verdict
            self._unread[study].discard((series.uid, series.number))

    def verdicts(self, series: Series) -> list[SeriesVerdict | None]:
        """One for each series of its study: None for those still to be scored."""
        study = series.study_key
        return [*self._listed[study].values(), *[_UNREAD] * len(self._unread[study])] if study else []


def summarise_study(verdicts: Sequence[SeriesVerdict | None]) -> str:
    """Pictures and volumes have no study, and so no `verdicts` to count."""
    return f"{count_study(verdicts)} {NOT_LOOKED_FOR}" if verdicts else NOT_LOOKED_FOR


def count_study(verdicts: Sequence[SeriesVerdict | None]) -> str:
    counts = Counter(verdict and verdict.verdict for verdict in verdicts)
    assessed = counts[Verdict.PATHOLOGICAL] + counts[Verdict.NO_FINDING]
    parts = [f"{assessed} of {len(verdicts)} series assessed"]
    if counts[Verdict.PATHOLOGICAL]:
        parts.append(f"{counts[Verdict.PATHOLOGICAL]} pathological")
    if counts[None]:
        parts.append(f"{counts[None]} pending")
    declined = " The series that were not assessed may show disease." * bool(counts[Verdict.NOT_ASSESSED])
    return f"{', '.join(parts)}.{declined}"


def naming_the_rest(verdict: SeriesVerdict, study: Sequence[SeriesVerdict | None]) -> SeriesVerdict:
    """For an export of one series, which must not seem to speak for its study. `study` includes it."""
    if len(study) < 2:
        return verdict
    note = f"The study has {len(study) - 1} more series, which this verdict does not cover."
    counts = Counter(each.verdict for each in study if each)
    counts[verdict.verdict] -= 1
    if parts := [
        f"{counts[kind]} {kind.words.lower()}"
        for kind in (Verdict.PATHOLOGICAL, Verdict.NOT_ASSESSED)
        if counts[kind] > 0
    ]:
        parts += [f"{pending} not scored"] if (pending := study.count(None)) else []
        note += f" Among them: {', '.join(parts)}."
    return replace(verdict, notes=(*verdict.notes, note))


def cautions(verdict: SeriesVerdict) -> tuple[str, ...]:
    """What stands under a verdict wherever it is read without the program."""
    if verdict.verdict is Verdict.NOT_ASSESSED:
        return *verdict.notes, "The model gives no verdict on these images. They may show disease."
    return *verdict.notes, NOT_LOOKED_FOR
