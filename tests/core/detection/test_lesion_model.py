from dataclasses import replace

import numpy as np
import pytest

from pbd_viewer.core.detection.assess import assess_image
from pbd_viewer.core.detection.lesion_model import LESIONS, SURVEY, LesionModel
from pbd_viewer.core.detection.scope import Content
from pbd_viewer.core.detection.survey import Survey
from pbd_viewer.core.detection.verdicts import Verdict
from pbd_viewer.core.errors import PbdError
from pbd_viewer.core.images.image import Image
from pbd_viewer.core.locations import MODELS
from pbd_viewer.core.models.file import read_model_file

PATH = MODELS / "lesion-map.pbdmodel"


@pytest.fixture(scope="module")
def shipped():
    return read_model_file(PATH)


def test_the_shipped_file_is_at_most_15_mb():
    assert PATH.stat().st_size <= 15e6


def test_the_card_gives_intervals_and_passes_on_the_non_commercial_terms(shipped):
    measures = [measure for result in shipped.card.results for measure in result.measures]
    assert {"Sensitivity", "Specificity"} <= {measure.name for measure in measures}
    assert all(measure.interval for measure in measures)
    assert any("non-commercial" in each.terms for each in shipped.card.training_sets)
    assert all("development" in result.title for result in shipped.card.results if "Atlas" in result.title)


def test_a_stored_model_with_one_scale_for_masses_uses_it_on_t2_too(shipped):
    scales = {key: shipped.card.settings["calibration"][key] for key in ("mass", "plaque", "plaque_on_t2")}
    card = replace(shipped.card, settings=shipped.card.settings | {"calibration": scales})
    stored, today = (
        LesionModel(each).settings.calibration for each in (replace(shipped, card=card), shipped)
    )
    faint = np.array([-1.0, -1.0])
    assert stored.scores(faint, t2=1)[0] == stored.scores(faint, t2=0)[0] == today.scores(faint, t2=0)[0]
    assert today.scores(faint, t2=1)[0] > today.scores(faint, t2=0)[0]


def test_weights_that_do_not_match_the_card_are_refused(shipped):
    card = replace(shipped.card, test_vector=tuple(value + 1 for value in shipped.card.test_vector))
    with pytest.raises(PbdError, match="cannot be trusted"):
        LesionModel(replace(shipped, card=card))


def test_missing_cut_or_swapped_networks_are_refused(shipped):
    lesions, survey = shipped.parts[LESIONS], shipped.parts[SURVEY]
    for parts in ({}, {LESIONS: lesions[:1000], SURVEY: survey}, {LESIONS: survey, SURVEY: lesions}):
        with pytest.raises(PbdError, match="damaged"):
            LesionModel(replace(shipped, parts=parts))


@pytest.mark.parametrize(
    ("phantom", "maybe_brain", "assessed"),
    [("diseased", True, True), ("diseased", False, False), ("healthy", True, False)],
)
def test_a_gross_mass_settles_a_doubt_about_the_scope_and_nothing_else_does(
    model, monkeypatch, request, phantom, maybe_brain, assessed
):
    doubt = Survey(Content.OTHER_PLANE, height=0.6, t2=1, fluid=None, maybe_brain=maybe_brain)
    monkeypatch.setattr("pbd_viewer.core.detection.lesion_model.survey", lambda *_: doubt)
    verdict = assess_image(model, request.getfixturevalue(phantom)).verdict
    assert verdict is (Verdict.PATHOLOGICAL if assessed else Verdict.NOT_ASSESSED)


def test_the_embedding_follows_the_anatomy_and_not_the_margin(model, healthy, diseased):
    plain, padded, other = map(model.embedding, (healthy, Image(np.pad(healthy.values, 40)), diseased))
    assert np.linalg.norm(plain - padded) < np.linalg.norm(plain - other)
