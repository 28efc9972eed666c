"""How the catalogue describes a method. Estimators are named, so that listing them imports none."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib.util import find_spec
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from pbd_viewer.core.errors import PbdError

if TYPE_CHECKING:
    from sklearn.pipeline import Pipeline


@dataclass(frozen=True)
class Step:
    name: str
    estimator: str
    """As "module:Class"."""
    parameters: Mapping[str, Any] = field(default_factory=dict)
    """The fixed settings, used wherever there is no search. A value may itself be a `Step`."""

    def build(self) -> Any:
        parameters = {k: v.build() if isinstance(v, Step) else v for k, v in self.parameters.items()}
        return resolve_name(self.estimator)(**parameters)


@dataclass(frozen=True)
class Derived:
    """Learnt features that say more to a reader than the measured ones do."""

    after: int
    """The number of stages that give them."""
    prefix: str
    unit: str


@dataclass(frozen=True)
class Method:
    name: str
    title: str
    description: str
    paper: int | None
    """Counts from 1 in `PAPERS`."""
    features: str
    """A key of `FEATURE_SETS`, or `NETWORK_FEATURES`."""
    steps: tuple[Step, ...]
    grid: Sequence[Mapping[str, Sequence[Any]]] = ()
    """As scikit-learn's `param_grid`. The first candidate wins a tie."""
    derived: Derived | None = None
    needs_torch: bool = False

    @property
    def q(self) -> float | None:
        """The fixed order of a method's packet entropies."""
        return self.steps[0].parameters.get("q")

    def check_trainable(self) -> None:
        if self.needs_torch and not all(map(find_spec, ("torch", "onnx"))):
            raise PbdError(
                f"{self.name} is a neural network, and training one needs PyTorch. Install the extra "
                '"pbd-viewer[training]", or run: pip install torch onnx. Trained networks run without it.'
            )

    def pipeline(self, seed: int = 0) -> Pipeline:
        """A fresh scikit-learn pipeline with the fixed settings, for rows of this method's features."""
        from sklearn.pipeline import Pipeline

        self.check_trainable()
        pipeline = Pipeline([(step.name, step.build()) for step in self.steps])
        return pipeline.set_params(
            **{key: seed for key in pipeline.get_params() if key.endswith("random_state")}
        )
