#!/usr/bin/python3
"""Converts the optional pack's weights from their makers' formats to TensorFlow.js manifests, which Mien loads.

usage: convert_pack.py ORIGINALS PACK

The folder PACK appears whole or not at all, since Mien takes it for a full build if that folder is there.
"""

import json
import pickle
import re
import shutil
import sys
from collections import OrderedDict
from collections.abc import Callable
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np
import numpy.typing as npt
import onnx
from flatbuffers.table import Table
from google.protobuf.empty_pb2 import Empty  # type: ignore
from google.protobuf.unknown_fields import UnknownFieldSet  # type: ignore
from onnx.numpy_helper import to_array

Tensors = dict[str, npt.NDArray[np.float32]]


def onnx_convolutions(file: Path, name_of: Callable[[int, str], str] = lambda number, _: f"conv{number}") -> Tensors:
    """Each Conv node's kernel, as height × width × inputs × outputs, and its bias. They are numbered in order."""
    graph = onnx.load(str(file)).graph
    stored = {tensor.name: to_array(tensor) for tensor in graph.initializer}
    layers = [node for node in graph.node if node.op_type == "Conv" and len(node.input) == 3]
    tensors = {}
    for number, node in enumerate(layers):
        tensors[name_of(number, node.name) + "/kernel"] = stored[node.input[1]].transpose(2, 3, 1, 0)
        tensors[name_of(number, node.name) + "/bias"] = stored[node.input[2]]
    return tensors


def yolo_convolutions(file: Path) -> Tensors:
    """The graph interleaves its branches, so the layers keep their names, such as 4/cv1."""
    return onnx_convolutions(file, lambda _, name: re.sub(r"^/model\.|(/conv)?/Conv$", "", name))


class Record:
    """A FlatBuffers table, whose fields are asked for by their numbers in the schema."""

    def __init__(self, data: bytes, pointer: int) -> None:
        self.data = data
        self.table = Table(data, Table(data, 0).Indirect(pointer))

    def offset(self, field: int) -> int:
        return int(self.table.Offset(4 + 2 * field))

    def child(self, field: int) -> "Record":
        return Record(self.data, self.table.Pos + self.offset(field))

    def number(self, field: int, kind: str) -> int:
        at = self.offset(field)
        return int(np.frombuffer(self.data, kind, 1, self.table.Pos + at)[0]) if at else 0

    def text(self, field: int) -> str:
        return str(self.table.String(self.table.Pos + self.offset(field)), "utf-8")

    def numbers(self, field: int, kind: str, count: int | None = None) -> npt.NDArray[np.float64]:
        if not self.offset(field):
            return np.empty(0)
        count = self.table.VectorLen(self.offset(field)) if count is None else count
        return np.frombuffer(self.data, kind, count, self.table.Vector(self.offset(field))).astype(np.float64)

    def pointers(self, field: int) -> range:
        start = self.table.Vector(self.offset(field))
        return range(start, start + 4 * self.table.VectorLen(self.offset(field)), 4)

    def children(self, field: int) -> list["Record"]:
        return [Record(self.data, pointer) for pointer in self.pointers(field)]

    def texts(self, field: int) -> list[str]:
        return [str(self.table.String(pointer), "utf-8") for pointer in self.pointers(field)]


