"""From a trained network to 8-bit ONNX, and back."""

import copy
import tempfile
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import nn
from torch.nn import functional

from pbd_viewer.core.detection.network import INPUT
from pbd_viewer.training.detector.fields import Array
from pbd_viewer.training.detector.networks import LesionNetwork, SurveyNetwork

_EXACT = (
    "/logits",
    "/DepthToSpace",
    "/maps",
    "/summary/summary.1",
    "/summary/summary.2",
    "/Flatten",
    "/ReduceMean",
)


class _Examples:
    def __init__(self, inputs: Sequence[Array]) -> None:
        self._feeds: Iterator[dict[str, Array]] = ({INPUT: one[None]} for one in inputs)

    def get_next(self) -> dict[str, Array] | None:
        return next(self._feeds, None)


def to_onnx(network: LesionNetwork | SurveyNetwork, inputs: Sequence[Array]) -> bytes:
    """`inputs` are typical examples, from which the range of each layer's values is measured."""
    # Imported after `core.models.onnx` has switched the telemetry off.
    from onnxruntime import quantization as tools

    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        exact, small = Path(folder, "exact.onnx"), Path(folder, "small.onnx")
        example = torch.from_numpy(np.stack(inputs[:2]))
        network = network.to(memory_format=torch.contiguous_format).eval()
        network = copy.deepcopy(network)
        network.backbone.fold_stem()
        torch.onnx.export(
            network, (example,), exact, input_names=[INPUT], dynamic_axes={INPUT: {0: "heads"}}, dynamo=False
        )
        tools.quant_pre_process(exact, exact, skip_symbolic_shape=True)
        # The last layers stay exact, so that scores are not stepped.
        last = [node.name for node in onnx.load(exact).graph.node if node.name.startswith(_EXACT)]
        # Seven-bit weights cannot overflow on processors without VNNI.
        tools.quantize_static(
            exact,
            small,
            _Examples(inputs),
            per_channel=True,
            reduce_range=True,
            activation_type=tools.QuantType.QUInt8,
            nodes_to_exclude=last,
        )
        return small.read_bytes()


def from_onnx[Net: (LesionNetwork, SurveyNetwork)](stored: bytes, network: Net) -> Net:
    """Fill a new network with what `to_onnx` stored. Its batch norms stay folded into the convolutions."""
    graph = onnx.load_from_string(stored).graph
    arrays = {one.name: torch.tensor(onnx.numpy_helper.to_array(one)) for one in graph.initializer}
    for node in graph.node:
        if node.op_type == "DequantizeLinear" and node.input[0] in arrays:
            # Weights and biases are symmetric about zero, with a scale for each output channel.
            steps, scales = arrays[node.input[0]], arrays[node.input[1]]
            arrays[node.output[0]] = steps * scales.reshape(-1, *[1] * (steps.ndim - 1))
    for name, module in list(network.named_modules()):
        if isinstance(module, nn.BatchNorm2d):
            network.set_submodule(name, nn.Identity())
    for node in graph.node:
        if node.op_type == "Conv":
            # Names such as /backbone/layer1/layer1.0/conv1/Conv repeat the name of each nn.Sequential.
            path = ".".join(part.rpartition(".")[2] for part in node.name.split("/")[1:-1])
            weight, bias = (arrays[name] for name in node.input[1:])
            if path == "backbone.conv1.2":
                path, weight = "backbone.conv1", functional.pixel_shuffle(weight, 2)[..., 1:, 1:]
            layer = network.get_submodule(path)
            layer.weight, layer.bias = nn.Parameter(weight.contiguous()), nn.Parameter(bias)
    return network.eval()
