import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import pytest

from pbd_viewer.core.detection.verdicts import Verdict
from pbd_viewer.core.errors import PbdError
from pbd_viewer.core.records.reviewing import Reader, in_place, review_of
from pbd_viewer.core.records.reviews import Opinion, Review, agreements
from pbd_viewer.core.records.store import ReviewStore
from tests.core.records.spots import scored_at, spot_detector, write_exam  # noqa: F401

AGREE, DISAGREE, UNSURE = Opinion
REVIEW = Review("f", AGREE, "", Verdict.PATHOLOGICAL, "Model", "T2", "", True, "2030-01-01T10:00:00+00:00")


@pytest.fixture
def scored(tmp_path):
    return scored_at(write_exam(tmp_path / "exam", spots={2, 3}))


def test_steps_are_undone_in_turn_and_typing_as_a_whole(scored):
    reader = Reader()
    reader.give(scored, AGREE)
    for text in ("g", "gl", "glioma"):
        reader.note(scored, text)
    reader.give(scored, UNSURE)
    seen = []
    while reader.can_undo:
        seen.append((review_of(scored).opinion, review_of(scored).note))
        reader.undo()
    assert seen == [(UNSURE, "glioma"), (AGREE, "glioma"), (AGREE, "")]
    assert review_of(scored) is None


def test_repeating_a_view_under_another_model_keeps_the_marks_and_the_miss(tmp_path):
    quiet, reader = scored_at(write_exam(tmp_path / "quiet")), Reader()
    reader.give(quiet, DISAGREE)
    reader.toggle_mark(quiet, 4)
    before = review_of(quiet)
    alarmed = scored_at(write_exam(tmp_path / "spotted", spots=range(6)))
    reader.give(replace(quiet, slices=alarmed.slices, verdict=alarmed.verdict), AGREE)
    assert review_of(quiet) == before


def test_the_account_names_the_marked_slices(scored):
    reader = Reader()
    reader.give(scored, AGREE)
    reader.toggle_mark(scored, 0)
    assert review_of(scored).account.endswith("Marked: slices 1, 3 to 4.")
    reader.give(scored, DISAGREE)
    assert review_of(scored).account == review_of(scored).sentence


def test_a_review_follows_its_images_to_another_folder(scored, tmp_path):
    Reader().give(scored, DISAGREE)
    (tmp_path / "exam").rename(tmp_path / "moved")
    assert not in_place(ReviewStore().all()[0])
    assert review_of(scored_at(tmp_path / "moved")).opinion is DISAGREE
    assert ReviewStore().all()[0].slices[0].path == str(tmp_path / "moved" / "0")


def test_other_pixels_under_the_same_names_and_uids_have_no_review(scored, tmp_path):
    Reader().give(scored, AGREE)
    assert review_of(scored_at(write_exam(tmp_path / "exam", spots={1}))) is None


def test_one_window_keeps_what_another_wrote_and_cannot_undo_it(scored):
    first, second = Reader(), Reader()
    first.give(scored, AGREE)
    second.note(scored, "from the other window")
    with pytest.raises(PbdError, match="nothing was undone"):
        first.undo()
    first.give(scored, DISAGREE)
    assert (review_of(scored).opinion, review_of(scored).note) == (DISAGREE, "from the other window")


def test_writers_at_once_lose_nothing():
    def append(_):
        ReviewStore().revise("f", lambda now: replace(REVIEW, note=(now.note if now else "") + "x"))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(append, range(40)))
    assert ReviewStore().find("f").note == "x" * 40


WRITER = """
import itertools, sys
from pbd_viewer.core.detection.verdicts import Verdict
from pbd_viewer.core.errors import PbdError
from pbd_viewer.core.records.reviews import Review
from pbd_viewer.core.records.store import ReviewStore
if sys.argv[1:]:
    import resource
    resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv[1]),) * 2)
try:
    for n in itertools.count(len(ReviewStore().all())):
        review = Review(str(n), None, "note " * 3000, Verdict.NO_FINDING, "", "", "", True, "")
        ReviewStore().revise(str(n), lambda now: review)
        print(n, flush=True)
except PbdError as error:
    sys.exit(str(error))
"""


