import shutil
import unicodedata
from hashlib import md5

import numpy as np
import pytest
from PIL import Image

from benchmarks.inputs import write_series
from pbd_viewer.core.errors import PbdError
from pbd_viewer.core.images.orientation import plane_of
from pbd_viewer.core.validation.cohort import read_cohort
from pbd_viewer.core.validation.labels import UnclearLabels, guess_meaning
from pbd_viewer.core.validation.manifest import read_manifest
from pbd_viewer.core.validation.samples import UNKNOWN_SUBJECTS, measure_cohort
from tests.cohorts import head, rows_of, save, write_folders, write_manifest
from tests.core.export.volumes import SAGITTAL_LAYOUT, spotted
from tests.core.images.builders import write_dicom_volume, write_nifti

CLEAN = "path,label,subject,site\né/a.png,healthy,Müller,x\né/b.png,tumor,7,y\né/c.png,lesion-free,7,y\n"


@pytest.fixture
def read(tmp_path):
    for index, name in enumerate("abc"):
        save(head(index), tmp_path / "é" / f"{name}.png")

    def read(text, encoding="utf-8"):
        (tmp_path / "m.csv").write_bytes(text.encode(encoding))
        return read_cohort(tmp_path / "m.csv")

    return read


def contents(cohort):
    return [(case.slice.path[-5:], case.pathological, case.subject, case.site) for case in cohort.cases]


@pytest.mark.parametrize(
    "meaning, labels",
    [
        (
            "healthy",
            "no|Normal|HEALTHY|no_tumor|notumor|lesion-free|no-finding|0|0.0|NonDemented|Normal Brain",
        ),
        ("pathological", "yes|abnormal|Brain Tumor|tumour|glioma_tumor|1|TRUE|unhealthy|MildDemented"),
        (None, "train|class_0|2|-1|benign|not normal|tumor?|pathological-ish"),
    ],
)
def test_labels_mean_what_people_mean_by_them_and_are_otherwise_unclear(meaning, labels):
    assert {label: guess_meaning(label) for label in labels.split("|")} == dict.fromkeys(
        labels.split("|"), meaning
    )


@pytest.mark.parametrize(
    "text, encoding",
    [
        (CLEAN, "utf-8"),
        (CLEAN.replace("\n", "\r\n"), "utf-8-sig"),
        (CLEAN.replace(",", ";"), "cp1252"),
        (CLEAN.replace(",", "\t"), "utf-16"),
        (CLEAN.replace("\n", "\r"), "utf-8"),
        ("sep=;\nOur cohort, 2024;;;\n\n" + CLEAN.replace(",", ";").replace("x\n", "x\n;;;\n\n"), "utf-8"),
        (
            CLEAN.replace("path,label,subject", "File Name, LABEL ,Patient ID").replace("tumor", " Tumor"),
            "utf-8",
        ),
        (CLEAN.replace("/", "\\").replace("tumor,7", "tumor,'007").replace("free,7", "free,7.0"), "utf-8"),
        (unicodedata.normalize("NFD", CLEAN), "utf-8"),
        (CLEAN + CLEAN, "utf-8"),
    ],
)
def test_a_manifest_reads_the_same_however_a_spreadsheet_saved_it(read, text, encoding):
    expected = [("a.png", False, "müller", "x"), ("b.png", True, "7", "y"), ("c.png", False, "7", "y")]
    assert contents(read(text, encoding)) == expected


@pytest.mark.parametrize(
    "text, cause",
    [
        ("path,who\né/a.png,1\n", "'path' and 'label'"),
        ("path,label,label\né/a.png,no,yes\n", "two columns are named 'label'"),
        (CLEAN + "é/a.png,tumor,Müller,x\n", "lines 2 and 5"),
        (CLEAN + "é/a.png,no,Müller, Anna,x\n", "line 5: more cells"),
        (CLEAN.replace("Müller", '"Müller'), "quotation mark"),
        ("path,label,frame\né/a.png,no,0\n", "frame '0'"),
        (CLEAN.replace("tumor", "maybe"), "'maybe'"),
    ],
)
def test_an_ambiguous_manifest_is_refused_with_the_cause(read, text, cause):
    with pytest.raises(PbdError, match=f"m.csv.*{cause}"):
        read(text)


def test_missing_files_and_unlabelled_rows_are_reported_and_the_rest_is_kept(read):
    cohort = read(CLEAN + "gone.png,no,8,y\nother.png,,9,y\n")
    assert len(cohort.cases) == 3
    assert [(each.path[-8:], each.failed, each.reason[-8:]) for each in cohort.skipped] == [
        ("gone.png", True, "(line 5)")
    ]
    assert "Rows with no label, left out: 1." in cohort.notes


