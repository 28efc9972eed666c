# ruff: noqa: E402
from dataclasses import replace

import numpy as np
import pytest

torch = pytest.importorskip("torch")
pytest.importorskip("cv2")
pytest.importorskip("onnx")

from pbd_viewer.core.detection.assess import assess_image, shipped_model
from pbd_viewer.core.detection.lesion_model import LESIONS, SURVEY
from pbd_viewer.core.detection.model import DEFAULT_MODEL_FILE
from pbd_viewer.core.detection.network import Network
from pbd_viewer.core.detection.survey import halved
from pbd_viewer.core.images.image import Image
from pbd_viewer.core.images.read import read_first_image
from pbd_viewer.core.models.file import read_model_file
from pbd_viewer.core.samples import HEALTHY_PHANTOM
from pbd_viewer.training.detector import (
    fitting,
    lesions,
    mimics,
    paper,
    patterns,
    processed,
    rare_lesions,
    variants,
)
from pbd_viewer.training.detector.corpus import load_corpus
from pbd_viewer.training.detector.damage import damaged, placement
from pbd_viewer.training.detector.fields import X, Y
from pbd_viewer.training.detector.networks import LesionNetwork, SurveyNetwork
from pbd_viewer.training.detector.quantising import from_onnx, to_onnx
from pbd_viewer.training.detector.sets import Row


@pytest.fixture(scope="module")
def head(tmp_path_factory):
    from PIL import Image as Picture

    values = read_first_image(HEALTHY_PHANTOM).values
    path = tmp_path_factory.mktemp("data") / "head.png"
    Picture.fromarray((values / values.max() * 255).astype(np.uint8)).save(path)
    return load_corpus([Row("healthy-t2-m4raw", path, None, "healthy", "", "", "T2", None, "")])["m4raw"][0]


@pytest.mark.parametrize(
    "disease",
    [
        lesions.with_mass,
        lesions.with_infarct,
        lesions.with_white_matter_disease,
        lesions.with_collection,
        lesions.with_plaques,
        lesions.with_nodules,
        rare_lesions.with_medial_infarct,
        rare_lesions.with_thin_collection,
        rare_lesions.with_ventricular_mass,
        rare_lesions.with_hindbrain_mass,
        rare_lesions.with_fourth_ventricle_mass,
        rare_lesions.with_plaques_by_the_horns,
        patterns.with_swollen_gyri,
        patterns.with_swollen_hemisphere,
        patterns.with_subcortical_oedema,
        patterns.with_old_infarct,
        patterns.with_confluent_white_matter,
        patterns.with_wet_nuclei,
        patterns.with_wide_collection,
        patterns.with_flow_voids,
    ],
)
def test_a_synthetic_lesion_shows_where_its_mask_says(head, disease):
    for seed in range(5):
        sick = disease(head, np.random.default_rng(seed))
        mask, change = sick.mass + sick.plaques > 0.5, np.abs(sick.image - head.image)
        assert change[mask].mean() > 3 * change[~mask].mean()


def test_synthetic_atrophy_adds_fluid_and_no_lesion(head):
    wide = variants.with_wide_fluid(head, np.random.default_rng(0))
    assert wide.fluid.sum() > 1.15 * head.fluid.sum()
    assert not wide.mass.any()


@pytest.mark.parametrize(
    "mimic",
    [
        mimics.with_partial_volume,
        mimics.with_other_cortex,
        mimics.with_ringed_gyrus,
        mimics.as_vertex,
        mimics.with_dark_base,
    ],
)
def test_a_mimic_changes_the_picture_and_marks_no_lesion(head, mimic):
    changed = mimic(head, np.random.default_rng(0))
    assert np.abs(changed.image - head.image).max() > 0.1
    assert not (changed.mass + changed.plaques).any()