def stored_numbers():
    reviews = ReviewStore().all()
    assert {review.note for review in reviews} == {"note " * 3000}
    return {review.fingerprint for review in reviews}


def test_what_was_saved_survives_kills_in_the_middle_of_writing():
    saved = set()
    for count in (1, 3, 7, 12):
        with subprocess.Popen([sys.executable, "-c", WRITER], stdout=subprocess.PIPE, text=True) as writer:
            saved |= {writer.stdout.readline().strip() for _ in range(count)}
            writer.kill()
        assert saved <= stored_numbers()


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
def test_a_full_disk_gives_a_message_and_loses_no_earlier_review():
    run = subprocess.run([sys.executable, "-c", WRITER, "150000"], capture_output=True, text=True)
    assert "reviews.sqlite: reviews cannot be saved" in run.stderr
    assert stored_numbers() == set(run.stdout.split())


def test_a_newer_format_is_refused_and_left_as_it_is():
    store = ReviewStore()
    store.revise("f", lambda now: REVIEW)
    with closing(sqlite3.connect(store.path)) as connection:
        connection.execute("PRAGMA user_version = 2")
    before = store.path.read_bytes()
    for attempt in (store.all, lambda: store.delete(["f"])):
        with pytest.raises(PbdError, match=r"format 2, newer .* update"):
            attempt()
    assert store.path.read_bytes() == before


def test_a_file_of_the_first_format_opens():
    with closing(sqlite3.connect(ReviewStore().path)) as connection:
        connection.executescript(
            """CREATE TABLE reviews (fingerprint, opinion, note, verdict, model, title, subject, as_stored,
                                     time, slices);
            INSERT INTO reviews VALUES ('f', 'unsure', 'Hm', 'no-finding', 'M', 'T2', '', 1, '2027-01-01',
              '[{"path": "/a", "frame": 2, "file_state": "1:2", "verdict": "no-finding", "mark": true}]');
            PRAGMA user_version = 1"""
        )
    review = ReviewStore().find("f")
    assert (review.opinion, review.note, review.slices[0].shows_disease) == (UNSURE, "Hm", True)


def test_a_damaged_file_is_reported_and_never_replaced():
    store = ReviewStore()
    store.path.write_bytes(b"what is left of it" * 100)
    with pytest.raises(PbdError, match="cannot be saved"):
        store.revise("f", lambda now: REVIEW)
    assert store.path.read_bytes() == b"what is left of it" * 100


def test_the_file_holds_no_identity_from_headers_and_nothing_that_was_deleted(scored):
    Reader().note(scored, "a private remark")
    assert not any(word in ReviewStore().path.read_bytes() for word in (b"Quillfeather", b"ID778899"))
    ReviewStore().delete([scored.fingerprint])
    assert b"private remark" not in ReviewStore().path.read_bytes()


def test_agreeing_with_one_model_is_disagreeing_with_one_that_says_otherwise():
    assert [REVIEW.opinion_on(verdict) for verdict in Verdict] == [AGREE, DISAGREE, None]


def test_agreement_tells_misses_from_false_alarms():
    said = [
        *[(AGREE, Verdict.PATHOLOGICAL)] * 5,
        *[(DISAGREE, Verdict.PATHOLOGICAL)] * 2,
        (DISAGREE, Verdict.NO_FINDING),
        (UNSURE, Verdict.NO_FINDING),
        (AGREE, Verdict.NOT_ASSESSED),
        (None, Verdict.NO_FINDING),
    ]
    (agreement,) = agreements(replace(REVIEW, opinion=opinion, verdict=verdict) for opinion, verdict in said)
    assert agreement.sentence == "Agreed with Model on 5 of 8 (62 %). Misses 1, false alarms 2, unsure 1."
