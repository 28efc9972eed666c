"""What every model offers."""

from typing import Protocol

from pbd_viewer.core.images.image import Image
from pbd_viewer.core.locations import MODELS
from pbd_viewer.core.models.card import Card
from pbd_viewer.core.models.file import SUFFIX

DEFAULT_MODEL = "lesion-map"
DEFAULT_MODEL_FILE = MODELS / f"{DEFAULT_MODEL}{SUFFIX}"


class Model(Protocol):
    card: Card
    digest: str
    """Changes whenever the model's answers may."""

    def score(self, image: Image) -> float:
        """From 0 to 1; pathological from `card.threshold`."""
        ...
