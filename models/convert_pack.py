#!/usr/bin/python3
"""Converts the optional pack's weights from their makers' formats to TensorFlow.js manifests, which Mien loads.

usage: convert_pack.py ORIGINALS PACK

The folder PACK appears whole or not at all, since Mien takes it for a full build if that folder is there.
"""

import json
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
import numpy.typing as npt
import onnx
from onnx.numpy_helper import to_array

Tensors = dict[str, npt.NDArray[np.float32]]


def onnx_convolutions(file: Path) -> Tensors:
    """Each Conv node's kernel, as height × width × inputs × outputs, and its bias. They are numbered in order."""
    graph = onnx.load(str(file)).graph
    stored = {tensor.name: to_array(tensor) for tensor in graph.initializer}
    tensors = {}
    for number, node in enumerate(node for node in graph.node if node.op_type == "Conv"):
        tensors[f"conv{number}/kernel"] = stored[node.input[1]].transpose(2, 3, 1, 0)
        tensors[f"conv{number}/bias"] = stored[node.input[2]]
    return tensors


# Each network's name in the pack, its original file, and the reader of that.
NETWORKS: list[tuple[str, str, Callable[[Path], Tensors]]] = [
    ("yunet", "yunet_n_dynamic.onnx", onnx_convolutions),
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
