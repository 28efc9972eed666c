import shutil

import pytest
from pydicom.fileset import FileSet

from pbd_viewer.core.detection.study import Studies
from pbd_viewer.core.images.scan import open_paths
from tests.core.images.builders import dataset_of, heights

STUDY = {"StudyDate": "20200101", "StudyTime": "1200", "StudyID": "1", "PatientID": "1"}


@pytest.fixture
def disc(tmp_path):
    """Two series of three slices. The index leaves out the date of birth."""
    files = FileSet()
    for number in (1, 2):
        series = {"SeriesNumber": number, "SeriesInstanceUID": f"1.2.3.{number}"}
        for z in range(3):
            files.add(dataset_of(z=z, InstanceNumber=z + 1, PatientBirthDate="19700101", **series, **STUDY))
    files.write(tmp_path / "disc")
    return tmp_path / "disc"


def second_series(disc):
    return sorted(max(disc.rglob("SE*")).iterdir())


def series_in_study(listing):
    studies = Studies(listing.skipped)
    for series in listing.series:
        studies.add(series)
    return len(studies.verdicts(listing.series[0]))


@pytest.mark.parametrize("opened", ["", "DICOMDIR"])
def test_a_dicomdir_is_an_index_and_never_a_slice(disc, opened):
    listing = open_paths([disc / opened])
    assert [(heights(each), each.notes) for each in listing.series] == [([0, 1, 2], ())] * 2
    assert [(each.reason, each.failed) for each in listing.skipped] == [
        ("a DICOMDIR, the index of 6 files and not itself an image", False)
    ]


def test_a_dicomdir_finds_files_that_the_mount_renamed_and_counts_the_missing(disc):
    second_series(disc)[-1].unlink()
    for path in sorted(disc.rglob("*"), reverse=True):
        path.rename(path.with_name(path.name.lower() + (".;1" if path.name.startswith("IM") else "")))
    listing = open_paths([disc / "dicomdir"])
    assert [heights(each) for each in listing.series] == [[0, 1, 2], [0, 1]]
    assert listing.series[1].notes == ("1 file could not be read, so slices may be missing.",)
    assert "1 of them" in listing.skipped[0].reason
    assert series_in_study(listing) == 2


@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize("lose", [lambda file: file.unlink(), lambda file: file.write_bytes(b"")])
def test_a_series_that_the_disc_has_lost_still_counts_in_its_study(disc, lose, zipped):
    for file in second_series(disc):
        lose(file)
    listing = open_paths([shutil.make_archive(disc, "zip", disc) if zipped else disc])
    assert (len(listing.series), series_in_study(listing)) == (1, 2)
    assert [each.reason for each in listing.skipped if each.failed] == [
        "the disc's index lists this image, but it is absent or unreadable, like 2 more of its series"
    ]


def test_a_zipped_disc_notes_the_files_that_it_lacks(disc):
    for file in second_series(disc)[1:]:
        file.unlink()
    first, second = open_paths([shutil.make_archive(disc, "zip", disc)]).series
    assert (first.notes, second.notes) == ((), ("2 files could not be read, so slices may be missing.",))


def test_files_that_were_given_a_suffix_are_not_lost(disc):
    for file in second_series(disc):
        file.rename(file.with_suffix(".dcm"))
    listing = open_paths([disc])
    assert not any(each.failed for each in listing.skipped)
    assert [each.notes for each in listing.series] == [(), ()]


def test_another_disc_with_the_same_uids_hides_no_loss(disc, tmp_path):
    shutil.copytree(disc, tmp_path / "copy")
    lost = second_series(disc)[0]
    lost.unlink()
    assert [each.path for each in open_paths([tmp_path]).skipped if each.failed] == [str(lost)]


def test_an_index_without_its_disc_is_no_broken_image(disc):
    shutil.rmtree(next(disc.glob("PT*")))
    (index,) = open_paths([disc]).skipped
    assert (index.reason.endswith("6 of them cannot be found"), index.failed) == (True, False)
