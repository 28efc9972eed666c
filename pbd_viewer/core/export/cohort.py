"""Reviews as a manifest for `pbd train`. It holds only labels that the reader vouched for."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from pbd_viewer.core.detection.verdicts import Verdict
from pbd_viewer.core.errors import PbdError
from pbd_viewer.core.export.spreadsheet import csv_rows
from pbd_viewer.core.export.wording import count_of
from pbd_viewer.core.records.reviewing import in_place
from pbd_viewer.core.records.reviews import Review, ReviewedSlice


@dataclass(frozen=True)
class CohortExport:
    pathological: int
    no_finding: int
    left_out: dict[str, int]
    """How many series, by cause."""

    @property
    def omissions(self) -> str:
        return "".join(f" Left out: {count} series {cause}." for cause, count in self.left_out.items())

    @property
    def sentence(self) -> str:
        slices = count_of(self.pathological, "pathological slice")
        return f"{slices} and {self.no_finding:,} with no finding.{self.omissions}"


def write_cohort(reviews: Iterable[Review], path: Path, *, overwrite: bool = False) -> CohortExport:
    """Give the newest review first: a slice that was reviewed both alone and in a stack gets its label."""
    rows: dict[tuple[str, int], tuple[Verdict | None, str]] = {}
    left_out: Counter[str] = Counter()
    subjects: dict[str, str] = {"": ""}
    for review in reviews:
        if cause := _objection(review):
            left_out[cause] += 1
            continue
        subject = subjects.setdefault(review.subject, f"subject-{len(subjects):03}")
        for one in _vouched_for(review):
            rows.setdefault((one.path, one.frame), (review.conclusion, subject))
    labels = Counter(label for label, _ in rows.values())
    result = CohortExport(labels[Verdict.PATHOLOGICAL], labels[Verdict.NO_FINDING], dict(left_out))
    if not rows:
        raise PbdError(f"No review gives a label yet, so there is no cohort to export.{result.omissions}")
    with csv_rows(path, ("path", "frame", "label", "subject"), overwrite=overwrite) as add:
        for place, said in rows.items():
            add((*place, *said))
    return result


def _vouched_for(review: Review) -> list[ReviewedSlice]:
    """No finding holds for every slice. Pathological does not, and says nothing of the unmarked ones."""
    if review.conclusion is Verdict.NO_FINDING:
        return [one for one in review.slices if one.verdict is not Verdict.NOT_ASSESSED]
    return [one for one in review.slices if one.shows_disease or len(review.slices) == 1]


def _objection(review: Review) -> str:
    if review.conclusion is None:
        return "with an unsure view, only a note, or no verdict"
    if not review.as_stored:
        return "that a manifest cannot name (resliced, turned, or one volume of a 4D file)"
    if not _vouched_for(review):
        return "with no slice marked as showing the disease"
    if not in_place(review):
        return "whose files have moved or changed (open them once where they are now)"
    return ""
