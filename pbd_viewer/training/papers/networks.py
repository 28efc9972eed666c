"""The two networks of the fifth paper, trained with PyTorch and kept as ONNX."""

import io
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import pairwise
from math import ceil, isqrt
from typing import Self

import numpy as np
import pywt
import torch
from torch import Tensor, nn

from pbd_viewer.core.methods.binary import BinaryClassifier
from pbd_viewer.core.methods.features import Array
from pbd_viewer.core.methods.stages import Network, Onnx

_TILE, _CODE = 8, 4
# PyTorch's seed and exporter are global, so threads train one network at a time.
_training = threading.Lock()


@contextmanager
def _repeatable(seed: int) -> Iterator[None]:
    with _training, torch.random.fork_rng(devices=[]):
        threads = torch.get_num_threads()
        # Folds run side by side, and one thread gives the same weights on any number of cores.
        torch.set_num_threads(1)
        torch.manual_seed(seed)
        try:
            yield
        finally:
            torch.set_num_threads(threads)


def _stage(network: nn.Module, example: Tensor) -> Network:
    with warnings.catch_warnings(action="ignore"):
        # The newer exporter needs one more package and takes seconds, for each fold.
        torch.onnx.export(
            network.eval(),
            (example[:2],),
            graph := io.BytesIO(),  # type: ignore[arg-type]
            input_names=["rows"],
            dynamic_axes={"rows": {0: "count"}},
            dynamo=False,
        )
    return Network(Onnx(graph.getvalue()))


class _Images(nn.Module):
    """Rows of bytes to images from 0 to 1."""

    def __init__(self, side: int) -> None:
        super().__init__()
        self.side = side

    def forward(self, rows: Tensor) -> Tensor:
        return rows.reshape(-1, 1, self.side, self.side) / 255


class _LogOdds(nn.Module):
    """Two softmax nodes to one decision value."""

    def forward(self, logits: Tensor) -> Tensor:
        return logits[:, 1] - logits[:, 0]


def _class_weights(y: Array) -> Tensor:
    return torch.tensor(len(y) / (2 * np.bincount(y)), dtype=torch.float32)


class ConvolutionalNetwork(BinaryClassifier):
    """Convolutions of 32, 64, 128, 64 and 32 filters, each pooled, then 1,024 nodes and a softmax.

    X is square images of at least 64 pixels a side, as rows of bytes.
    """

    def __init__(self, epochs: int = 12, batch_size: int = 16, random_state: int = 0) -> None:
        self.epochs = epochs
        self.batch_size = batch_size
        self.random_state = random_state

    def fit(self, X: Array, y: Array) -> Self:
        X, y = self._training_data(X, y)
        rows, labels = torch.tensor(X, dtype=torch.float32), torch.tensor(y, dtype=torch.long)
        with _repeatable(self.random_state):
            trunk = nn.Sequential(_Images(isqrt(X.shape[1])))
            for before, after in ((1, 32), (32, 64), (64, 128), (128, 64), (64, 32)):
                convolution = nn.Conv2d(before, after, 3, stride=2 if before == 1 else 1, padding=1)
                nn.init.kaiming_normal_(convolution.weight)
                trunk.extend([convolution, nn.MaxPool2d(2), nn.ReLU()])
            trunk.append(nn.Flatten())
            width = trunk(rows[:1]).shape[1]
            # The paper's rate of 0.8 is TensorFlow 1's share of nodes to keep.
            head = nn.Sequential(nn.Linear(width, 1024), nn.ReLU(), nn.Dropout(0.2), nn.Linear(1024, 2))
            network, loss = nn.Sequential(trunk, head), nn.CrossEntropyLoss(_class_weights(y))
            network.to(memory_format=torch.channels_last)
            # A small cohort needs more passes than a large one to take enough steps.
            steps = max(self.epochs * ceil(len(X) / self.batch_size), 5 * self.epochs)
            optimiser = torch.optim.Adam(network.parameters(), fused=True)
            schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 1e-3, total_steps=steps)
            order = torch.cat([torch.randperm(len(X)) for _ in range(ceil(steps * self.batch_size / len(X)))])
            for batch in order.split(self.batch_size)[:steps]:
                optimiser.zero_grad()
                loss(network(rows[batch]), labels[batch]).backward()
                optimiser.step()
                schedule.step()
            self.stages_ = (_stage(trunk, rows), _stage(head.append(_LogOdds()), trunk(rows[:2]).detach()))
        return self


def sparsity_penalty(activations: Tensor, target: float) -> Tensor:
    """The Kullback-Leibler divergence of each unit's mean activation from `target`, summed (Ng 2011)."""
    mean = activations.mean(dim=0).clamp(1e-6, 1 - 1e-6)
    return (target * torch.log(target / mean) + (1 - target) * torch.log((1 - target) / (1 - mean))).sum()


