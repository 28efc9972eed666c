import hashlib
import os
import shutil
import sys
import time
from dataclasses import replace
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from pbd_viewer.core.detection.verdicts import Verdict
from pbd_viewer.core.images import volume
from pbd_viewer.core.images.orientation import turned
from pbd_viewer.core.images.scan import open_paths
from pbd_viewer.core.images.series import Acquisition
from pbd_viewer.core.library import load_model
from pbd_viewer.core.progress import Cancelled
from pbd_viewer.core.records import cache, scoring
from pbd_viewer.core.records.scoring import score_all, score_series, score_slice
from tests.core.export.volumes import SAGITTAL_LAYOUT, spotted
from tests.core.images.builders import only_series, write_dicom, write_dicom_volume
from tests.core.records.spots import (
    ASSESSED,
    head,
    scored_at,
    spot_detector,  # noqa: F401
    write_exam,
    write_picture,
)


def restart():
    cache._cache_in.cache_clear()
    ASSESSED.clear()


def test_a_copy_elsewhere_is_answered_from_the_cache(tmp_path):
    first = scored_at(write_exam(tmp_path / "a", spots={2, 3}))
    restart()
    second = scored_at(shutil.copytree(tmp_path / "a", tmp_path / "b"))
    assert ASSESSED == []
    assert (second.slices, second.verdict, second.fingerprint) == (
        first.slices,
        first.verdict,
        first.fingerprint,
    )
    assert second.slices[2].findings[0].box == (20, 3, 25, 7)


@pytest.mark.skipif(sys.platform == "win32", reason="file times cannot be trusted there")
def test_untouched_files_are_not_even_read_again(tmp_path):
    series = only_series(write_exam(tmp_path))
    time.sleep(0.05)
    score_series(load_model(), series)
    restart()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(scoring, "read_uncached", lambda one: pytest.fail("read again"))
        (again,) = score_all(load_model(), [series])
    assert again.outcome is Verdict.NO_FINDING


def test_a_changed_file_is_scored_anew_even_with_its_old_size_and_time(tmp_path):
    path = write_picture(tmp_path / "a.bmp")
    time.sleep(0.05)
    before = path.stat()
    assert scored_at(path).outcome is Verdict.NO_FINDING
    write_picture(path, spot=255)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    time.sleep(0.05)
    assert path.stat().st_size == before.st_size
    assert scored_at(path).outcome is Verdict.PATHOLOGICAL


@pytest.mark.parametrize(
    "change",
    [
        {"modality": "CT"},
        {"plane": "coronal"},
        {"description": "DWI"},
        {"acquisition": Acquisition(b_value=9)},
    ],
)
def test_other_header_hints_are_not_answered_from_the_cache(tmp_path, change):
    series = only_series(write_dicom(tmp_path / "a", head()))
    score_slice(load_model(), series, 0)
    score_slice(load_model(), replace(series, **change), 0)
    assert len(ASSESSED) == 2


@pytest.mark.parametrize(
    "change",
    [
        {"PixelSpacing": [2, 1]},
        {"ImageOrientationPatient": [-1, 0, 0, 0, 1, 0]},
        {"PhotometricInterpretation": "MONOCHROME1"},
    ],
)
def test_the_same_pixels_laid_out_otherwise_are_not_answered_from_the_cache(tmp_path, change):
    scored_at(write_dicom(tmp_path / "a", head()))
    scored_at(write_dicom(tmp_path / "b", head(), **change))
    assert len(ASSESSED) == 2


def test_another_model_scope_network_or_release_is_not_answered_from_the_cache(tmp_path, monkeypatch):
    series = only_series(write_picture(tmp_path / "a.png"))
    score_slice(SimpleNamespace(digest="one"), series, 0)
    model = SimpleNamespace(digest="two")
    score_slice(model, series, 0)
    monkeypatch.setattr(scoring, "scope_digest", lambda: "newer")
    score_slice(model, series, 0)
    monkeypatch.setattr(scoring, "__version__", "99")
    score_slice(model, series, 0)
    score_slice(model, series, 0)
    assert len(ASSESSED) == 4


def test_a_turned_picture_is_scored_anew_and_keeps_its_fingerprint(tmp_path):
    upright = scored_at(write_picture(tmp_path / "a.png", spot=255))
    upside_down = score_series(load_model(), turned(upright.source, 2))
    assert upside_down.slices[0].findings[0].box == (7, 17, 12, 21)
    assert upside_down.fingerprint == upright.fingerprint


def test_the_fingerprint_under_which_reviews_are_filed_never_changes(tmp_path):
    wide = head().astype("<u2")
    for path, named in (
        (write_picture(tmp_path / "a.png"), b"|u1(24, 32)" + head().tobytes()),
        (write_dicom(tmp_path / "b", wide), b"<u2(24, 32)" + wide.tobytes()),
    ):
        assert scored_at(path).fingerprint == hashlib.sha256(hashlib.sha256(named).digest()).hexdigest()


def test_the_cache_holds_no_identity_and_no_path(tmp_path, home):
    scored_at(write_exam(tmp_path / "Quillfeather", spots={1}))
    stored = b"".join(path.read_bytes() for path in (home / "cache").iterdir())
    assert b"No spot." in stored
    assert not any(word in stored for word in (b"Quillfeather", b"ID778899", b"19610203", b"AX T2"))


def test_a_file_that_vanished_is_not_assessed_and_says_so(tmp_path):
    series = only_series(write_exam(tmp_path))
    score_series(load_model(), series)
    (tmp_path / "2").unlink()
    scored = score_series(load_model(), series)
    assert [verdict.unreadable for verdict in scored.slices] == [False, False, True, False, False, False]
    assert [file.path for file in scored.unreadable] == [str(tmp_path / "2")]


def test_the_file_that_spoils_a_resliced_volume_is_named_and_looked_for_once(tmp_path, monkeypatch):
    series = only_series(write_dicom_volume(tmp_path, *spotted(SAGITTAL_LAYOUT)))
    (tmp_path / "30").write_bytes(b"")
    time.sleep(0.05)
    monkeypatch.setattr(volume, "_load", load := Mock(wraps=volume._load))
    assert [file.path for file in score_series(load_model(), series).unreadable] == [str(tmp_path / "30")]
    assert load.call_count == 1


def test_many_series_come_in_order_and_an_interrupted_run_resumes(tmp_path):
    for number in range(40):
        write_picture(tmp_path / f"{number}.png", number, spot=255 * (number % 3 == 0))
    listed = open_paths([tmp_path]).series

    def interrupt(done, total):
        if done == 10:
            raise Cancelled

    with pytest.raises(Cancelled):
        list(score_all(load_model(), listed, interrupt, threads=2))
    begun = len(ASSESSED)
    restart()
    results = list(score_all(load_model(), listed, threads=2))
    assert 10 <= begun < 20
    assert len(ASSESSED) == 40 - begun
    assert [scored.outcome is Verdict.PATHOLOGICAL for scored in results] == [n % 3 == 0 for n in range(40)]