def espdl_layers(file: Path) -> Tensors:
    """Like `onnx_convolutions`, with a dense layer as a 1×1 kernel, and the slopes of each PReLU that follows one."""
    header_bytes, model_graph, graph_nodes, graph_tensors, node_inputs, node_operator = 16, 7, 0, 2, 0, 3
    tensor_shape, tensor_name, tensor_data, tensor_exponent = 0, 6, 8, 13
    graph = Record(file.read_bytes()[header_bytes:], 0).child(model_graph)
    stored = {tensor.text(tensor_name): tensor for tensor in graph.children(graph_tensors)}

    def values(name: str, kind: str) -> npt.NDArray[np.float32]:
        shape = stored[name].numbers(tensor_shape, "<i8").astype(int)
        integers = stored[name].numbers(tensor_data, kind, int(shape.prod()))
        scaled = integers * 2 ** stored[name].numbers(tensor_exponent, "<i8")[0]
        return np.asarray(scaled, np.float32).reshape(shape)

    def kernel(name: str) -> npt.NDArray[np.float32]:
        """The file has it in blocks of 16 outputs. A depthwise kernel has its last two sides swapped."""
        blocks = values(name, "i1")
        height, width, inputs, outputs = (blocks.swapaxes(2, 3) if blocks.shape[3] == 1 else blocks).shape
        return np.concatenate(list(blocks.reshape(outputs // 16, height, width, inputs, 16)), axis=3)

    tensors = {}
    number = -1
    for node in graph.children(graph_nodes):
        operator, inputs = node.text(node_operator), node.texts(node_inputs)
        if operator in ("Conv", "Gemm"):
            number += 1
            tensors[f"conv{number}/kernel"] = kernel(inputs[1])
            tensors[f"conv{number}/bias"] = values(inputs[2], "<i4")
        elif operator == "PRelu":
            tensors[f"conv{number}/slopes"] = values(inputs[1], "i1").ravel()

    # The dense layer was trained on a map of channels × height × width, and Mien's have their channels last.
    dense = tensors[f"conv{number}/kernel"]
    channels = len(tensors[f"conv{number - 1}/bias"])
    tensors[f"conv{number}/kernel"] = dense.reshape(channels, -1, dense.shape[3]).swapaxes(0, 1).reshape(dense.shape)
    return tensors


def tflite_layers(data: bytes) -> Tensors:
    """Like `espdl_layers`. The vectors that a map is multiplied by are scale0, scale1 and so on."""
    model_codes, model_graphs, model_buffers, graph_tensors, graph_operators = 1, 2, 4, 0, 3
    tensor_shape, tensor_buffer, operator_code, operator_inputs, operator_outputs = 0, 2, 0, 1, 2
    concatenate, convolve, depthwise, dequantise, multiply, prelu = 2, 3, 4, 6, 18, 54
    model = Record(data, 0)
    codes = [code.number(0, "i1") for code in model.children(model_codes)]
    graph = model.children(model_graphs)[0]
    stored, buffers = graph.children(graph_tensors), model.children(model_buffers)

    constants: dict[int, npt.NDArray[np.float32]] = {}
    tensors = {}
    number, scales = -1, 0
    for operator in graph.children(graph_operators):
        kind = codes[operator.number(operator_code, "<u4")]
        inputs = operator.numbers(operator_inputs, "<i4").astype(int)
        own = [constants[tensor] for tensor in inputs if tensor in constants]
        if kind == dequantise:  # every weight is stored as float16, and passes through one of these
            shape = stored[inputs[0]].numbers(tensor_shape, "<i4").astype(int)
            values = buffers[stored[inputs[0]].number(tensor_buffer, "<u4")].numbers(0, "<f2", int(shape.prod()))
            constants[int(operator.numbers(operator_outputs, "<i4")[0])] = values.astype(np.float32).reshape(shape)
        elif kind in (convolve, depthwise):
            number += 1
            tensors[f"conv{number}/kernel"] = own[0].transpose((1, 2, 3, 0) if kind == convolve else (1, 2, 0, 3))
            tensors[f"conv{number}/bias"] = own[1]
        elif kind == prelu:
            tensors[f"conv{number}/slopes"] = own[0].ravel()
        elif kind == concatenate:
            tensors["token"] = own[0].ravel()
        elif kind == multiply and own and own[0].ndim == 1:
            tensors[f"scale{scales}"] = own[0]
            scales += 1
    return tensors


def mesh_layers(file: Path) -> Tensors:
    """With the vertex numbers of the mesh's triangles, from the typical face that comes with the network."""
    def field(message: bytes, number: int) -> list[bytes]:
        return [one.data for one in UnknownFieldSet(Empty.FromString(message)) if one.field_number == number]

    typical_face, indices = 1, 4
    with ZipFile(file) as task:
        face = field(task.read("geometry_pipeline_metadata_landmarks.binarypb"), typical_face)[0]
        triangles = np.array(field(face, indices), np.float32).reshape(-1, 3)
        return tflite_layers(task.read("face_landmarks_detector.tflite")) | {"triangles": triangles}


def movement_layers(file: Path) -> Tensors:
    with ZipFile(file) as task:
        return tflite_layers(task.read("face_blendshapes.tflite"))


class TensorUnpickler(pickle.Unpickler):
    """Knows only what a PyTorch state dictionary needs, so a file can run no code. A tensor is where to find it."""

    def find_class(self, module: str, name: str) -> Any:
        known = {"collections.OrderedDict": OrderedDict, "torch.FloatStorage": "<f4", "torch.LongStorage": "<i8",
                 "torch._utils._rebuild_tensor_v2": lambda storage, start, shape, *_: (*storage, start, shape)}
        return known[f"{module}.{name}"]

    def persistent_load(self, pid: Any) -> tuple[str, str]:
        return pid[2], pid[1]


def torch_tensors(file: Path) -> Tensors:
    """Reads PyTorch's older form: three headers, the tensors, the order of their storages, and then those."""
    with file.open("rb") as stream:
        places, order = [TensorUnpickler(stream).load() for _ in range(5)][3:]
        kinds = {key: kind for key, kind, *_ in places.values()}
        storages = {key: np.fromfile(stream, kinds[key], np.fromfile(stream, "<i8", 1)[0]) for key in order}
    return {name.removeprefix("module."): storages[key][start:start + int(np.prod(shape))].reshape(shape)
            for name, (key, _, start, shape) in places.items()}


def liveness_layers(file: Path) -> Tensors:
    """Like `espdl_layers`, with the batch norms folded in. The gate after convN is squeezeN and exciteN."""
    stored = torch_tensors(file)

    def normalised(layer: str, norm: str) -> tuple[npt.NDArray[np.float32], npt.NDArray[np.float32]]:
        gain = stored[norm + ".weight"] / np.sqrt(stored[norm + ".running_var"] + 1e-5)
        kernel = np.moveaxis(stored[layer + ".weight"], (0, 1), (-1, -2))
        return kernel * gain, stored[norm + ".bias"] - gain * stored[norm + ".running_mean"]

    tensors = {}
    *layers, last = [name.removesuffix(".conv.weight") for name in stored if name.endswith(".conv.weight")]
    for number, layer in enumerate(layers):
        tensors[f"conv{number}/kernel"], tensors[f"conv{number}/bias"] = normalised(layer + ".conv", layer + ".bn")
        if layer + ".prelu.weight" in stored:
            tensors[f"conv{number}/slopes"] = stored[layer + ".prelu.weight"]
        if (gate := layer.replace(".project", ".se_module")) + ".fc1.weight" in stored:
            for name, half in ((f"squeeze{number}", 1), (f"excite{number}", 2)):
                tensors[name + "/kernel"], tensors[name + "/bias"] = normalised(f"{gate}.fc{half}", f"{gate}.bn{half}")

    # No activation parts the last three layers, so they are one.
    depthwise, shift = normalised(last + ".conv", last + ".bn")
    dense, bias = normalised("linear", "bn")
    classes = stored["prob.weight"].T
    tensors[f"conv{len(layers)}/kernel"] = depthwise.swapaxes(2, 3) * (dense @ classes)
    tensors[f"conv{len(layers)}/bias"] = (shift @ dense + bias) @ classes
    return tensors


# Each network's name in the pack, its original file, and the reader of that.
NETWORKS: list[tuple[str, str, Callable[[Path], Tensors]]] = [
    ("yunet", "yunet_n_dynamic.onnx", onnx_convolutions),
    ("mobilefacenet-wide", "human_face_feat_mbf_s8_v1.espdl", espdl_layers),
    ("heads-n", "yolov9_n_wholebody15_post_0145_1x3x480x640.onnx", yolo_convolutions),
    ("mesh", "face_landmarker.task", mesh_layers),
    ("movements", "face_landmarker.task", movement_layers),
    ("liveness", "2.7_80x80_MiniFASNetV2.pth", liveness_layers),
    ("liveness-far", "4_0_0_80x80_MiniFASNetV1SE.pth", liveness_layers),
]


def write_manifest(folder: Path, network: str, tensors: Tensors) -> None:
    (folder / f"{network}.bin").write_bytes(b"".join(values.astype("<f4").tobytes() for values in tensors.values()))
    specs = [{"name": name, "shape": values.shape, "dtype": "float32"} for name, values in tensors.items()]
    (folder / f"{network}.json").write_text(json.dumps([{"paths": [f"{network}.bin"], "weights": specs}]))


def convert(originals: Path, pack: Path) -> None:
    draft = originals / "converted"
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    for network, file, read in NETWORKS:
        write_manifest(draft, network, read(originals / file))
    shutil.rmtree(pack, ignore_errors=True)
    draft.rename(pack)


if __name__ == "__main__":
    convert(Path(sys.argv[1]), Path(sys.argv[2]))
