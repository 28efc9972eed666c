import shutil
import subprocess
from dataclasses import replace
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pbd_viewer import DISCLAIMER
from pbd_viewer.core.errors import PbdError
from pbd_viewer.core.export.identity import without_identity, without_patient
from pbd_viewer.core.export.report.document import write_report
from pbd_viewer.core.export.report.fonts import families_for
from pbd_viewer.core.export.report.options import ReportOptions
from pbd_viewer.core.export.report.page import BODY, wrapped
from pbd_viewer.core.export.report.slices import key_slices
from pbd_viewer.core.images.series import Patient
from pbd_viewer.core.records.reviewing import Reader, review_of
from pbd_viewer.core.records.reviews import Opinion
from tests.core.records.spots import scored_at, spot_detector, write_exam, write_picture  # noqa: F401

needs_poppler = pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs Debian's poppler-utils")


def poppler(*command):
    run = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    assert run.stderr == ""
    return run.stdout


def report_of(scored, folder, note="", **options):
    """The text of each page, with single spaces."""
    if note:
        Reader().give(scored, Opinion.DISAGREE)
        Reader().note(scored, note)
    write_report(scored, folder / "r.pdf", review=review_of(scored), options=ReportOptions(**options))
    return [" ".join(page.split()) for page in poppler("pdftotext", folder / "r.pdf", "-").split("\f")[:-1]]


@needs_poppler
def test_the_report_has_all_its_parts_and_no_identity(tmp_path):
    exam = write_exam(
        tmp_path / "quill-folder", {2, 3}, SeriesDescription="T2_QUILLFEATHER", StudyDate="20200506"
    )
    scored = scored_at(exam)
    note = f"Mr Quillfeather, ID778899, born 03.02.1961, in {exam}. Costs $5 or $6 <b>now</b>"
    first, second = report_of(scored, tmp_path, note)
    for words in (
        "Pathological",
        scored.verdict.reason,
        "Slice 3 of 6",
        "Score along the series",
        "Disagreed",
    ):
        assert words in first
    for words in ("DWT", "WPT", "Features", scored.card.title, " ".join(scored.card.record.split())[:40]):
        assert words in second
    assert "Costs $5 or $6 <b>now</b>" in first
    assert (first + second).count(DISCLAIMER) == 1
    everything = (first + second + poppler("pdfinfo", tmp_path / "r.pdf")).lower()
    assert not any(
        word in everything for word in ("quill", "zebedee", "id778899", ".1961", "1961-", "2020-05")
    )


@needs_poppler
def test_the_name_of_a_picture_is_identity_too(tmp_path):
    pages = report_of(scored_at(write_picture(tmp_path / "Smithers.png", spot=255)), tmp_path)
    assert "Enlarged" in pages[0]
    assert "Smithers" not in "".join(pages)


@needs_poppler
def test_identity_on_request_and_a_note_can_be_selected_in_any_script(tmp_path):
    exam = write_exam(tmp_path / "exam", SpecificCharacterSet="ISO_IR 192", PatientName="山田^太郎")
    lines = [
        "Ωμέγα Иванов official finding",
        "左前頭葉 홍길동",
        "محمد عبد الرحمن",
        "שלום עולם",
        "नमस्ते क्षत्रिय",
    ]
    first, second = report_of(
        scored_at(exam), tmp_path, "\n".join(lines) + " word" * 330 + " END", identity=True
    )
    for words in ("山田 太郎", "ID778899", "1961-02-03", *lines):
        assert words in first
    assert "END" in first + second
    assert "ID778899" not in poppler("pdfinfo", tmp_path / "r.pdf")


@needs_poppler
@pytest.mark.parametrize("asked", [False, True])
def test_pictures_with_burned_in_text_are_shown_only_on_request(tmp_path, asked):
    pages = report_of(
        scored_at(write_exam(tmp_path / "exam", BurnedInAnnotation="YES")), tmp_path, burned_in=asked
    )
    pictures = poppler("pdfimages", "-list", tmp_path / "r.pdf").splitlines()[2:]
    assert bool(pictures) == asked
    assert ("burned into its pixels" in pages[0]) != asked


def test_an_installed_font_is_borrowed_only_for_what_the_shipped_one_lacks():
    assert families_for("Müller Ωμέγα Иванов محمد") == ["DejaVu Sans"]
    fonts = shutil.which("fc-list") and subprocess.check_output(["fc-list", ":charset=5c71"])
    if not fonts:
        pytest.skip("needs a Chinese or Japanese font, such as Debian's fonts-wqy-microhei")
    assert len(families_for("山")) == 2


def test_key_slices_show_separate_lesions_before_neighbours(tmp_path):
    scored = scored_at(write_exam(tmp_path, {4, 5, 6, 20, 21, 33}, count=36))
    scored = replace(scored, verdict=replace(scored.verdict, worst_slice=5, largest_slice=5))
    assert key_slices(scored, 3) == [5, 20, 33]
    assert key_slices(scored, 3, wanted=[12]) == [5, 12, 20]
    assert key_slices(replace(scored, verdict=replace(scored.verdict, largest_slice=6)), 3) == [5, 6, 20]


@given(st.text("ab 山。\n", max_size=120))
def test_wrapping_loses_no_character(text):
    assert "".join("".join(wrapped(text, 160, BODY)).split()) == "".join(text.split())


def test_words_that_merely_contain_a_name_or_an_initial_stay():
    series = SimpleNamespace(patient=Patient("Ax^Lair^T", "2"))
    assert without_patient("AX T2 FLAIR for lair_1", series) == "AX T2 FLAIR for [hidden]_1"


def test_old_outlines_are_not_drawn_on_a_file_that_has_changed(tmp_path):
    scored = scored_at(write_picture(tmp_path / "a.png", spot=255))
    write_picture(tmp_path / "a.png", seed=1)
    with pytest.raises(PbdError, match="changed since its verdict"):
        write_report(scored, tmp_path / "r.pdf")


@pytest.mark.parametrize(
    ("folder", "kept"),
    [("a", "a small mass, Ross"), ("mal", "a small mass, Ross"), ("Ross", "a small mass, [hidden]")],
)
def test_a_short_folder_name_does_not_eat_into_a_note(tmp_path, monkeypatch, folder, kept):
    write_exam(tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    assert without_identity("a small mass, Ross", scored_at(folder).source) == kept


@pytest.mark.parametrize(
    ("patient", "typed"),
    [
        (Patient("Müller^José", "0012345"), "MUELLER Muller Jose 12345"),
        (Patient("MUELLER^JOSE", "000120"), "Müller Mu\u0308ller José"),
        (Patient("Wałęsa-García^Łukasz^Noé"), "Walesa García Lukasz Noe"),
        (Patient("Sørensen^Weiß^Đặng^Işık"), "Soerensen WEISS Dang Isik"),
        (Patient("Иванов^Ζωή"), "ИВАНОВ Ζωή"),
    ],
)
def test_a_name_is_hidden_with_or_without_its_accents(tmp_path, patient, typed):
    series = replace(scored_at(write_exam(tmp_path)).source, patient=patient)
    assert without_patient(f"{typed} no 120 mm", series) == "[hidden] " * len(typed.split()) + "no 120 mm"