def test_a_manifest_can_name_frames_archive_members_and_dicom_folders(tmp_path):
    pages = [Image.fromarray(head(index)) for index in range(3)]
    pages[0].save(tmp_path / "pages.tif", save_all=True, append_images=pages[1:])
    shutil.make_archive(
        tmp_path / "study", "zip", write_series(tmp_path / "dicom", 2, size=32, PatientID="P9")
    )
    rows = [
        ("pages.tif", "yes", 2),
        ("pages.tif", "no", 3),
        ("study.zip/00002.dcm", "no", ""),
        ("dicom", "yes", ""),
    ]
    cases = read_cohort(write_manifest(tmp_path / "m.csv", rows, ("path", "label", "frame"))).cases
    assert [(case.slice.path[-9:], case.slice.frame, case.pathological) for case in cases] == [
        ("pages.tif", 2, True),
        ("pages.tif", 3, False),
        ("00002.dcm", 1, False),
        ("00001.dcm", 1, True),
        ("00002.dcm", 1, True),
    ]
    assert cases[0].subject == cases[1].subject != ""
    assert {case.subject for case in cases[2:]} == {"p9"}


def test_class_folders_take_subjects_from_subfolders_and_leave_masks_out(tmp_path):
    write_folders(tmp_path, 2, 2, names=("Normal", "abnormal"))
    save(head(0), tmp_path / "abnormal" / "s1" / "0_mask.png")
    cohort = read_cohort(tmp_path)
    assert len(cohort.cases) == 8
    assert {(c.subject, c.pathological) for c in cohort.cases} == {("s0", 0), ("s1", 1), ("s2", 0), ("s3", 1)}


def test_dicom_headers_join_one_patients_folders(tmp_path):
    for seed, (folder, patient) in enumerate([("no/a", "P1"), ("yes/b", "P1"), ("yes/c", "P2")]):
        write_series(tmp_path / folder, 1, size=32, seed=seed, PatientID=patient)
    assert sorted(case.subject for case in read_cohort(tmp_path).cases) == ["p1", "p1", "p2"]


def test_unclear_folders_are_asked_about(tmp_path):
    write_folders(tmp_path, 1, 1, names=("control", "group_b"))
    with pytest.raises(UnclearLabels) as asked:
        read_cohort(tmp_path)
    assert asked.value.meanings == {"control": "healthy", "group_b": None}
    assert [case.pathological for case in read_cohort(tmp_path, {"GROUP_B": "pathological"}).cases] == [
        False,
        True,
    ]


