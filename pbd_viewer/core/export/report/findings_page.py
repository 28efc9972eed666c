"""The report's first page: the verdict, the key slices, the scores and the reader's view."""

from pbd_viewer import DISCLAIMER
from pbd_viewer.core.detection.study import cautions
from pbd_viewer.core.detection.verdicts import Verdict
from pbd_viewer.core.export import wording
from pbd_viewer.core.export.identity import BURNED_IN, series_title, without_identity
from pbd_viewer.core.export.report.charts import COLOURS, draw_scores
from pbd_viewer.core.export.report.options import ReportOptions
from pbd_viewer.core.export.report.page import BODY, GREY, SMALL, STRONG, Page, Style, wrapped
from pbd_viewer.core.export.report.slices import draw_slice, key_slices, slice_caption
from pbd_viewer.core.export.stored_masks import draws_outlines
from pbd_viewer.core.export.wording import joined, percent
from pbd_viewer.core.records.reviews import Opinion, Review
from pbd_viewer.core.records.scoring import ScoredSeries

TITLE = "Brain MR analysis"
_TINTS = {Verdict.PATHOLOGICAL: "#fcf0ea", Verdict.NO_FINDING: "#edf4fa", Verdict.NOT_ASSESSED: "#f1f2f4"}
_GAP = 8


def findings_page(scored: ScoredSeries, review: Review | None, options: ReportOptions) -> tuple[Page, str]:
    """The page, and the end of the reader's note if it has no room for all of it."""
    page = Page()
    page.text(page.right, page.y + 8, DISCLAIMER, BODY.coloured(GREY), "right")
    page.paragraph(TITLE, Style(17, weight="bold"))
    page.rule(page.y)
    _subject(page, scored, options.identity)
    _verdict(page, scored)
    marked = [index for index, one in enumerate(review.slices if review else ()) if one.mark]
    shown = key_slices(scored, 3, [*(() if options.slice is None else [options.slice]), *marked])
    if options.withholds_pictures(scored.source):
        shown = []
        page.heading("Pictures withheld")
        page.paragraph(BURNED_IN)
    else:
        _pictures(page, scored, shown)
    if len(scored.slices) > 1 and scored.outcome is not Verdict.NOT_ASSESSED:
        page.heading("Score along the series", "by slice number")
        draw_scores(page.axes(page.left + 26, page.y, page.width - 26, 68), scored, shown)
        page.y += 96
    return page, _reader(page, scored, review, options.identity)


def _subject(page: Page, scored: ScoredSeries, identity: bool) -> None:
    series, spacing = scored.source, scored.source.slices[0].spacing_mm
    geometry = joined(
        f"pixels of {spacing[1]:.3g} × {spacing[0]:.3g} mm" if spacing else "",
        f"{series.step_mm:.3g} mm apart" if series.step_mm else "",
        "resliced to axial" if scored.resliced else "",
    )
    patient = [wording.patient_name(series) or "Not recorded", wording.patient_details(series)]
    study = wording.study_title(series, identity=True)
    title = series_title(series, identity=identity)
    columns = {
        "Patient": [*patient, study] if identity else ["Identity withheld"],
        "Series": [title, wording.series_details(series), geometry],
    }
    top = bottom = page.y + 8
    for number, (name, (first, *rest)) in enumerate(columns.items()):
        x, width = page.left + number * page.width / 2, page.width / 2 - _GAP
        y = page.block(x, page.block(x, top, width, name, SMALL), width, first, STRONG, 2)
        bottom = max(bottom, page.block(x, y, width, "\n".join(rest), BODY, 3))
    page.y = bottom + 10


def _verdict(page: Page, scored: ScoredSeries) -> None:
    verdict, colour = scored.verdict, COLOURS[scored.outcome]
    top, x, width = page.y, page.left + 14, page.width - 26
    page.text(x, top + 9, scored.outcome.words, Style(18, colour, "bold"))
    if verdict.score is not None:
        # Atrophy can make a series pathological whatever this score.
        name = "Lesion score" if draws_outlines(scored.card) else "Score"
        page.text(x + width, top + 9, f"{name} {percent(verdict.score)}", Style(11, weight="bold"), "right")
        page.text(x + width, top + 23, f"flagged from {percent(scored.card.threshold)}", SMALL, "right")
    y = page.block(x, top + 38, width, verdict.reason, Style(10), 4)
    y = page.block(x, y + 3, width, "\n".join(cautions(verdict)), BODY)
    if verdict.score is not None:
        y = page.block(x, y + 4, width, f"{scored.card.title}: {scored.card.record}", SMALL, 3)
    page.box(page.left, top, page.width, y + 8 - top, color=_TINTS[scored.outcome], linewidth=0)
    page.box(page.left, top, 3.5, y + 8 - top, color=colour, linewidth=0)
    page.y = y + 10


def _pictures(page: Page, scored: ScoredSeries, shown: list[int]) -> None:
    outlined = any(scored.slices[index].findings for index in shown)
    sides = "" if scored.assessed.slices[0].geometry else "the patient's sides are not recorded"
    page.heading(
        "Key slices" if len(shown) > 1 else "The slice", joined("outlined by the model" * outlined, sides)
    )
    tiles: list[tuple[int, str, dict]] = [(index, slice_caption(scored, index), {}) for index in shown]
    if len(shown) == 1 and outlined:
        near = scored.slices[shown[0]].findings[0].box
        tiles = [
            (shown[0], "Without outlines", {"outlined": False}),
            *tiles,
            (shown[0], "Enlarged", {"near": near}),
        ]
    across = max(len(tiles), 2 if len(scored.slices) == 1 else 3)
    side = (page.width - (across - 1) * _GAP) / across
    top = page.y
    for number, (index, caption, look) in enumerate(tiles):
        x = page.left + number * (side + _GAP)
        draw_slice(page.axes(x, top, side, side), scored, index, **look)
        y = page.block(x, top + side + 4, side, caption, Style(8, weight="bold"), 2)
        findings = () if look else scored.slices[index].findings
        lines = [f"{finding.side.capitalize()}, {finding.size}" for finding in findings[:2]]
        lines += [f"and {len(findings) - 2} more"] * (len(findings) > 2)
        page.y = max(page.y, page.block(x, y, side, "\n".join(lines), SMALL, 4))


def _reader(page: Page, scored: ScoredSeries, review: Review | None, identity: bool) -> str:
    page.heading("Reader's view")
    if review and review.opinion:
        page.paragraph(review.account, STRONG, lines=3)
    else:
        for number, opinion in enumerate(Opinion):
            page.box(page.left + 90 * number, page.y + 2, 8, 8, fill=False, edgecolor=GREY, linewidth=0.6)
            page.text(page.left + 90 * number + 13, page.y, opinion.words)
        page.y += 18
    note = review.note if review else ""
    lines = wrapped(note if identity else without_identity(note, scored.source), page.width, BODY)
    room = max(int((page.bottom - page.y) / BODY.leading), 0)
    page.paragraph("\n".join(lines[:room]))
    if page.y + 24 < page.bottom:
        signature = min(page.bottom - 6, page.y + 44)
        for name, x, width in (("Reader", page.left, 300), ("Date", page.left + 320, page.width - 320)):
            page.rule(signature, x, width)
            page.text(x, signature + 2, name, SMALL)
    return "\n".join(lines[room:])
