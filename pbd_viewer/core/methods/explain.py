"""A model's own features for one image, and how far each pushed its verdict."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from msgspec.structs import replace

from pbd_viewer.core.detection.model import Model
from pbd_viewer.core.images.image import Image
from pbd_viewer.core.methods.explanation import Explanation, Spread
from pbd_viewer.core.methods.features import Array
from pbd_viewer.core.methods.model import MethodModel
from pbd_viewer.core.methods.stages import KernelMachine, Stage, run_stages


def explain(model: Model, image: Image) -> Explanation | None:
    """None for the lesion map, which explains itself with an outline."""
    if not isinstance(model, MethodModel):
        return None
    recipe, shown = model.recipe, model.recipe.shown

    deciding = recipe.stages[shown.after :]

    def score(rows: Array, stages: Sequence[Callable[[Array], Array]] = deciding) -> Array:
        return recipe.calibration(run_stages(stages, rows))

    quick_score = partial(score, stages=[_quickened(stage) for stage in deciding])
    point = run_stages(recipe.stages[: shown.after], model.measure(image)[None])
    return Explanation(
        names=shown.names,
        values=pooled(point, shown.members)[0],
        unit=shown.unit,
        settings=shown.settings,
        healthy=Spread(*shown.spreads[0]),
        pathological=Spread(*shown.spreads[1]),
        push=shapley_values(quick_score, point[0], shown.references, shown.members),
        score=float(score(point)[0]),
        baseline=float(score(shown.references).mean()),
        q=shown.q,
    )


def _quickened(stage: Stage) -> Callable[[Array], Array]:
    """The walks need half a million exponentials, which are several times quicker in single precision."""
    if not (isinstance(stage, KernelMachine) and stage.kernel == "rbf"):
        return stage
    single = replace(stage, support=stage.support.astype(np.float32))
    return lambda rows: single(rows.astype(np.float32))


def pooled(rows: Array, members: Array) -> Array:
    """The mean of the columns that belong to each name."""
    belongs = members[:, None] == np.arange(members.max() + 1)
    return rows @ (belongs / belongs.sum(axis=0))


def shapley_values(score: Callable[[Array], Array], point: Array, references: Array, members: Array) -> Array:
    """Walk from each reference to the point, one feature at a time, and credit each step's change of score.

    Each reference is walked in one random order and its reverse (Štrumbelj and Kononenko 2014). The orders
    are seeded, so an image always gets the same explanation.
    """
    count = members.max() + 1
    turns = np.random.default_rng(0).permuted(np.tile(np.arange(count), (len(references), 1)), axis=1)
    turns = np.concatenate([turns, count - 1 - turns])
    replaced = turns[:, None, members] < np.arange(count + 1)[:, None]
    walks = np.where(replaced, point, np.concatenate([references, references])[:, None])
    steps = np.diff(score(walks.reshape(-1, len(point))).reshape(len(turns), -1), axis=1)
    return np.take_along_axis(steps, turns, axis=1).mean(axis=0)
