from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pbd_viewer.core.detection.evidence import series_score
from pbd_viewer.core.detection.quality import FLAWS
from pbd_viewer.core.detection.scope import EMPTY, Content
from pbd_viewer.core.detection.series import assess_series
from pbd_viewer.core.detection.verdicts import Finding, SliceVerdict, Verdict
from pbd_viewer.core.images.series import Series, Slice

QUIET = 0.03


def declined(reason, **more):
    return SliceVerdict(Verdict.NOT_ASSESSED, None, reason, **more)


def scored(scores, heights=(0.1, 1.0), fluid=None):
    step = (heights[1] - heights[0]) / max(len(scores) - 1, 1)
    return [
        SliceVerdict(
            Verdict.PATHOLOGICAL if score > 0.5 else Verdict.NO_FINDING,
            score,
            "",
            height=heights[0] + index * step,
            fluid=fluid,
        )
        for index, score in enumerate(scores)
    ]


@pytest.fixture
def judge(model):
    def judge(verdicts, **fields):
        series = Series("key", "uid", "dicom", "MR", "axial", "", (Slice("a", 1, 64, 64),) * len(verdicts))
        return assess_series(model, replace(series, **fields), verdicts)

    return judge


def test_a_series_is_pending_until_its_last_slice_is_scored(judge):
    verdict = judge([*scored([QUIET] * 20), None])
    assert (verdict.verdict, verdict.score) == (None, None)
    assert "20 of 21" in verdict.reason


def test_a_series_that_may_still_grow_is_pending(judge):
    assert judge(scored([QUIET] * 20), complete=False).verdict is None


def test_no_finding_does_not_read_as_healthy(judge):
    verdict = judge(scored([QUIET] * 24), step_mm=5.0)
    assert verdict.verdict is Verdict.NO_FINDING
    assert "does not show that the brain is healthy" in verdict.reason
    assert verdict.notes == ()


def test_scattered_false_alarms_do_not_flag_a_long_series_but_are_named(judge):
    verdict = judge(scored([0.85 if index % 30 == 7 else QUIET for index in range(150)]))
    assert verdict.verdict is Verdict.NO_FINDING
    assert "Slices 8, 38, 68, 98, 128" in verdict.notes[0]


def test_one_unmistakable_slice_flags_even_a_long_series(judge):
    verdict = judge(scored([QUIET] * 70 + [0.999] + [QUIET] * 79))
    assert (verdict.verdict, verdict.worst_slice) == (Verdict.PATHOLOGICAL, 70)


def test_thin_neighbours_count_only_for_the_height_that_they_cover(judge):
    def verdict(count, flagged):
        return judge(scored([QUIET] * 9 + [0.9] * flagged + [QUIET] * (count - 9 - flagged))).verdict

    assert verdict(36, 1) is verdict(144, 4) is Verdict.NO_FINDING
    assert verdict(36, 2) is verdict(144, 8) is Verdict.PATHOLOGICAL


def test_neighbours_that_agree_count_for_more_than_the_same_slices_apart(judge):
    assert judge(scored([QUIET] * 10 + [0.9, 0.9] + [QUIET] * 12)).verdict is Verdict.PATHOLOGICAL
    assert judge(scored(([0.9] + [QUIET] * 11) * 2)).verdict is Verdict.NO_FINDING


def test_plaques_on_many_slices_flag_the_series(judge):
    assert judge(scored([0.7, QUIET, QUIET] * 10)).verdict is Verdict.PATHOLOGICAL


@given(st.lists(st.floats(0, 1), min_size=1, max_size=60), st.data())
def test_a_series_scores_no_lower_when_a_slice_scores_higher(scores, data):
    index = data.draw(st.integers(0, len(scores) - 1))
    raised = [*scores[:index], (scores[index] + 1) / 2, *scores[index + 1 :]]
    assert 0 <= series_score(scores) <= series_score(raised) + 1e-9 <= 1 + 1e-9


@given(st.lists(st.floats(0, 1), min_size=1, max_size=60))
def test_the_direction_of_a_series_does_not_matter(scores):
    assert series_score(scores) == pytest.approx(series_score(scores[::-1]))


@given(st.lists(st.floats(0, 0.39), min_size=1, max_size=200))
def test_a_series_never_outscores_its_worst_slice(scores):
    assert series_score(scores) <= max(*scores, 0.001) + 1e-9


