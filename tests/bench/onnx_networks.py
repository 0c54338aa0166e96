"""Mien's networks as ONNX models, with scales and batch norms folded, for other engines to run the same work."""

import itertools
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray

Array = NDArray[np.float32]
Shape = tuple[int, int, int, int]


def read_weights(manifest: Path) -> dict[str, Array]:
    document = json.loads(manifest.read_text())
    tensors = {}
    for group in document if isinstance(document, list) else document["weightsManifest"]:
        rest = memoryview(b"".join((manifest.parent / shard).read_bytes() for shard in group["paths"]))
        for entry in group["weights"]:
            storage = entry.get("quantization", {"dtype": "float32", "scale": 1, "min": 0})
            stored = np.frombuffer(rest, storage["dtype"], int(np.prod(entry["shape"])))
            rest = rest[stored.nbytes :]
            tensors[entry["name"]] = (stored * storage["scale"] + storage["min"]).astype("f4").reshape(entry["shape"])
    return tensors


class Net:
    """Records operators on named values, and keeps each value's channels, height and width."""

    def __init__(self, weights: dict[str, Array], shape: Shape) -> None:
        self.weights = weights
        self.shape = shape
        self.sizes: dict[str, tuple[int, ...]] = {"input": shape[1:]}
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def add(self, kind: str, inputs: list[str | Array], size: tuple[int, ...] | None = None, **options: Any) -> str:
        names = []
        for item in inputs:
            if not isinstance(item, str):
                self.constants.append(onnx.numpy_helper.from_array(item, f"constant{len(self.constants)}"))
            names.append(item if isinstance(item, str) else self.constants[-1].name)
        output = f"value{len(self.nodes)}"
        self.nodes.append(onnx.helper.make_node(kind, names, [output], **options))
        self.sizes[output] = size or self.sizes[names[0]]
        return output

    def slide(self, kind: str, inputs: list[Any], channels: int, side: int, step: int, same: bool, **more: Any) -> str:
        lengths = self.sizes[inputs[0]][1:]
        counts = [(length - (1 if same else side)) // step + 1 for length in lengths]
        extra = [max(0, (count - 1) * step + side - length) for count, length in zip(counts, lengths)]
        pads = [pixels // 2 for pixels in extra] + [pixels - pixels // 2 for pixels in extra]
        window = {"kernel_shape": [side, side], "strides": [step, step], "pads": pads}
        return self.add(kind, inputs, (channels, *counts), **window, **more)

    def conv(self, x: str, kernel: Array, bias: Array | None = None, step: int = 1, same: bool = True) -> str:
        """`kernel` is height x width x in x out; it is depthwise if it has one input and `x` has more."""
        groups = self.sizes[x][0] // kernel.shape[2]
        inputs = [x, kernel.transpose(3, 2, 0, 1).copy(), *([] if bias is None else [bias])]
        return self.slide("Conv", inputs, kernel.shape[3], kernel.shape[0], step, same, group=groups)

    def pool(self, x: str, side: int, same: bool, kind: str = "MaxPool") -> str:
        return self.slide(kind, [x], self.sizes[x][0], side, 2, same)

    def relu(self, x: str) -> str:
        return self.add("Relu", [x])

    def prelu(self, x: str, slopes: Array) -> str:
        return self.add("PRelu", [x, slopes.reshape(-1, 1, 1)])

    def grown(self, x: str, size: tuple[int, ...]) -> str:
        more = [wanted - present for wanted, present in zip(size, self.sizes[x])]
        return self.add("Pad", [x], size, pads=[0] * 5 + more) if any(more) else x

    def mean(self, x: str) -> str:
        return self.add("GlobalAveragePool", [x], (self.sizes[x][0], 1, 1))

    def dense(self, x: str, matrix: Array, bias: Array) -> str:
        return self.add("Gemm", [self.add("Flatten", [x]), matrix.T.copy(), bias], (len(bias), 1, 1), transB=1)

    def head(self, x: str, name: str) -> str:
        return self.dense(x, self.weights[name + "/weights"], self.weights[name + "/bias"])

    def plain(self, x: str, name: str, step: int) -> str:
        return self.conv(x, self.weights[name + "/filters"], self.weights[name + "/bias"], step)

    def separable(self, x: str, name: str, step: int = 1) -> str:
        x = self.conv(x, self.weights[name + "/depthwise_filter"].swapaxes(2, 3), step=step)
        return self.conv(x, self.weights[name + "/pointwise_filter"], self.weights[name + "/bias"])

    def serialised(self, outputs: list[str]) -> bytes:
        def declare(name: str, shape: Shape | None = None) -> Any:
            return onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, shape)

        inputs = [declare("input", self.shape)]
        graph = onnx.helper.make_graph(self.nodes, "net", inputs, [*map(declare, outputs)], self.constants)
        model = onnx.helper.make_model(graph, opset_imports=[onnx.helper.make_opsetid("", 10)], ir_version=6)
        return bytes(model.SerializeToString())


def mtcnn(net: Net, name: str, pools: list[tuple[int, bool] | None]) -> list[str]:
    def convolve(x: str, layer: str) -> str:
        kernel = net.weights[f"{name}/{layer}/weights"]
        if kernel.ndim == 2:
            kernel = kernel.reshape(3, 3, -1, kernel.shape[1])
        return net.conv(x, kernel, net.weights[f"{name}/{layer}/bias"], same=False)

    x = "input"
    for number, pool in enumerate(pools, 1):
        x = convolve(x, f"conv{number}" if f"{name}/conv{number}/bias" in net.weights else "fc1")
        x = net.prelu(x, net.weights[f"{name}/prelu{number}_alpha"])
        x = net.pool(x, *pool) if pool else x
    if name == "pnet":
        return [convolve(x, "conv4_1"), convolve(x, "conv4_2")]
    return [net.head(x, f"{name}/fc2_{number}") for number in "123" if f"{name}/fc2_{number}/bias" in net.weights]


def dense_net(net: Net, size: int) -> list[str]:
    x = net.plain("input", "dense0/conv0", 2)
    for block in range(size):
        total = x = net.relu(net.separable(x, f"dense{block}/conv0", 2) if block else x)
        for layer in range(1, size):
            total = net.add("Add", [net.separable(x, f"dense{block}/conv{layer}"), total])
            x = net.relu(total)
    return [net.head(net.mean(x), "fc")]


def embedding(net: Net) -> list[str]:
    def scaled(x: str, name: str, step: int = 1) -> str:
        kernel, bias, scale, shift = (
            net.weights[f"{name}/{part}"] for part in ("conv/filters", "conv/bias", "scale/weights", "scale/biases")
        )
        return net.conv(x, kernel * scale, bias * scale + shift, step, same=step == 1)

    x = net.pool(net.relu(scaled("input", "conv32_down", 2)), 3, False)
    for name in [key.partition("/")[0] for key in net.weights if key.endswith("conv2/conv/bias")]:
        halves = "down" in name
        y = scaled(net.relu(scaled(x, name + "/conv1", 1 + halves)), name + "/conv2")
        x = net.pool(x, 2, False, "AveragePool") if halves else x
        size = (net.sizes[y][0], *net.sizes[x][1:])
        x = net.relu(net.add("Add", [net.grown(y, size), net.grown(x, size)]))
    return [net.dense(net.mean(x), net.weights["fc"], np.zeros(128, "f4"))]


def age_gender(net: Net) -> list[str]:
    def branch(x: str, name: str, layers: int) -> str:
        for layer in range(layers):
            is_rectified = name.endswith("reduction_block_0") and layer == 0
            x = net.separable(x if is_rectified else net.relu(x), f"{name}/separable_conv{layer}")
        return x

    def halve(x: str, name: str) -> str:
        return net.add("Add", [net.plain(x, name + "/expansion_conv", 2), net.pool(branch(x, name, 2), 3, True)])

    x = net.relu(net.plain("input", "entry_flow/conv_in", 2))
    for block in "01":
        x = halve(x, "entry_flow/reduction_block_" + block)
    for block in "01":
        x = net.add("Add", [branch(x, "middle_flow/main_block_" + block, 3), x])
    x = net.mean(net.relu(net.separable(halve(x, "exit_flow/reduction_block"), "exit_flow/separable_conv")))
    return [net.head(x, "fc/age"), net.head(x, "fc/gender")]


def mobilenet(net: Net) -> list[str]:
    def unit(x: str, name: str, step: int = 1) -> str:
        def part(suffix: str) -> Array:
            return net.weights[f"MobilenetV2/{name}/{suffix}"]

        kernel = part("depthwise_weights").swapaxes(2, 3) if name.endswith("depthwise") else part("weights")
        scale = (part("BatchNorm/gamma") / np.sqrt(part("BatchNorm/moving_variance") + 1e-3)).astype("f4")
        x = net.conv(x, kernel * scale, part("BatchNorm/beta") - part("BatchNorm/moving_mean") * scale, step)
        return x if name.endswith("project") else net.add("Clip", [x], min=0.0, max=6.0)

    x = unit(unit(unit("input", "Conv", 2), "expanded_conv/depthwise"), "expanded_conv/project")
    for block in range(1, 17):
        y = unit(x, f"expanded_conv_{block}/expand")
        y = unit(y, f"expanded_conv_{block}/depthwise", 2 if block in (1, 3, 6, 13) else 1)
        y = unit(y, f"expanded_conv_{block}/project")
        x = net.add("Add", [y, x]) if net.sizes[x] == net.sizes[y] else y
    logits = "MobilenetV2/Logits/Conv2d_1c_1x1/"
    x = net.dense(net.mean(unit(x, "Conv_1")), net.weights[logits + "weights"][0, 0], net.weights[logits + "biases"])
    return [net.dense(x, net.weights["dense_1/kernel"], net.weights["dense_1/bias"])]


def mobile_face_net(net: Net) -> list[str]:
    def unit(x: str, name: str, step: int = 1, has_prelu: bool = True, same: bool = True) -> str:
        name = "MobileFaceNet/" + name
        kind = "depthwise" if "Separable" in name else "Conv2D"
        kernel = net.weights[f"{name}/{kind}_weights"]
        bias = net.weights[f"{name}/{kind}_bn_offset"]
        x = net.conv(x, kernel.swapaxes(2, 3) if kind == "depthwise" else kernel, bias, step, same)
        return net.prelu(x, -2 * net.weights[name + "/mul"]) if has_prelu else x

    x = unit(unit("input", "MobileFaceNet/Conv2d_0", 2), "MobileFaceNet/SeparableConv2d")
    x = unit(x, "MobileFaceNet/Conv", has_prelu=False)
    for stage, blocks, first_step in (2, 5, 2), (3, 1, 2), (4, 6, 1), (5, 1, 2), (6, 2, 1):
        for block in range(blocks):
            name = f"MobileFaceNet/Conv2d_{stage}_InvResBlock_{block}/"
            y = unit(unit(x, name + "Conv"), name + "SeparableConv2d", 1 if block else first_step)
            y = unit(y, name + "Conv_1", has_prelu=False)
            x = net.add("Add", [y, x]) if net.sizes[x] == net.sizes[y] else y
    x = unit(x, "MobileFaceNet/Conv2d_7")
    for name in "SeparableConv2d", "Conv", "LinearConv1x1":
        x = unit(x, "Logits/" + name, has_prelu=False, same=False)
    return [x]


def numbered_blocks(net: Net, closing: int) -> list[str]:
    """The wide MobileFaceNet or MiniFASNet, with `closing` layers before the dense one.

    It pads as the other networks do, which costs the same as its own way.
    """
    numbers = itertools.count()

    def unit(x: str, step: int = 1) -> str:
        name = f"conv{next(numbers)}/"
        x = net.conv(x, net.weights[name + "kernel"], net.weights[name + "bias"], step)
        return net.prelu(x, net.weights[name + "slopes"]) if name + "slopes" in net.weights else x

    x = unit(unit("input", 2))
    for blocks in 5, 7, 3:
        x = unit(unit(unit(x), 2))
        for _ in range(blocks - 1):
            x = net.add("Add", [unit(unit(unit(x))), x])
    for _ in range(closing):
        x = unit(x)
    last = f"conv{next(numbers)}/"
    channels, height, width = net.sizes[x]
    dense = net.weights[last + "kernel"].reshape(height, width, channels, -1)
    return [net.conv(x, dense, net.weights[last + "bias"], same=False)]


def iris(net: Net) -> list[str]:
    numbers = itertools.count()

    def unit(x: str, residual: str | None = None) -> str:
        number = next(numbers)
        name = "StatefulPartitionedCall/model/{}" + (f"_{number}/" if number else "/")
        kernel, bias = (net.weights[name.format("conv2d") + "Conv2D_" + part] for part in ("weights", "bn_offset"))
        x = net.conv(x, kernel, bias, min(len(kernel), 2))
        if residual:
            residual = residual if net.sizes[residual] == net.sizes[x] else net.pool(residual, 2, False)
            x = net.add("Add", [x, net.grown(residual, net.sizes[x])])
        return net.prelu(x, net.weights[name.format("p_re_lu") + "Neg"])

    def blocks(x: str, depthwise: range) -> str:
        for tensor in depthwise:
            x = unit(net.conv(unit(x), net.weights[f"unknown_{tensor}"].swapaxes(2, 3)), x)
        return x

    def head(x: str, first: int, last: int) -> str:
        x = blocks(x, range(first, first + 8 * 26, 26))
        return net.conv(x, net.weights[f"unknown_{last}"], net.weights[f"unknown_{last + 1}"], same=False)

    trunk = blocks(unit("input"), range(12, 12 + 10 * 13, 13))
    return [head(trunk, 149, 344), head(trunk, 148, 346)]


def mesh(net: Net) -> list[str]:
    numbers = itertools.count()

    def unit(x: str, step: int = 1, residual: str | None = None) -> str:
        name = f"conv{next(numbers)}/"
        x = net.conv(x, net.weights[name + "kernel"], net.weights[name + "bias"], step)
        if residual:
            x = net.add("Add", [x, net.grown(residual, net.sizes[x])])
        return net.prelu(x, net.weights[name + "slopes"]) if name + "slopes" in net.weights else x

    x = unit("input", 2)
    for block in range(1, 35):
        halves = block % 5 == 0
        x = unit(unit(unit(x, 1 + halves)), residual=net.pool(x, 2, False) if halves else x)
    return [net.conv(x, net.weights[f"conv{n}/kernel"], net.weights[f"conv{n}/bias"], same=False) for n in (105, 104)]


# The workloads of `mien bench`, but for the movements and the two detectors that are ONNX already: the weights' name,
# the input's shape, and the topology.
WORKLOADS: dict[str, tuple[str, Shape, Callable[[Net], list[str]]]] = {
    "pnet": ("mtcnn", (1, 3, 288, 384), lambda net: mtcnn(net, "pnet", [(2, True), None, None])),
    "rnet": ("mtcnn", (64, 3, 24, 24), lambda net: mtcnn(net, "rnet", [(3, True), (3, False), None, None])),
    "onet": ("mtcnn", (8, 3, 48, 48), lambda net: mtcnn(net, "onet", [(3, True), (3, False), (2, True), None, None])),
    "landmarks-tiny": ("face_landmark_68_tiny", (1, 3, 112, 112), lambda net: dense_net(net, 3)),
    "landmarks": ("face_landmark_68", (1, 3, 112, 112), lambda net: dense_net(net, 4)),
    "embedding": ("face_recognition", (1, 3, 150, 150), embedding),
    "age-gender": ("age_gender", (1, 3, 112, 112), age_gender),
    "expression": ("face_expression", (1, 3, 112, 112), lambda net: dense_net(net, 4)),
    "mobilenet-v2": ("mobilenet", (1, 3, 224, 224), mobilenet),
    "mobilefacenet": ("mobilefacenet", (1, 3, 112, 112), mobile_face_net),
    "mobilefacenet-wide": ("pack/mobilefacenet-wide", (1, 3, 112, 112), lambda net: numbered_blocks(net, 2)),
    "liveness": ("pack/liveness", (1, 3, 80, 80), lambda net: numbered_blocks(net, 1)),
    "iris": ("iris", (1, 3, 64, 64), iris),
    "mesh": ("pack/mesh", (1, 3, 256, 256), mesh),
}
