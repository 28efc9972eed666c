import gc
import os
import struct
import subprocess
import sys
import tracemalloc
import zipfile

import numpy as np
import PIL.Image
import pytest
from pydicom.uid import BasicTextSRStorage

from pbd_viewer.core.images import gathering
from pbd_viewer.core.images.scan import open_paths, scan
from pbd_viewer.core.progress import Cancelled
from tests.core.images.builders import (
    RAMP,
    heights,
    only_series,
    voxels,
    write_dicom,
    write_stack,
)

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs links and pipes")


def skipped(*paths):
    return {os.path.basename(each.path): (each.reason, each.failed) for each in open_paths(paths).skipped}


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, file in members.items():
            archive.writestr(name, file if isinstance(file, bytes) else file.read_bytes())
    return path


def test_dicom_is_found_by_content_under_any_name_and_in_any_folder(tmp_path):
    for z, name in enumerate(["IM1", "a.DCM", "1.2.840.5", "wrong.jpg", "患者/深い/ü.txt"]):
        write_dicom(tmp_path / name, z=z)
    assert voxels(only_series(tmp_path, tmp_path / "IM1", tmp_path)).shape == (5, 3, 4)


def test_an_archive_opens_like_a_folder_and_nothing_is_unpacked(tmp_path):
    files = [write_dicom(tmp_path / "loose" / str(z), RAMP + z, z=z) for z in range(3)]
    members = {
        "a/IM1": files[2],
        "../../IM2": files[1],
        "b\\IM3": files[0],
        "__MACOSX/._a.dcm": b"\0\5\x16\7",
    }
    archive = zipped(tmp_path / "portal", members)
    before = set(tmp_path.rglob("*"))
    series = only_series(archive)
    assert voxels(series)[:, 0, 0].tolist() == [0, 1, 2]
    assert [slice.path for slice in series.slices] == [
        str(archive / name) for name in ("b/IM3", "IM2", "a/IM1")
    ]
    assert set(tmp_path.rglob("*")) == before


def test_a_nested_archive_is_refused_and_the_rest_opens(tmp_path):
    image = write_dicom(tmp_path / "a")
    outer = zipped(tmp_path / "outer.zip", {"inner": zipped(tmp_path / "inner", {"a": image}), "a": image})
    assert len(open_paths([outer]).series) == 1
    reason, failed = skipped(outer)["inner"]
    assert "nested" in reason and failed


@pytest.mark.parametrize(
    ("offset", "value", "words"),
    [
        (24, struct.pack("<I", 4 * 10**9), "limit of 16 GB"),
        (8, b"\1", "password"),
        (10, b"\x09", "not supported"),
    ],
)
def test_an_archive_that_cannot_be_opened_says_why(tmp_path, offset, value, words):
    archive = zipped(tmp_path / "a.zip", dict.fromkeys("abcde", b"x"))
    start, *entries = archive.read_bytes().split(b"PK\1\2")
    edited = [entry[: offset - 4] + value + entry[offset - 4 + len(value) :] for entry in entries]
    archive.write_bytes(b"PK\1\2".join([start, *edited]))
    assert {(words in reason, failed) for reason, failed in skipped(archive).values()} == {(True, True)}


def test_each_bad_file_is_skipped_with_its_cause_and_the_rest_opens(tmp_path):
    good = write_dicom(tmp_path / "good")
    (tmp_path / "short").write_bytes(good.read_bytes()[:-4])
    (tmp_path / "half.zip").write_bytes(zipped(tmp_path / "report.docx", {"icon": good}).read_bytes()[:99])
    (tmp_path / "empty.dcm").touch()
    (tmp_path / "empty.log").touch()
    (tmp_path / "page.png").write_text("<html>Not found</html>")
    (tmp_path / "notes.txt").write_text("BMI and other notes")
    write_dicom(tmp_path / "bare", PixelData=None)
    write_dicom(tmp_path / "report", SOPClassUID=BasicTextSRStorage, PixelData=None, BitsAllocated=None)
    write_dicom(tmp_path / "wide", Rows=10_001, Columns=10_000)
    write_dicom(tmp_path / "long", NumberOfFrames=10_001)
    expected = {
        "short": ("cut short", True),
        "half.zip": ("damaged or cut short", True),
        "report.docx": ("not an image", False),
        "empty.dcm": ("empty", True),
        "empty.log": ("empty", False),
        "page.png": ("no known image format", True),
        "notes.txt": ("not an image", False),
        "bare": ("no pixel data", True),
        "report": ("Basic Text SR", False),
        "wide": ("limit of 100 megapixels", True),
        "long": ("limit of 10,000 frames", True),
        "absent": ("no such file", True),
    }
    found = skipped(tmp_path, tmp_path / "absent")
    assert {name: (expected[name][0] in reason, failed) for name, (reason, failed) in found.items()} == {
        name: (True, failed) for name, (_, failed) in expected.items()
    }
    assert [series.slices[0].path for series in open_paths([tmp_path]).series] == [str(good)]


