import csv
from pathlib import Path

import pytest

from pbd_viewer.core.errors import PbdError
from pbd_viewer.core.export.cohort import write_cohort
from pbd_viewer.core.records.reviewing import Reader
from pbd_viewer.core.records.reviews import Opinion
from pbd_viewer.core.records.store import ReviewStore
from pbd_viewer.core.validation.cohort import read_cohort
from tests.core.records.spots import scored_at, spot_detector, write_exam, write_picture  # noqa: F401


def labels(tmp_path):
    write_cohort(ReviewStore().all(), tmp_path / "cohort.csv", overwrite=True)
    with (tmp_path / "cohort.csv").open(encoding="utf-8-sig") as stream:
        return {Path(row["path"]).name: row["label"] for row in csv.DictReader(stream)}


def test_of_a_pathological_series_only_the_slices_that_show_it_are_labelled(tmp_path):
    scored, reader = scored_at(write_exam(tmp_path / "exam", spots={2, 3})), Reader()
    reader.give(scored, Opinion.AGREE)
    assert labels(tmp_path) == {"2": "pathological", "3": "pathological"}
    reader.toggle_mark(scored, 3)
    reader.toggle_mark(scored, 5)
    assert labels(tmp_path) == {"2": "pathological", "5": "pathological"}


def test_a_false_alarm_clears_every_slice(tmp_path):
    Reader().give(scored_at(write_exam(tmp_path / "exam", spots={2, 3})), Opinion.DISAGREE)
    assert labels(tmp_path) == dict.fromkeys("012345", "no-finding")


def test_a_missed_series_gives_no_label_until_a_slice_is_marked(tmp_path):
    scored, reader = scored_at(write_exam(tmp_path / "exam")), Reader()
    reader.give(scored, Opinion.DISAGREE)
    with pytest.raises(PbdError, match="1 series with no slice marked"):
        labels(tmp_path)
    reader.toggle_mark(scored, 4)
    assert labels(tmp_path) == {"4": "pathological"}


def test_unsure_views_and_replaced_files_are_left_out_and_counted(tmp_path):
    for seed, opinion in enumerate([Opinion.DISAGREE, Opinion.UNSURE, Opinion.AGREE]):
        Reader().give(scored_at(write_picture(tmp_path / f"{seed}.png", seed)), opinion)
    (tmp_path / "2.png").write_bytes(b"another file")
    assert labels(tmp_path) == {"0.png": "pathological"}
    sentence = write_cohort(ReviewStore().all(), tmp_path / "again.csv").sentence
    assert "1 series with an unsure view" in sentence
    assert "1 series whose files have moved or changed" in sentence


def test_training_reads_the_cohort_with_one_nameless_subject_for_each_patient(tmp_path):
    for seed, patient in enumerate(["ID100", "ID100", "ID200"]):
        exam = write_exam(tmp_path / f"=exam, {seed} ü", {1, 2} if seed else (), seed, PatientID=patient)
        Reader().give(scored_at(exam), Opinion.AGREE)
    write_cohort(ReviewStore().all(), tmp_path / "cohort.csv")
    cohort = read_cohort(tmp_path / "cohort.csv")
    assert cohort.skipped == ()
    assert sorted(case.pathological for case in cohort.cases) == [False] * 6 + [True] * 4
    assert {case.subject for case in cohort.cases} == {"subject-001", "subject-002"}


def test_a_picture_reviewed_alone_and_in_a_stack_has_the_newer_label(tmp_path):
    first, _ = (write_picture(tmp_path / "p" / f"{seed}.png", seed) for seed in range(2))
    Reader().give(scored_at(tmp_path / "p", stack=True), Opinion.AGREE)
    Reader().give(scored_at(first), Opinion.DISAGREE)
    assert labels(tmp_path) == {"0.png": "pathological", "1.png": "no-finding"}
    assert len(read_cohort(tmp_path / "cohort.csv").cases) == 2
