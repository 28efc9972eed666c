import io
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pbd_viewer.core.detection.assess import shipped_model
from pbd_viewer.core.errors import PbdError
from pbd_viewer.core.library import add_model, keep_model, list_models, load_model, models_folder
from pbd_viewer.core.locations import MODELS
from pbd_viewer.core.models.file import ModelFile, read_model_file, write_model_file

MAIN = MODELS / "wpte-fsvm.pbdmodel"
PAPERS = ["cnn", "dwa-dnn", "pca-svm-rbf", "ppca-rse", "we-bpso-mt-pnn", "wpte-fsvm"]


def with_card(model, **changes):
    return replace(model, card=replace(model.card, **changes))


def with_part(model, name, change):
    return replace(model, parts={**model.parts, name: change(model.parts[name])})


def with_arrays(model, change, save=np.savez):
    arrays = np.load(io.BytesIO(model.parts["arrays.npz"]))
    save(packed := io.BytesIO(), **{name: change(arrays[name]) for name in arrays})
    return with_part(model, "arrays.npz", lambda _: packed.getvalue())


def test_each_papers_model_is_shipped_with_results_credit_and_terms():
    entries = list_models()
    assert [entry.reference for entry in entries] == ["lesion-map", *PAPERS]
    for entry in entries[1:]:
        assert load_model(entry.reference).card == entry.card
        assert len(entry.card.results) == 3
        assert any("NC" in each.terms and "Buda" in each.credit for each in entry.card.training_sets)


def test_shipped_models_score_without_scikit_learn_scipy_or_pytorch():
    code = f"""
import sys, numpy
from pbd_viewer.core.images.image import Image
from pbd_viewer.core.library import load_model
assert all(0 <= load_model(name).score(Image(numpy.eye(70))) <= 1 for name in {PAPERS})
assert not sys.modules.keys() & {{"sklearn", "scipy", "torch", "matplotlib"}}
"""
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize(
    "spoil, cause",
    [
        (lambda model: with_card(model, format_version=2), "newer than this release"),
        (lambda model: with_card(model, test_vector=()), "test vector"),
        (lambda model: with_card(model, threshold=7), "threshold"),
        (lambda model: ModelFile(model.card, {}), "damaged"),
        (lambda model: with_arrays(model, lambda a: a * 1.05 if a.dtype == float else a), "test vector"),
        (lambda model: with_arrays(model, lambda a: a[:1]), "damaged"),
        (lambda model: with_arrays(model, lambda a: a.astype(object)), "pickle"),
        (lambda model: with_arrays(model, lambda a: a, np.savez_compressed), "compressed twice"),
        (
            lambda model: with_part(model, "recipe.json", lambda b: b.replace(b"Select", b"os.getcwd")),
            "newer",
        ),
        (lambda model: with_part(model, "recipe.json", lambda b: b.replace(b"packet-", b"other-")), "newer"),
    ],
)
def test_a_spoilt_model_is_refused_with_its_name_and_the_cause(tmp_path, spoil, cause):
    write_model_file(spoil(read_model_file(MAIN)), tmp_path / "odd.pbdmodel")
    for use in (load_model, add_model):
        with pytest.raises(PbdError, match=f"odd.pbdmodel.*{cause}"):
            use(tmp_path / "odd.pbdmodel")
    assert all(entry.shipped for entry in list_models())


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(-250, 80) | st.integers(0, 100_000), st.integers(1, 255))
def test_a_changed_byte_is_refused_or_harmless(tmp_path, place, flip):
    content = bytearray(MAIN.read_bytes())
    content[place % len(content)] ^= flip
    (path := tmp_path / f"{place}-{flip}").write_bytes(content)
    try:
        digest = load_model(path).digest
    except PbdError as error:
        assert path.name in str(error)
    else:
        assert digest == load_model("wpte-fsvm").digest


def test_an_added_model_is_listed_once_and_never_replaces_another():
    first = add_model(MAIN)
    assert add_model(MAIN) == first
    second = keep_model(with_card(read_model_file(MAIN), title="Mine"), "../wpte-fsvm")
    (models_folder() / "broken.pbdmodel").write_text("not a model")
    assert {entry.reference for entry in list_models() if not entry.shipped} == {
        first.reference,
        second.reference,
    }
    assert [load_model(name).card.title for name in ("wpte-fsvm", "wpte-fsvm-3")] == ["WPTE + FSVM", "Mine"]


def test_an_unknown_name_lists_the_models():
    with pytest.raises(PbdError, match=r"nonesuch.*wpte-fsvm"):
        load_model("nonesuch")


def test_the_default_model_is_loaded_once_for_its_verdicts_and_the_others_scope_check():
    assert load_model() is shipped_model()


def test_a_damaged_default_model_is_refused_with_its_name(tmp_path, monkeypatch):
    path = tmp_path / "default.pbdmodel"
    write_model_file(ModelFile(shipped_model().card, {}), path)
    monkeypatch.setattr("pbd_viewer.core.detection.assess.DEFAULT_MODEL_FILE", path)
    with pytest.raises(PbdError, match=r"default\.pbdmodel: the model is incomplete"):
        shipped_model.__wrapped__()


def test_a_retrained_model_is_told_from_the_one_before_and_still_kept_once():
    models = [with_card(read_model_file(MAIN), name="ward", title="Ward", record=str(n)) for n in range(3)]
    kept = [keep_model(each, "ward") for each in (*models, models[1])]
    assert [each.card.title for each in kept] == ["Ward", "Ward 2", "Ward 3", "Ward 2"]
    assert load_model("ward-3").card.name == "ward-3"