class WaveletCode(nn.Module):
    """Encodes each 8 x 8 tile as 4 x 4 units, and gives the db2 approximation of the encoded image."""

    def __init__(self, side: int, encoder: nn.Module) -> None:
        super().__init__()
        self.tiles = side // _TILE
        self.encoder = encoder
        # The transform is linear, so its matrix is what it makes of the identity.
        low_pass = pywt.dwt(np.eye(self.tiles * _CODE), "db2", axis=0)[0]
        self.low_pass = nn.Buffer(torch.tensor(low_pass, dtype=torch.float32))

    def split(self, rows: Tensor) -> Tensor:
        return (
            rows.reshape(-1, self.tiles, _TILE, self.tiles, _TILE).transpose(2, 3).reshape(-1, _TILE**2) / 255
        )

    def forward(self, rows: Tensor) -> Tensor:
        codes = self.encoder(self.split(rows)).reshape(-1, self.tiles, self.tiles, _CODE, _CODE)
        encoded = codes.transpose(2, 3).reshape(-1, self.tiles * _CODE, self.tiles * _CODE)
        return (self.low_pass @ encoded @ self.low_pass.T).flatten(1)


class _Standardise(nn.Module):
    def __init__(self, rows: Tensor) -> None:
        super().__init__()
        spread = rows.std(dim=0)
        self.mean = nn.Buffer(rows.mean(dim=0))
        # The floor keeps the background, which hardly varies in training, from being magnified.
        self.scale = nn.Buffer(spread.clamp(min=0.25 * float(spread.mean()) + 1e-9))

    def forward(self, rows: Tensor) -> Tensor:
        return (rows - self.mean) / self.scale


class WaveletAutoencoderNetwork(BinaryClassifier):
    """A five-layer sparse autoencoder on tiles, a db2 transform of its code, and a sigmoid network (DWA-DNN).

    Both parts are trained by limited-memory BFGS. X is square images whose side is a multiple of 8, as
    rows of bytes.
    """

    def __init__(
        self,
        weight_decay: float = 0.002,
        sparsity_weight: float = 6.0,
        sparsity: float = 0.01,
        iterations: int = 100,
        random_state: int = 0,
    ) -> None:
        self.weight_decay = weight_decay
        self.sparsity_weight = sparsity_weight
        self.sparsity = sparsity
        self.iterations = iterations
        self.random_state = random_state

    def fit(self, X: Array, y: Array) -> Self:
        X, y = self._training_data(X, y)
        rows, labels = torch.tensor(X, dtype=torch.float32), torch.tensor(y, dtype=torch.long)
        with _repeatable(self.random_state):
            encoder, decoder = (
                _sigmoid_layers(_TILE**2, 32, _CODE**2),
                _sigmoid_layers(_CODE**2, 32, _TILE**2),
            )
            code = WaveletCode(isqrt(X.shape[1]), encoder)
            tiles = code.split(rows[torch.randperm(len(rows))[:200]])
            tiles = tiles[torch.randperm(len(tiles))[:2000]]

            def reconstruction_loss() -> Tensor:
                units = encoder(tiles)
                error = (decoder(units) - tiles).square().sum(dim=1).mean() / 2
                return error + self.sparsity_weight * sparsity_penalty(units, self.sparsity)

            self._minimise(reconstruction_loss, nn.Sequential(encoder, decoder))
            with torch.no_grad():
                approximations = torch.cat([code(batch) for batch in rows.split(256)])
            standardise = _Standardise(approximations)
            inputs, loss = standardise(approximations), nn.CrossEntropyLoss(_class_weights(y))
            hidden, head = _sigmoid_layers(inputs.shape[1], 64, 16), nn.Sequential(nn.Linear(16, 2))
            self._minimise(lambda: loss(head(hidden(inputs)), labels), nn.Sequential(hidden, head))
            trunk = nn.Sequential(code, standardise, hidden)
            self.stages_ = (_stage(trunk, rows), _stage(head.append(_LogOdds()), hidden(inputs[:2]).detach()))
        return self

    def _minimise(self, loss: Callable[[], Tensor], network: nn.Module) -> None:
        weights = [layer.weight for layer in network.modules() if isinstance(layer, nn.Linear)]
        optimiser = torch.optim.LBFGS(
            network.parameters(), max_iter=self.iterations, history_size=10, line_search_fn="strong_wolfe"
        )

        def evaluate() -> Tensor:
            optimiser.zero_grad()
            total = loss() + self.weight_decay / 2 * sum(weight.square().sum() for weight in weights)
            total.backward()
            return total

        optimiser.step(evaluate)


def _sigmoid_layers(*widths: int) -> nn.Sequential:
    layers = nn.Sequential()
    for before, after in pairwise(widths):
        linear = nn.Linear(before, after)
        # Glorot's gain for sigmoids: from smaller weights, the decay wins and every image gets one code.
        nn.init.xavier_uniform_(linear.weight, gain=4)
        layers.extend([linear, nn.Sigmoid()])
    return layers
