from dataclasses import replace

import pytest

from pbd_viewer.core.images.series import Geometry, Patient, Series, Slice
from pbd_viewer.core.wavelets.pairing import Pairing, Relation, relation, scale_caution

JANE = Patient("Doe^Jane", "17", "19700101", "F")


def stack(key, heights, patient=JANE, frame="1.2.3", down=(0, 1, 0)):
    slices = [Slice(f"{key}{z}", 1, 8, 8, (1, 1), Geometry((0, 0, z), (1, 0, 0), down)) for z in heights]
    return Series(key, key, "dicom", "MR", "axial", "", tuple(slices), patient, frame_of_reference=frame)


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        (JANE, replace(JANE, name="DOE^JANE^^", birth_date=""), Relation.SAME_PATIENT),
        (JANE, replace(JANE, id="18"), Relation.DIFFERENT_PATIENTS),
        (JANE, replace(JANE, name="Roe^Rita"), Relation.DIFFERENT_PATIENTS),
        (JANE, Patient(sex="F"), Relation.UNKNOWN),
        (JANE, replace(JANE, name="DOE^JANE^M"), Relation.SAME_PATIENT),
        (Patient("Müller^Jürgen"), Patient("MUELLER^JUERGEN"), Relation.SAME_PATIENT),
        (Patient("Smith^John^A", "1"), Patient("Smith^John^Alan", "1"), Relation.SAME_PATIENT),
        (Patient("Doe"), Patient("Doe^Jane"), Relation.UNKNOWN),
        (Patient("Anonymous^Patient", "NOID"), Patient("Anonymous^Patient", "NOID"), Relation.UNKNOWN),
        (Patient("XXXX"), Patient("XXXX"), Relation.UNKNOWN),
        (Patient(), Patient(), Relation.UNKNOWN),
        (Patient("Anonymous", "0"), Patient("Anonymous", "0"), Relation.UNKNOWN),
        (Patient("Anon", "anon1"), Patient("Anon", "anon2"), Relation.DIFFERENT_PATIENTS),
    ],
)
def test_only_the_headers_can_say_that_two_series_are_one_patients(one, other, expected):
    assert relation(stack("a", [0], one), stack("b", [0], other)) is expected


def test_series_in_one_frame_of_reference_follow_by_position():
    pairing = Pairing.of(stack("thick", range(0, 50, 5)), stack("thin", range(10, 31)), offset=3)
    assert pairing.follow(0, 4) == (10, "Scrolling by position.")
    assert pairing.follow(1, 14)[0] == 5
    assert pairing.follow(0, 9) == (20, "Scrolling by position; these two slices lie 15 mm apart.")


@pytest.mark.parametrize(
    "differing",
    [{"frame": "4.5.6"}, {"frame": ""}, {"patient": replace(JANE, id="18")}, {"down": (0, 0, -1)}],
)
def test_other_series_keep_their_offset(differing):
    pairing = Pairing.of(stack("a", range(0, 50, 5)), stack("b", range(30), **differing), offset=3)
    assert (pairing.follow(0, 4)[0], pairing.follow(1, 4)[0]) == (7, 1)


def test_two_slices_of_one_series_keep_their_distance():
    series = stack("a", range(10))
    assert Pairing.of(series, series, offset=2).follow(0, 5) == (7, "Scrolling slice for slice.")


def test_a_single_picture_stays_while_a_series_scrolls():
    assert Pairing.of(stack("a", [0], frame=""), stack("b", range(9)), offset=4).follow(1, 5) == (None, "")


def test_two_fields_of_view_are_said_to_differ_in_scale():
    narrow, finer, wide = (
        Slice("a", 1, size, size, (mm, mm)) for size, mm in ((200, 1), (400, 0.5), (200, 1.4))
    )
    assert scale_caution(narrow, finer) == scale_caution(narrow, Slice("a", 1, 8, 8)) == ""
    assert "A spans 200 mm and B 280 mm" in scale_caution(narrow, wide)