@posix
def test_link_loops_dead_links_and_pipes_are_skipped(tmp_path):
    write_dicom(tmp_path / "sub" / "good")
    (tmp_path / "sub" / "up").symlink_to(tmp_path)
    (tmp_path / "self.dcm").symlink_to(tmp_path / "self.dcm")
    (tmp_path / "dead.dcm").symlink_to(tmp_path / "gone")
    os.mkfifo(tmp_path / "pipe")
    found = skipped(tmp_path)
    assert "loop" in found["up"][0] and "loop" in found["self.dcm"][0]
    assert {name: failed for name, (_, failed) in found.items()} == {
        "up": False,
        "self.dcm": True,
        "dead.dcm": True,
        "pipe": False,
    }
    assert [len(series.slices) for series in open_paths([tmp_path]).series] == [1]


def test_a_file_that_vanishes_during_the_scan_is_skipped(tmp_path):
    files = write_stack(tmp_path, range(3))
    listing = open_paths([tmp_path], progress=lambda *_: files[2].unlink(missing_ok=True))
    assert [(each.path, each.reason) for each in listing.skipped] == [
        (str(files[2]), "no such file or folder")
    ]
    assert heights(listing.series[0]) == [0, 1]


def test_a_series_of_too_many_files_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(gathering, "MOST_FRAMES", 3)
    write_stack(tmp_path, range(4))
    assert open_paths([tmp_path]).series == ()
    assert ["limit" in reason for reason, _ in skipped(tmp_path).values()] == [True] * 4


def test_the_first_image_comes_at_once_and_the_whole_series_replaces_it(tmp_path):
    write_stack(tmp_path, [3, 1, 2, 0])
    steps = []
    stream = scan([tmp_path], progress=lambda *step: steps.append(step))
    first = next(stream)
    assert (len(first.slices), first.complete, steps) == (1, False, [])
    *_, last = stream
    assert (last.key, heights(last), last.complete) == (first.key, [0, 1, 2, 3], True)
    assert steps[-1] == (4, 4)


def test_a_scan_can_be_cancelled(tmp_path):
    def cancel(done, total):
        raise Cancelled

    with pytest.raises(Cancelled):
        open_paths(write_stack(tmp_path, range(2)), progress=cancel)


def test_pictures_are_series_of_their_own_unless_stacked_by_folder(tmp_path):
    for name in ("a/1.png", "a/2.png", "b/1.png"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        PIL.Image.fromarray(RAMP).save(tmp_path / name)
    assert [len(series.slices) for series in open_paths([tmp_path]).series] == [1, 1, 1]
    assert [len(series.slices) for series in open_paths([tmp_path], stack=True).series] == [2, 1]


@pytest.mark.parametrize(
    ("names", "gap"),
    [
        ("t2_8 t2_9 t2_10 t2_25", True),
        ("1 2 4", True),
        ("s05 s10 s15", False),
        ("a1 a2 b9", False),
        ("a b c", False),
    ],
)
def test_a_jump_in_the_numbers_of_stacked_pictures_is_noted(tmp_path, names, gap):
    for name in names.split():
        PIL.Image.fromarray(RAMP).save(tmp_path / f"{name}.png")
    note = f"Slices may be missing: the numbers of the files jump after file {names.count(' ')}."
    assert open_paths([tmp_path], stack=True).series[0].notes == (note,) * gap


@pytest.mark.parametrize("copies", [False, True])
def test_work_and_memory_grow_no_faster_than_the_files(tmp_path, copies):
    content = write_dicom(tmp_path / "first", z=1000.5).read_bytes()

    def cost(count):
        folder = tmp_path / str(count)
        folder.mkdir()
        for index in range(count):
            (folder / str(index)).write_bytes(
                content if copies else content.replace(b"1000.5", b"%06d" % index)
            )
        calls = 0

        def count_call(*_):
            nonlocal calls
            calls += 1

        gc.collect()  # Empties the free lists, whose reuse would go uncounted.
        tracemalloc.start()
        sys.setprofile(count_call)
        try:
            assert sum(len(series.slices) for series in open_paths([folder]).series) == count
            return np.array([calls, tracemalloc.get_traced_memory()[1]])
        finally:
            sys.setprofile(None)
            tracemalloc.stop()

    only_series(tmp_path / "first")
    assert (cost(5000) / cost(500) < 12).all()


def test_plain_dicom_is_shown_without_any_other_reader(tmp_path):
    script = (
        "import sys; from pbd_viewer.core.images import display, read;"
        "display.to_display(read.read_first_image(sys.argv[1]));"
        "print(sorted({'PIL', 'nibabel', 'pydicom', 'scipy'} & set(sys.modules)))"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", script, write_dicom(tmp_path / "a")]).strip() == b"[]"
    )
