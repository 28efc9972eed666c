import json
import os
import sys

import numpy as np
import pytest
import pywt
from click.testing import CliRunner

from pbd_viewer.cli.main import pbd
from pbd_viewer.core.library import load_model
from tests.cohorts import head, save, write_folders


def run(*arguments):
    return CliRunner().invoke(pbd, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def cohort(tmp_path):
    return write_folders(tmp_path / "cohort", 3, 2)


def test_methods_lists_the_catalogue_and_what_is_shipped():
    listed = {each["name"]: each for each in json.loads(run("methods", "--json").stdout)}
    assert sum(each["trainable"] for each in listed.values()) >= 20
    assert [listed[name]["shipped"] for name in ("lesion-map", "wpte-fsvm", "site-adapted")] == [
        True,
        True,
        False,
    ]
    assert all(name in run("methods").stdout for name in listed)


def test_features_equal_an_independent_computation_and_the_shipped_models(tmp_path):
    pixels = np.random.default_rng(0).integers(0, 256, (256, 256), np.uint8)
    path = save(pixels, tmp_path / "a.png")
    expected = []
    for node in pywt.WaveletPacket2D(pixels.astype(float), "haar").get_level(2):
        exact = np.rint(4 * node.data).astype(int).ravel()
        bins = np.minimum(256 * (exact - exact.min()) // np.ptp(exact), 255)
        expected.append((((np.bincount(bins) / len(bins)) ** 0.8).sum() - 1) / 0.2)
    for options in ([], ["--model", "wpte-fsvm"]):
        assert json.loads(run("features", path, "--json", *options).stdout)["values"] == pytest.approx(
            expected, abs=1e-6
        )
    assert len(json.loads(run("features", path, "--json", "--method", "we-pnn").stdout)["names"]) == 25


@pytest.mark.parametrize(
    "arguments",
    [
        "features a.png --q 0",
        "features a.png --q nan",
        "features a.png --method we-pnn --q 0.5",
        "validate c --method nonesuch",
        "validate c --folds 1",
        "validate c --split site --test d",
        "train c",
    ],
)
def test_wrong_usage_exits_with_2(arguments):
    assert run(*arguments.split()).exit_code == 2


def test_validate_prints_the_contracts_keys_and_writes_plots_once(cohort, tmp_path):
    arguments = (
        "validate",
        cohort,
        "--method",
        "pca-svm-rbf",
        "--folds",
        3,
        "--json",
        "--plots",
        tmp_path / "plots",
    )
    result = run(*arguments)
    document = json.loads(result.stdout)
    assert (document["split"], document["confusion"]) == ("subject", [[6, 0], [0, 6]])
    assert all(
        document[key] == 1
        for key in ("accuracy", "balanced_accuracy", "sensitivity", "specificity", "precision", "auroc")
    )
    assert "Healthy: 6 images of 3 subjects" in result.stderr
    assert (tmp_path / "plots" / "pca-svm-rbf-roc.png").exists()
    assert "exists" in run(*arguments).stderr


def test_a_trained_model_loads_and_a_broken_image_gives_status_1(cohort, tmp_path):
    (cohort / "yes" / "broken.png").write_bytes(b"\x89PNG\r\n\x1a\nbroken")
    result = run("train", cohort, "--method", "we-pnn", "-o", tmp_path / "ours.pbdmodel", "--add")
    assert result.exit_code == 1
    assert "broken.png" in result.stderr
    assert "Shuffled labels" in result.stdout
    ill = save(head(99, lesion=True), tmp_path / "ill.png")
    assert sum(json.loads(run("features", ill, "--model", "ours", "--json").stdout)["push"]) > 0


def test_train_overwrites_nothing_unasked_and_never_an_input(cohort):
    image = cohort / "no" / "s0" / "0.png"
    before = image.read_bytes()
    assert "exists" in run("train", cohort, "-o", image).stderr
    assert "is an input" in run("train", cohort, "-o", image, "--overwrite").stderr
    assert image.read_bytes() == before


def test_unclear_classes_are_named_with_the_way_out(tmp_path):
    write_folders(tmp_path, 2, 1, names=("a", "b"))
    assert "'a', 'b'. Say so with --healthy" in run("validate", tmp_path).stderr
    assert (
        run("validate", tmp_path, "--method", "we-pnn", "--healthy", "a", "--pathological", "b").exit_code
        == 0
    )


def test_a_model_whose_name_is_taken_is_added_under_one_that_is_told(cohort, tmp_path):
    for method, name in (("we-pnn", "cnn-2"), ("wpse-svm", "cnn-3")):
        options = "--no-validate", "--add", "--overwrite"
        result = run("train", cohort, "--method", method, "-o", tmp_path / "cnn.pbdmodel", *options)
        assert f"--model {name}" in result.stderr
        assert load_model(name).card.method == method


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow only Unicode names")
def test_names_that_are_not_unicode_do_not_cost_the_training(cohort, tmp_path):
    folder = cohort.rename(tmp_path / os.fsdecode(b"sal\xe9"))
    assert run("train", folder, "--method", "we-pnn", "-o", f"{folder}.pbdmodel").exit_code == 0
