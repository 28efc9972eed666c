"""From the name of a method's features to the function that measures them."""

from collections.abc import Callable, Mapping
from functools import cache

import msgspec

from pbd_viewer.core.detection.model import DEFAULT_MODEL_FILE
from pbd_viewer.core.images.image import Image
from pbd_viewer.core.images.square import analysis_square
from pbd_viewer.core.methods.features import FEATURE_SETS, NETWORK_FEATURES, Array
from pbd_viewer.core.methods.method import Method
from pbd_viewer.core.models.card import Card
from pbd_viewer.core.models.file import ModelFile, read_model_file
from pbd_viewer.core.wavelets.entropy import entropy_name
from pbd_viewer.core.wavelets.wpte import WPTE_NAMES, wpte

Measurer = Callable[[Image], Array]

_CARRIED = "network/"


@cache
def default_network() -> ModelFile:
    return read_model_file(DEFAULT_MODEL_FILE)


@cache
def measurer(features: str) -> Measurer:
    """For training. A saved model uses `stored_measurer`."""
    return _embedding(default_network()) if features == NETWORK_FEATURES else FEATURE_SETS[features].measure


def network_parts() -> dict[str, bytes]:
    """A copy of the default network, with which a model outlives the release that trained it."""
    network = default_network()
    parts = {"card.json": msgspec.json.encode(network.card), **network.parts}
    return {_CARRIED + name: content for name, content in parts.items()}


def stored_measurer(features: str, parts: Mapping[str, bytes]) -> Measurer:
    if features != NETWORK_FEATURES:
        return FEATURE_SETS[features].measure
    own = {
        name.removeprefix(_CARRIED): content for name, content in parts.items() if name.startswith(_CARRIED)
    }
    return _embedding(ModelFile(msgspec.json.decode(own.pop("card.json"), type=Card), own))


def named_features(
    method: Method, image: Image, q: float | None = None
) -> tuple[tuple[str, ...], Array, str]:
    """The names, values and unit of what a method measures before it learns anything.

    `q` replaces the order of its packet entropies.
    """
    if method.q is not None:
        order = method.q if q is None else q
        return WPTE_NAMES, wpte(analysis_square(image), order), entropy_name(order)
    values = measurer(method.features)(image)
    if method.features == NETWORK_FEATURES:
        return tuple(f"E{index + 1}" for index in range(len(values))), values, "Activation"
    features, side = FEATURE_SETS[method.features], range(1, round(len(values) ** 0.5) + 1)
    return features.names or tuple(f"R{r}C{c}" for r in side for c in side), values, features.unit


def _embedding(network: ModelFile) -> Measurer:
    from pbd_viewer.core.detection.lesion_model import LesionModel

    return LesionModel(network).embedding
