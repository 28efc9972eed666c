import numpy as np
import pytest

from pbd_viewer.core.detection.study import (
    NOT_LOOKED_FOR,
    Studies,
    cautions,
    naming_the_rest,
    summarise_study,
)
from pbd_viewer.core.detection.verdicts import SeriesVerdict, Verdict
from pbd_viewer.core.images.scan import open_paths
from tests.core.records.spots import cut_short, write_exam, write_picture

QUIET = SeriesVerdict(Verdict.NO_FINDING, 0.01, "", notes=("A gap.",))


def others_named(folder):
    listing = open_paths([folder])
    studies = Studies(listing.skipped)
    for series in listing.series:
        studies.add(series)
    studies.add(listing.series[0], QUIET)
    return naming_the_rest(QUIET, studies.verdicts(listing.series[0])).notes[1:]


def test_a_study_summary_counts_series_and_names_what_was_not_looked_for():
    kinds = [Verdict.NO_FINDING] * 2 + [Verdict.NOT_ASSESSED] * 3
    summary = summarise_study([*(SeriesVerdict(kind, None, "") for kind in kinds), None])
    assert summary.startswith("2 of 6 series assessed, 1 pending.")
    assert "Acute infarct and haemorrhage were not looked for" in summary


@pytest.mark.parametrize("seed", range(8))
def test_each_series_counts_once_however_many_of_its_files_are_cut_short(tmp_path, seed):
    random = np.random.default_rng(seed)
    lost = [0, *random.integers(0, 3, 4)]
    for number, count in enumerate(lost):
        exam = write_exam(tmp_path / str(number), seed=number, count=2)
        cut_short(*sorted(exam.iterdir())[:count])
    listing = open_paths([tmp_path])
    studies = Studies(listing.skipped)
    for series in listing.series:
        studies.add(series, QUIET, series.key)
    assert summarise_study(studies.verdicts(listing.series[0])).startswith(f"{5 - lost.count(2)} of 5 series")


def test_a_series_of_headers_without_pixels_belongs_to_its_study(tmp_path):
    write_exam(tmp_path / "a")
    for file in write_exam(tmp_path / "b", seed=1).iterdir():
        file.write_bytes(file.read_bytes().partition(b"\xe0\x7f\x10\x00")[0])
    assert others_named(tmp_path) == (
        "The study has 1 more series, which this verdict does not cover. Among them: 1 not assessed.",
    )


def test_an_export_counts_the_other_pathological_series_and_not_its_own():
    flagged = SeriesVerdict(Verdict.PATHOLOGICAL, 0.9, "")
    assert (
        naming_the_rest(QUIET, [QUIET, flagged, None])
        .notes[-1]
        .endswith("them: 1 pathological, 1 not scored.")
    )
    assert naming_the_rest(flagged, [QUIET, flagged]).notes[-1].endswith("does not cover.")


def test_another_patient_under_the_same_study_uid_is_no_part_of_the_study(tmp_path):
    write_exam(tmp_path / "a")
    write_exam(tmp_path / "b", seed=1, PatientID="other")
    cut_short(*write_exam(tmp_path / "c", seed=2, PatientID="third").iterdir())
    assert others_named(tmp_path) == ()


def test_pictures_form_no_study(tmp_path):
    for seed in range(2):
        write_picture(tmp_path / f"{seed}.png", seed)
    assert others_named(tmp_path) == ()


def test_every_verdict_has_a_limit_after_its_notes():
    assert cautions(QUIET) == ("A gap.", NOT_LOOKED_FOR)
    assert "may show disease" in cautions(SeriesVerdict(Verdict.NOT_ASSESSED, None, ""))[-1]
