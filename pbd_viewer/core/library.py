"""The models that can be chosen: the shipped ones and the user's own."""

import logging
import os
import threading
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path

from pbd_viewer.core.detection.model import DEFAULT_MODEL, DEFAULT_MODEL_FILE, Model
from pbd_viewer.core.errors import PbdError
from pbd_viewer.core.locations import MODELS, user_folder
from pbd_viewer.core.models.card import Card
from pbd_viewer.core.models.file import SUFFIX, ModelFile, read_model_file, write_model_file

_log = logging.getLogger(__name__)
_loading = threading.Lock()


@dataclass(frozen=True)
class ModelEntry:
    reference: str
    """What `load_model` takes: the name of a shipped model, or the path of one of the user's."""
    card: Card
    shipped: bool


def models_folder() -> Path:
    return user_folder() / "models"


def list_models() -> tuple[ModelEntry, ...]:
    """The default model, the other shipped ones, then the user's. Reads cards only."""
    shipped = sorted(_shipped().values(), key=lambda path: (path.stem != DEFAULT_MODEL, path.stem))
    entries = []
    for path in [*shipped, *_models_in(models_folder()).values()]:
        try:
            card = read_model_file(path, card_only=True).card
        except PbdError as error:
            # One bad file must not hide the others; `load_model` gives its cause to whoever asks for it.
            _log.warning("%s", error)
            continue
        entries.append(ModelEntry(path.stem if path in shipped else str(path), card, path in shipped))
    return tuple(entries)


def load_model(name_or_file: str | Path = DEFAULT_MODEL) -> Model:
    """A shipped model or one of the user's by name, or any model by its file."""
    path = _locate(str(name_or_file))
    status = path.stat()
    with _loading:
        return _load(path, status.st_mtime_ns, status.st_size)


def add_model(path: str | Path) -> ModelEntry:
    """Check a model file and copy it into the user's folder."""
    path = Path(path)
    model_file = read_model_file(path)
    _open(model_file, path)
    return keep_model(model_file, path.stem)


def keep_model(model_file: ModelFile, name: str) -> ModelEntry:
    """Store a model in the user's folder. If another has its name, this one gets a number."""
    stem = "".join(letter if letter.isalnum() or letter in "-_" else "-" for letter in name)[:80].strip("-")
    path, number = models_folder() / f"{stem or 'model'}{SUFFIX}", 1
    card = model_file.card
    while path.exists() or (MODELS / path.name).exists():
        other = _stored_at(path)
        if other and other.digest() == model_file.digest():
            break
        number += 1
        path = path.with_name(f"{stem or 'model'}-{number}{SUFFIX}")
        if other and other.card.title == model_file.card.title:
            # Reports and tables must tell a retrained model from the one before.
            numbered = replace(card, name=f"{card.name}-{number}", title=f"{card.title} {number}")
            model_file = replace(model_file, card=numbered)
    else:
        write_model_file(model_file, path)
    return ModelEntry(str(path), model_file.card, shipped=False)


def _stored_at(path: Path) -> ModelFile | None:
    try:
        return read_model_file(path)
    except PbdError:
        return None


def _models_in(folder: Path) -> dict[str, Path]:
    return {path.stem: path for path in sorted(folder.glob(f"*{SUFFIX}"))}


@cache
def _shipped() -> dict[str, Path]:
    return _models_in(MODELS)


def _locate(reference: str) -> Path:
    if reference in _shipped():
        return _shipped()[reference]
    if os.path.isfile(reference):
        return Path(reference).absolute()
    named = _models_in(models_folder()) | _shipped()
    if reference in named:
        return named[reference]
    raise PbdError(f"{reference}: no such model or file; the models are {', '.join(sorted(named))}")


@lru_cache(maxsize=32)
def _load(path: Path, modified_ns: int, size: int) -> Model:
    """The time and size are part of the cache's key, so that a rewritten file is read again."""
    if path == DEFAULT_MODEL_FILE:
        from pbd_viewer.core.detection.assess import shipped_model

        # Every other model's scope check uses it too.
        return shipped_model()
    return _open(read_model_file(path), path)


def _open(model_file: ModelFile, path: Path) -> Model:
    # Imported here so that each kind of model pays only for its own libraries.
    try:
        if model_file.card.method == DEFAULT_MODEL:
            from pbd_viewer.core.detection.lesion_model import LesionModel

            return LesionModel(model_file)
        from pbd_viewer.core.methods.model import MethodModel

        return MethodModel(model_file)
    except PbdError as error:
        raise PbdError(f"{path}: {error}") from error
