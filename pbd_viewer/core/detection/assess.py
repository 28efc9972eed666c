"""The verdict on one slice, from any model, behind the scope check."""

from dataclasses import replace
from functools import cache

from pbd_viewer.core.detection import atrophy
from pbd_viewer.core.detection.headers import header_objection
from pbd_viewer.core.detection.lesion_model import LesionModel
from pbd_viewer.core.detection.model import DEFAULT_MODEL_FILE, Model
from pbd_viewer.core.detection.quality import flaw_of
from pbd_viewer.core.detection.scope import (
    COLOURED,
    EMPTY,
    NEGATIVE,
    SEVERAL,
    Content,
    is_coloured,
    picture_objection,
)
from pbd_viewer.core.detection.survey import Survey
from pbd_viewer.core.detection.verdicts import Finding, SliceVerdict, Verdict
from pbd_viewer.core.detection.view import View, view_of
from pbd_viewer.core.errors import PbdError
from pbd_viewer.core.images.image import Image
from pbd_viewer.core.images.series import Series
from pbd_viewer.core.models.file import read_model_file

NOT_CLEARED = "That does not show that the brain is healthy."
_LARGEST_THUMBNAIL = 0.27
"""Of the main head's height."""
_BODY = (0.27, 0.95)
"""The heights between which brain fills the middle of a slice."""


@cache
def shipped_model() -> LesionModel:
    """Its survey network guards the models that have none."""
    model_file = read_model_file(DEFAULT_MODEL_FILE)
    try:
        return LesionModel(model_file)
    except PbdError as error:
        raise PbdError(f"{DEFAULT_MODEL_FILE}: {error}") from error


@cache
def scope_digest() -> str:
    """Changes whenever the shipped networks do. Reads only the card, which holds their checksum."""
    return read_model_file(DEFAULT_MODEL_FILE, card_only=True).digest()


def assess_image(model: Model, image: Image, series: Series | None = None) -> SliceVerdict:
    """`series` lends its header to the scope check. Thread-safe."""
    if objection := (series and header_objection(series)) or picture_objection(image):
        return _declined(objection)
    view = view_of(image)
    if is_coloured(image, view):
        return _declined(COLOURED)
    if view is None:
        return _declined(EMPTY)
    guard = model if isinstance(model, LesionModel) else shipped_model()
    seen = guard.look_over(view)
    if guard.may_be_negative(view, seen, image):
        return _declined(NEGATIVE)
    if seen.content is not Content.BRAIN:
        return _declined(seen.content.value)
    verdict = (
        _reading(model, view, seen, image)
        if isinstance(model, LesionModel)
        else _opinion(model, image, seen.height)
    )
    if verdict.verdict is Verdict.NO_FINDING and (flaw := flaw_of(view.head)):
        # The ends of a head are black or smooth because they hold so little brain.
        return _declined(flaw if _BODY[0] < seen.height < _BODY[1] else Content.NO_BRAIN.value)
    if not view.other_head:
        return verdict
    # A quiet slice must not clear the one beside it.
    if verdict.verdict is Verdict.NO_FINDING and view.other_head > _LARGEST_THUMBNAIL:
        return _declined(SEVERAL)
    return replace(verdict, reason=f"{verdict.reason} Only the largest slice in the picture was assessed.")


def _reading(model: LesionModel, view: View, seen: Survey, image: Image) -> SliceVerdict:
    score, findings = model.find(view, seen, image)
    fluid = atrophy.at_full_resolution(
        seen.fluid if atrophy.is_telling(seen.height) else None, view.frame.height
    )
    wide = atrophy.shows_atrophy([fluid], model.settings.fluid_limits)
    reasons = [_describe(findings)] * (score >= model.card.threshold) + [atrophy.FINDING] * wide
    verdict = Verdict.PATHOLOGICAL if reasons else Verdict.NO_FINDING
    reason = " ".join(reasons) or f"No lesion was found on this slice. {NOT_CLEARED}"
    return SliceVerdict(verdict, score, reason, findings, height=seen.height, fluid=fluid, atrophy=wide)


def _describe(findings: tuple[Finding, ...]) -> str:
    if not findings:
        return "Suspected lesion at the edge of the image."
    largest = f"{findings[0].side}, {findings[0].size}"
    if len(findings) == 1:
        return f"Suspected lesion: {largest}."
    return f"{len(findings)} suspected lesions; the largest: {largest}."


def _declined(reason: str) -> SliceVerdict:
    return SliceVerdict(Verdict.NOT_ASSESSED, None, reason)


def _opinion(model: Model, image: Image, height: float) -> SliceVerdict:
    """The verdict of a model that gives a score and no outline."""
    score = float(model.score(image))
    if score >= model.card.threshold:
        reason = "The slice resembles this model's pathological training images."
        return SliceVerdict(Verdict.PATHOLOGICAL, score, reason, height=height)
    reason = f"The slice does not resemble this model's pathological training images. {NOT_CLEARED}"
    return SliceVerdict(Verdict.NO_FINDING, score, reason, height=height)
