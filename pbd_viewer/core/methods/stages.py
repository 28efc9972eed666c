"""A trained method as plain arrays: what a model file holds, and all that scoring needs.

Each stage maps rows of features to rows of features; the last maps them to one decision value each,
which is above 0 for pathological. None needs scikit-learn, so a model opens at once and does not depend
on the version that trained it. A stage's name and fields are part of the file format.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import msgspec
import numpy as np

from pbd_viewer.core.methods.features import Array
from pbd_viewer.core.methods.kernels import Kernel, kernel_matrix, log_density, squared_distances

_BATCH = 256


class Onnx:
    """A serialised network."""

    def __init__(self, content: bytes) -> None:
        self.content = content


class _Stage(msgspec.Struct, frozen=True, eq=False, tag=True, tag_field="stage"):
    pass


class Select(_Stage, frozen=True):
    columns: tuple[int, ...]

    def __call__(self, rows: Array) -> Array:
        return rows[:, self.columns]


class Standardise(_Stage, frozen=True):
    mean: np.ndarray
    scale: np.ndarray

    def __call__(self, rows: Array) -> Array:
        return (rows - self.mean) / self.scale


class Affine(_Stage, frozen=True):
    """A projection, or with a vector of weights a linear classifier."""

    weights: np.ndarray
    offset: np.ndarray

    def __call__(self, rows: Array) -> Array:
        return rows @ self.weights + self.offset


class KernelMachine(_Stage, frozen=True):
    support: np.ndarray
    weights: np.ndarray
    intercept: float
    kernel: Kernel
    gamma: float
    degree: int
    coef0: float

    def __call__(self, rows: Array) -> Array:
        similarity = kernel_matrix(rows, self.support, self.kernel, self.gamma, self.degree, self.coef0)
        return similarity @ self.weights + self.intercept


class Parzen(_Stage, frozen=True):
    """The log ratio of two classes' kernel densities."""

    healthy: np.ndarray
    pathological: np.ndarray
    sigma: float

    def __call__(self, rows: Array) -> Array:
        return log_density(rows, self.pathological, self.sigma) - log_density(rows, self.healthy, self.sigma)


class Quadratic(_Stage, frozen=True):
    """The log ratio of two Gaussians, healthy first."""

    means: np.ndarray
    whitening: np.ndarray
    offset: float

    def __call__(self, rows: Array) -> Array:
        distances = (((rows - self.means[:, None]) @ self.whitening) ** 2).sum(axis=2)
        return (distances[0] - distances[1]) / 2 + self.offset


class NeighbourVote(_Stage, frozen=True):
    """The log odds of a vote by the nearest training points in each of some subspaces."""

    points: np.ndarray
    labels: np.ndarray
    subspaces: tuple[tuple[int, ...], ...]
    neighbours: int

    def __call__(self, rows: Array) -> Array:
        votes = np.zeros(len(rows))
        for columns in self.subspaces:
            distances = squared_distances(rows[:, columns], self.points[:, columns])
            for _ in range(self.neighbours):
                nearest = distances.argmin(axis=1)
                votes += self.labels[nearest]
                distances[np.arange(len(rows)), nearest] = np.inf
        return np.log((votes + 0.5) / (self.neighbours * len(self.subspaces) - votes + 0.5))


class Network(_Stage, frozen=True):
    graph: Onnx

    def __call__(self, rows: Array) -> Array:
        session = _session(self.graph.content)
        return session.run(None, {session.get_inputs()[0].name: rows.astype(np.float32)})[0]


Stage = Select | Standardise | Affine | KernelMachine | Parzen | Quadratic | NeighbourVote | Network


class Calibration(msgspec.Struct, frozen=True):
    """Decision values to scores. A slope for each side keeps the method's own boundary at a score of 0.5."""

    healthy_slope: float = 2.0
    pathological_slope: float = 2.0

    def __call__(self, decisions: Array) -> Array:
        # arcsinh tames the huge log ratios of the density methods.
        slope = np.where(decisions > 0, self.pathological_slope, self.healthy_slope)
        return (1 + np.tanh(slope * np.arcsinh(decisions) / 2)) / 2


def run_stages(stages: Sequence[Callable[[Array], Array]], rows: Array) -> Array:
    """In batches, which bounds both the memory and each stretch of native code."""
    results = []
    for start in range(0, len(rows), _BATCH):
        batch = rows[start : start + _BATCH].astype(np.float64)
        for stage in stages:
            batch = stage(batch)
        results.append(batch)
    return np.concatenate(results).astype(np.float64)


@lru_cache(maxsize=8)
def _session(content: bytes) -> Any:
    from pbd_viewer.core.models.onnx import open_session

    return open_session(content, threads=1)