@pytest.mark.parametrize("radius", [4, 9])
def test_a_mass_shrinks_to_the_radius_asked_and_the_far_side_stays(head, radius):
    disc = (np.hypot(X - 60, Y - 70) < 13).astype(np.float32)
    shrunk = mimics.with_mass_shrunk(replace(head, mass=disc), radius)
    assert np.sqrt(shrunk.mass.sum() / np.pi) == pytest.approx(radius, abs=0.7)
    assert np.array_equal(shrunk.image[140:], head.image[140:])


def test_a_stored_network_comes_back_and_can_be_stored_again(head):
    picture = damaged(head.image, placement(np.random.default_rng(0)), np.random.default_rng(0))[None]
    stored = read_model_file(DEFAULT_MODEL_FILE).parts[LESIONS]
    expected = Network(stored).run(picture)[0]
    network = from_onnx(stored, LesionNetwork())
    assert np.abs(network(torch.from_numpy(picture[None]))[0].detach().numpy() - expected).mean() < 0.4
    assert np.abs(Network(to_onnx(network, [picture] * 2)).run(picture)[0] - expected).mean() < 0.4


def test_the_stored_survey_comes_back(head):
    picture = halved(damaged(head.image, placement(np.random.default_rng(0)), np.random.default_rng(0)))[None]
    stored = read_model_file(DEFAULT_MODEL_FILE).parts[SURVEY]
    answers = from_onnx(stored, SurveyNetwork())(torch.from_numpy(picture[None]))
    for answer, expected in zip(answers, Network(stored).run(picture), strict=True):
        assert np.abs(answer.detach().numpy() - expected).mean() < 0.2


@pytest.mark.parametrize("seed", range(3))
def test_a_brain_without_its_skull_is_assessed_and_maps_computed_from_it_are_not(head, seed):
    def assessed(values):
        return assess_image(shipped_model(), Image(values.astype(np.float32))).score is not None

    random = np.random.default_rng(seed)
    assert assessed(variants.without_skull(head).image)
    assert not assessed(processed.as_anisotropy(head, random))
    assert not assessed(processed.as_tissue_map(head, random))


def test_two_views_cost_more_when_they_disagree_than_when_they_mirror_each_other():
    truth, weights = torch.zeros(1, 2, 96, 80), torch.zeros(1, 2, 96, 80)
    first = torch.full((2, 96, 80), -8.0)
    first[:, 20:30, 10:20] = 4

    def loss(second):
        return fitting.paired_loss([torch.stack([first, second])], truth, weights)

    assert loss(first.flip(2)) < 0.01 < loss(first) < loss(torch.full_like(first, -8))


@pytest.mark.parametrize("seed", range(4))
def test_a_cut_out_keeps_its_greys_and_a_negative_inverts_them_and_both_end_in_dark_air(head, seed):
    for make, sign in ((paper.as_cut_out, 1), (paper.as_negative, -1)):
        made, brain = make(head.image, np.random.default_rng(seed)), head.cavity > 0.9
        assert sign * np.corrcoef(made[brain], head.image[brain])[0, 1] > 0.8
        assert made[0, 0] == made.min()


def test_training_is_seeded_and_its_export_answers_as_the_network_does(head, tmp_path):
    def lesson(random):
        truth = np.zeros((2, 96, 80), np.float32)
        return damaged(head.image, placement(random), random)[None], truth, np.ones_like(truth)

    def trained(name):
        torch.manual_seed(0)
        network = LesionNetwork()
        settings = {"steps": 2, "batch": 2, "rate": 1e-3, "seed": 0, "checkpoint": tmp_path / name}
        fitting.fit(network, lesson, fitting.lesion_loss, **settings)
        return network

    first, second = trained("a.pt"), trained("b.pt")
    assert all(map(torch.equal, first.parameters(), second.parameters(), strict=True))
    example = lesson(np.random.default_rng(1))[0]
    exported = Network(to_onnx(first, [example] * 2)).run(example)[0]
    expected = first(torch.from_numpy(example[None]))[0].detach().numpy()
    assert np.corrcoef(exported.ravel(), expected.ravel())[0, 1] > 0.95
