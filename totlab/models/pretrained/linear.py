"""Linear layers as small ONNX Runtime graphs, in float32 or 8 bits. Nearly all the arithmetic is in them."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import onnxruntime
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from .memory import release_memory

BLOCK = 64  # inputs that are mixed before they are rounded
ROUNDED_AT_ONCE = 128  # rows of weights, which then stay in the processor's cache
SHARED_FROM = 500_000  # bytes in a layer, from which it is worth waking more threads
LARGEST_GRAPH = 200_000_000  # bytes. A larger float32 layer is left alone, since making a graph takes several copies.
MOST_THREADS = 4
TINY = 1e-12  # the least scale, so that a row of zeros divides by something


class GraphLinear(nn.Module):
    """A linear layer whose product is a graph. Its weights are laid out once, in the order that they are read."""

    def __init__(self, layer: nn.Linear, graph: bytes, threads: int) -> None:
        super().__init__()
        self.in_features = layer.in_features
        self.bias = layer.bias
        self.session = session_for(graph, threads)

    def forward(self, x: Tensor) -> Tensor:
        rows = x.numpy().reshape(-1, self.in_features)
        [product] = self.session.run(["y"], {"x": rows})
        y = torch.from_numpy(product.reshape(*x.shape[:-1], -1))
        return y if self.bias is None else y.add_(self.bias)


def session_for(graph: bytes, threads: int) -> Any:
    """Each layer has threads of its own, so they are few, and they sleep while the other layers run."""
    options = onnxruntime.SessionOptions()
    is_large = len(graph) > SHARED_FROM
    options.intra_op_num_threads = min(threads, MOST_THREADS) if is_large else 1
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_cpu_mem_arena = False  # or each layer would hold on to the memory of its largest batch
    options.enable_mem_pattern = False
    with TemporaryDirectory() as folder:  # a session that is given bytes keeps them, which doubles its memory
        path = Path(folder, "layer.onnx")
        path.write_bytes(graph)
        return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


def rotation_for(inputs: int) -> Tensor:
    """The largest Hadamard matrix, up to BLOCK, whose size divides the number of inputs."""
    pair = torch.tensor([[1, 1], [1, -1]]) / 2**0.5
    rotation = torch.ones(1, 1)
    while len(rotation) < BLOCK and inputs % (2 * len(rotation)) == 0:
        rotation = torch.kron(rotation, pair)
    return rotation


def rounded(weight: Tensor, rotation: Tensor, largest: int) -> tuple[Tensor, Tensor]:
    """The rotated weights as bytes, with a column for each output, and each column's scale."""
    outputs, inputs = weight.shape
    columns = torch.empty(inputs, outputs, dtype=torch.int8)
    scales = torch.empty(outputs)
    for first in range(0, outputs, ROUNDED_AT_ONCE):
        part = slice(first, first + ROUNDED_AT_ONCE)
        blocks = weight[part].float().reshape(-1, len(rotation))
        rotated = (blocks @ rotation).view(-1, inputs)
        scales[part] = rotated.abs().amax(1) / largest + TINY
        rotated /= scales[part, None]
        columns[:, part] = rotated.round_().to(torch.int8).T
    return columns, scales


def float32_graph(weight: Tensor) -> bytes:
    steps = [helper.make_node("MatMul", ["x", "weight"], ["y"])]
    return serialized(steps, {"weight": weight.T.contiguous().numpy()}, weight.shape)


def int8_graph(weight: Tensor, largest: int) -> bytes:
    """Inputs and weights rounded to bytes. Each row has its own scale, so that it does not depend on its batch.

    A few inputs are far larger than the rest, which rounding would wipe out. Rotating both inputs and weights by a
    Hadamard matrix spreads them out, and leaves the product the same (as in QuaRot, Ashkboos et al. 2024).
    """
    inputs = weight.shape[1]
    rotation = rotation_for(inputs)
    weight_bytes, weight_scales = rounded(weight, rotation, largest)
    constants: dict[str, Any] = {
        "block_shape": np.array([-1, len(rotation)], np.int64),
        "row_shape": np.array([-1, inputs], np.int64),
        "rotation": rotation.numpy(),
        "tiny": np.array(TINY, np.float32),
        "step": np.array(1 / 127, np.float32),
        "zero": np.array(128, np.uint8),
        "weight": weight_bytes.numpy(),
        "weight_scales": weight_scales.numpy(),
    }
    steps = [
        helper.make_node("Reshape", ["x", "block_shape"], ["blocks"]),
        helper.make_node("MatMul", ["blocks", "rotation"], ["rotated_blocks"]),
        helper.make_node("Reshape", ["rotated_blocks", "row_shape"], ["rotated"]),
        helper.make_node("Abs", ["rotated"], ["sizes"]),
        helper.make_node("ReduceMax", ["sizes"], ["largest"], axes=[1]),
        helper.make_node("Max", ["largest", "tiny"], ["scales"]),
        helper.make_node("Div", ["rotated", "scales"], ["scaled"]),
        helper.make_node("QuantizeLinear", ["scaled", "step", "zero"], ["bytes"]),
        helper.make_node(
            "MatMulIntegerToFloat",
            ["bytes", "weight", "step", "weight_scales", "zero"],
            ["product"],
            domain="com.microsoft",
        ),
        helper.make_node("Mul", ["product", "scales"], ["y"]),
    ]
    return serialized(steps, constants, weight.shape)


def serialized(steps: list[Any], constants: dict[str, Any], weight_shape: torch.Size) -> bytes:
    """A graph from x to y = x @ weight.T, for any number of rows of x."""
    outputs, inputs = weight_shape
    x = helper.make_tensor_value_info("x", TensorProto.FLOAT, ["rows", inputs])
    y = helper.make_tensor_value_info("y", TensorProto.FLOAT, ["rows", outputs])
    initializers = [numpy_helper.from_array(value, name) for name, value in constants.items()]
    graph = helper.make_graph(steps, "linear", [x], [y], initializers)
    operators = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
    return helper.make_model(graph, opset_imports=operators, ir_version=8).SerializeToString()


@cache
def largest_weight() -> int:
    """127, or 63 on an x86 processor without VNNI, whose sums of two products overflow beyond that."""
    inputs = 255  # odd, so that nothing is rotated and every product is as large as can be
    layer = nn.Linear(inputs, 16, bias=False)
    nn.init.ones_(layer.weight)
    sums = GraphLinear(layer, int8_graph(layer.weight.detach(), 127), threads=1)(torch.ones(8, inputs))
    return 127 if torch.allclose(sums, torch.tensor(float(inputs)), rtol=0.001) else 63


def replace_linear_layers(network: nn.Module, int8: bool, threads: int) -> None:
    for name, child in network.named_children():
        if type(child) is not nn.Linear:
            replace_linear_layers(child, int8, threads)
            release_memory()
        elif int8:
            graph = int8_graph(child.weight.detach(), largest_weight())
            setattr(network, name, GraphLinear(child, graph, threads))
        elif child.weight.nbytes < LARGEST_GRAPH:
            graph = float32_graph(child.weight.detach())
            setattr(network, name, GraphLinear(child, graph, threads))