def test_atrophy_flags_a_series_without_raising_its_lesion_score(judge):
    verdict = judge(scored([QUIET] * 20, fluid=0.3))
    assert verdict.verdict is Verdict.PATHOLOGICAL
    assert verdict.score < 0.1
    assert "sulci and ventricles" in verdict.reason
    assert "Age matters" in verdict.reason
    assert "The score is for lesions alone" in verdict.notes[-1]


def test_one_slice_mistaken_for_t2_does_not_give_a_series_atrophy(judge):
    verdicts = scored([QUIET] * 20)
    verdicts[13] = replace(verdicts[13], fluid=0.5)
    assert judge(verdicts).verdict is Verdict.NO_FINDING


def test_partial_coverage_is_told_from_millimetres_or_from_anatomy(judge):
    assert "about 40 mm" in judge(scored([QUIET] * 20), step_mm=2.0).notes[0]
    assert "no slice shows its base" in judge(scored([QUIET] * 20, heights=(0.6, 1.0))).notes[0]


def test_a_few_slices_that_slip_past_the_scope_check_do_not_clear_a_diffusion_series(judge):
    verdict = judge(scored([QUIET] * 3) + [declined(Content.DIFFUSION.value)] * 20)
    assert (verdict.verdict, verdict.score) == (Verdict.NOT_ASSESSED, None)
    assert "diffusion" in verdict.reason


def test_a_series_that_is_not_assessed_still_names_its_flagged_slices(judge):
    verdict = judge([*scored([QUIET, 0.999]), *[declined(Content.OTHER_PLANE.value)] * 8])
    assert verdict.verdict is Verdict.NOT_ASSESSED
    assert verdict.notes[0].startswith("Slice 2 is flagged")


def test_only_a_picture_is_told_to_crop(judge):
    montage = [declined(Content.OTHER_PLANE.value)]
    assert "crop it" in judge(montage, format="picture").notes[0]
    assert judge(montage).notes == judge([declined(Content.CT.value)], format="picture").notes == ()


def test_the_size_is_that_of_the_largest_convincing_outline(judge):
    def square(side):
        return (
            Finding(
                (0, 0, side, side), (((0, 0), (side, 0), (side, side), (0, side)),), "left", f"{side} mm"
            ),
        )

    verdicts = scored([0.999, 0.99, 0.99, QUIET, 0.55])
    for index, side in ((0, 10), (1, 30), (2, 20), (4, 50)):
        verdicts[index] = replace(verdicts[index], findings=square(side))
    assert judge(verdicts).reason.endswith("is slice 1. Largest suspected lesion: left, 30 mm, on slice 2.")
    assert judge(verdicts).largest_slice == 1


def test_empty_slices_do_not_count_against_a_series(judge):
    assert judge(scored([QUIET] * 12) + [declined(EMPTY)] * 60).verdict is Verdict.NO_FINDING


def test_unreadable_slices_and_the_readers_notes_stand_beside_the_verdict(judge):
    verdict = judge([*scored([QUIET] * 20), declined("cut short", unreadable=True)], gaps=("2 are missing.",))
    assert verdict.notes == ("1 of 21 slices could not be read.", "2 are missing.")


def test_flawed_slices_neither_clear_a_series_nor_silence_its_lesion(judge):
    flawed = [declined(next(iter(FLAWS)))] * 12
    assert judge([*flawed, *scored([QUIET] * 4), *flawed]).verdict is Verdict.NOT_ASSESSED
    assert judge([*flawed, *scored([0.99] * 4), *flawed]).verdict is Verdict.PATHOLOGICAL
    assert judge([*flawed, *scored([0.6]), *flawed]).verdict is Verdict.NOT_ASSESSED


def test_a_few_flawed_slices_could_hide_a_tumour_but_one_is_only_noted(judge):
    flawed, quiet = declined(next(iter(FLAWS))), scored([QUIET] * 15)
    verdict = judge([*quiet, flawed, flawed, flawed, *quiet])
    assert verdict.verdict is Verdict.NOT_ASSESSED
    assert verdict.reason == f"3 slices of the brain could not be judged. {flawed.reason}"
    assert judge([*quiet, flawed, *quiet]).verdict is Verdict.NO_FINDING


def test_declined_slices_withhold_no_finding_only_if_many_lie_within_the_brain(judge):
    odd, quiet = [declined(Content.OTHER_PLANE.value)] * 6, scored([QUIET] * 10)
    assert judge([*quiet, *odd, *quiet]).verdict is Verdict.NOT_ASSESSED
    assert judge([*odd, *quiet, *odd[:2], *quiet]).verdict is Verdict.NO_FINDING
    assert judge([*scored([0.99] * 10), *odd, *quiet]).verdict is Verdict.PATHOLOGICAL