def test_resaved_copies_share_a_group_and_other_images_do_not(tmp_path):
    for subject in range(6):
        save(head(subject), tmp_path / ("no", "yes")[subject % 2] / f"{subject}.png")
    original = Image.fromarray(head(0))
    original.resize((150, 150)).save(tmp_path / "no" / "copy-resized.jpg", quality=50)
    save(head(0)[:, ::-1] // 2, tmp_path / "no" / "copy-mirrored.png")
    save(np.pad(head(0), 15), tmp_path / "no" / "copy-padded.png")
    samples = measure_cohort(read_cohort(tmp_path))
    copies = {
        group for case, group in zip(samples.cases, samples.groups, strict=True) if "copy-" in case.slice.path
    }
    assert copies == {samples.groups[0]}
    assert samples.census.subjects == 6
    assert "may flatter" in " ".join(samples.census.notes)


def test_heads_registered_to_one_template_are_not_taken_for_copies(tmp_path):
    for subject in range(1, 21):
        pixels = (0.75 * head(0) + 0.25 * head(subject)).astype(np.uint8)
        save(pixels, tmp_path / ("no", "yes")[subject % 2] / f"{subject}.png")
    save(pixels, tmp_path / "no" / "copy.jpg")
    assert measure_cohort(read_cohort(tmp_path)).census.subjects == 20


def test_a_copy_joins_two_named_subjects(tmp_path):
    write_folders(tmp_path, 2, 1)
    shutil.copy(tmp_path / "no" / "s0" / "0.png", tmp_path / "no" / "s2" / "1.png")
    census = measure_cohort(read_cohort(write_manifest(tmp_path / "m.csv", rows_of(tmp_path)))).census
    assert (census.healthy_subjects, census.pathological_subjects) == (1, 2)


def test_a_cohort_of_one_class_is_refused(tmp_path):
    save(head(0), tmp_path / "yes" / "a.png")
    with pytest.raises(PbdError, match="no healthy images"):
        measure_cohort(read_cohort(tmp_path))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_paths_that_look_nothing_like_prose_keep_their_letters(tmp_path, encoding):
    folder = "Ü" if encoding == "cp1252" else "脑"
    names = [f"{folder}/{md5(bytes([number])).hexdigest()}.png" for number in range(200)]
    text = "path,label,subject\r\n" + "".join(f"{name},no,{folder}{n}\r\n" for n, name in enumerate(names))
    (tmp_path / "m.csv").write_bytes(text.encode(encoding))
    assert [row.path for row in read_manifest(tmp_path / "m.csv")] == [str(tmp_path / name) for name in names]


def test_a_zipped_cohort_is_read_from_within_its_own_folder(tmp_path):
    write_folders(tmp_path / "ward", 2, 1)
    whole = read_cohort(shutil.make_archive(tmp_path / "whole", "zip", tmp_path, "ward"))
    assert contents(whole) == contents(read_cohort(tmp_path / "ward"))
    one_class = read_cohort(shutil.make_archive(tmp_path / "one", "zip", tmp_path / "ward", "yes"))
    assert [(case.pathological, case.subject) for case in one_class.cases] == [(True, "s1"), (True, "s3")]


def test_masks_in_a_folder_that_a_row_names_are_not_learnt(tmp_path):
    for name in ("p/1.png", "p/1_mask.png", "p/masks/1.png", "named_seg.png"):
        save(head(0), tmp_path / name)
    manifest = write_manifest(tmp_path / "m.csv", [("p", "yes"), ("named_seg.png", "no")])
    paths = [case.slice.path for case in read_cohort(manifest).cases]
    assert paths == [str(tmp_path / "p" / "1.png"), str(tmp_path / "named_seg.png")]


def test_each_volume_that_a_row_names_is_learnt_in_the_axial_plane(tmp_path):
    (tmp_path / "p").mkdir()
    for name in ("a.nii", "b.nii"):
        write_nifti(tmp_path / "p" / name, *spotted(SAGITTAL_LAYOUT))
    cohort = read_cohort(write_manifest(tmp_path / "m.csv", [("p", "yes")]))
    assert [plane_of(case.slice.geometry) for case in cohort.cases] == ["axial"] * 2 * 41


def test_the_file_that_spoils_a_resliced_volume_is_named_once(tmp_path):
    write_folders(tmp_path, 2, 1)
    volume = write_dicom_volume(tmp_path / "yes" / "p", *spotted(SAGITTAL_LAYOUT))
    cohort = read_cohort(tmp_path)
    (volume / "30").write_bytes(b"")
    assert [each.path for each in measure_cohort(cohort).census.skipped] == [str(volume / "30")]


def test_what_the_header_rules_out_is_named_and_not_learnt(tmp_path):
    write_series(tmp_path / "no" / "t2", 2, size=64)
    write_series(tmp_path / "yes" / "t2", 2, size=64, seed=1)
    write_series(tmp_path / "yes" / "ct", 3, size=64, seed=2, Modality="CT")
    write_series(tmp_path / "yes" / "sag", 1, size=64, seed=3, ImageOrientationPatient=[0, 1, 0, 0, 0, -1])
    (tmp_path / "m.csv").write_text("path,label\nno,no\nyes,yes\n")
    for cohort in (read_cohort(tmp_path), read_cohort(tmp_path / "m.csv")):
        assert len(cohort.cases) == 4
        assert sum("CT" in each.reason or "sagittal" in each.reason for each in cohort.skipped) == 4
        assert not any(each.failed for each in cohort.skipped)


@pytest.mark.parametrize(("prefix", "subjects", "warned"), [("sub-", 2, False), ("scan-", 4, True)])
def test_volumes_are_one_persons_only_if_their_names_say_so(tmp_path, prefix, subjects, warned):
    random = np.random.default_rng(0)
    for number, label in enumerate(("no", "yes")):
        (tmp_path / label).mkdir()
        for kind in ("T2w", "FLAIR"):
            volume = random.integers(0, 99, (32, 32, 2), np.int16)
            write_nifti(tmp_path / label / f"{prefix}0{number}_{kind}.nii", volume, np.diag([1, 1, 5, 1]))
    cohort = read_cohort(tmp_path)
    assert len({case.subject for case in cohort.cases}) == subjects
    assert (UNKNOWN_SUBJECTS in measure_cohort(cohort).census.notes) is warned


def test_signs_quoted_paths_and_a_patient_number_are_understood(read):
    typed = 'path,label,Patient No.,site\n"""é/a.png""",-,Müller,x\né/b.png,+,7,y\né/c.png,-,7,y\n'
    assert contents(read(typed)) == contents(read(CLEAN))


def test_two_columns_that_could_hold_the_label_are_named(read):
    with pytest.raises(PbdError, match="'class' and 'diagnosis'"):
        read("path,class,diagnosis\né/a.png,0,tumour\n")


def test_one_subject_number_at_two_sites_is_pointed_out(read):
    assert any("several sites" in note for note in read(CLEAN.replace("Müller", "7")).notes)
