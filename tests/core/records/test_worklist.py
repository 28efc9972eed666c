from hypothesis import given
from hypothesis import strategies as st

from pbd_viewer.core.detection.verdicts import Verdict
from pbd_viewer.core.records.worklist import Entry, Pace, Query, arrange, entry_of
from tests.core.records.spots import scored_at, spot_detector, write_exam  # noqa: F401

PATHOLOGICAL, NO_FINDING, NOT_ASSESSED = Verdict
ENTRIES = [
    Entry("quiet", NO_FINDING, "", score=0.1, description="b"),
    Entry("ct", NOT_ASSESSED, "This is CT", description="a"),
    Entry("tumour", PATHOLOGICAL, "", score=0.9, description="C"),
    Entry("near miss", NO_FINDING, "", score=0.3, description="a"),
    Entry("atrophy", PATHOLOGICAL, "Wide sulci", score=0.05, description="d"),
]


def ranked(**query):
    return [entry.location for entry in arrange(ENTRIES, {}, Query(**query)).ranked]


def test_every_pathological_series_ranks_above_every_other_whatever_its_score():
    assert ranked() == ["tumour", "atrophy", "near miss", "quiet"]


def test_what_qualifies_no_finding_comes_first_in_its_row(tmp_path):
    (write_exam(tmp_path) / "3").unlink()
    scored = scored_at(tmp_path)
    entry = entry_of(scored)
    assert entry.qualified
    assert entry.reason.index("1 slice is missing") < entry.reason.index(scored.verdict.reason)


def test_sorting_and_filtering_ignore_letter_case():
    assert ranked(order="description", descending=False) == ["near miss", "quiet", "tumour", "atrophy"]
    assert ranked(text="SULCI wide") == ["atrophy"]


@given(
    st.sampled_from(["score", "opinion", "slices", "date"]),
    st.booleans(),
    st.sampled_from([None, *Verdict][:3]),
)
def test_what_was_not_assessed_is_never_ranked_nor_hidden_by_the_verdict_filter(order, descending, verdict):
    arranged = arrange(ENTRIES, {}, Query(verdict=verdict, order=order, descending=descending))
    assert arranged.set_apart == [ENTRIES[1]]
    assert ENTRIES[1] not in arranged.ranked


def test_the_time_left_forgets_the_rush_through_what_was_cached():
    pace = Pace(iter(range(100)).__next__)
    assert pace.time_left(0, 10_000) == ""
    words = [pace.time_left(3800 + 10 * second, 10_000) for second in range(1, 21)]
    assert words[-1] == "about 10 min left"
