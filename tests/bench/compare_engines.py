#!/usr/bin/env python3
"""Times `mien bench` in turns with ONNX Runtime and OpenVINO, and prints the table of docs/performance.md."""

import argparse
import json
import shutil
import subprocess
import tempfile
import timeit
from collections import defaultdict
from pathlib import Path
from statistics import geometric_mean, median

import numpy as np
import onnx

from engines import Run, onnx_runtime, openvino
from onnx_networks import WORKLOADS, Net, Shape, read_weights

ROOT = Path(__file__).resolve().parents[2]


def write_untrained_mobilenet(folder: Path) -> Path:
    model = Path(shutil.copy(ROOT / "tests/data/mobilenet_v2_130_224-model.json", folder))
    group = json.loads(model.read_text())["weightsManifest"][0]
    random = np.random.default_rng(0)
    tensors = [
        random.uniform(0.75, 1.25, entry["shape"])
        if entry["name"].endswith(("gamma", "variance"))
        else random.normal(0, np.prod(entry["shape"][:-1], initial=2) ** -0.5, entry["shape"])
        for entry in group["weights"]
    ]
    values = np.concatenate(tensors, axis=None).astype("<f4")
    for shard, part in zip(group["paths"], np.array_split(values, len(group["paths"]))):
        part.tofile(folder / shard)
    return model


def milliseconds(run: Run) -> float:
    calls = 5 + int(0.25 / min(timeit.repeat(run, number=1, repeat=2)))
    return 1000 * median(timeit.repeat(run, number=1, repeat=calls))


def write_yunet(published: Path, shape: Shape, model: Path) -> None:
    network = onnx.load(published)
    for axis, length in zip(network.graph.input[0].type.tensor_type.shape.dim, shape):
        axis.dim_value = length
    onnx.save(network, model)


def write_heads(published: Path, shape: Shape, model: Path) -> None:
    """Without the published graph's own preparation and suppression, and for any size."""
    network = onnx.load(published)
    ends = [f"/model.22/Concat{suffix}_output_0" for suffix in ("", "_1", "_2")]
    needed = set(ends)
    nodes = []
    for node in reversed(network.graph.node):
        if needed & set(node.output) and "output_prep" not in node.output:
            names = [node.input[0], "", "double"] if node.op_type == "Resize" else node.input
            node.input[:] = ["input" if name == "output_prep" else name for name in names]
            needed |= set(node.input)
            nodes.append(node)
    double = onnx.numpy_helper.from_array(np.array([1, 1, 2, 2], "f4"), "double")
    constants = [tensor for tensor in (*network.graph.initializer, double) if tensor.name in needed]
    declare = onnx.helper.make_tensor_value_info
    inputs = [declare("input", onnx.TensorProto.FLOAT, shape)]
    outputs = [declare(name, onnx.TensorProto.FLOAT, None) for name in ends]
    network.graph.CopyFrom(onnx.helper.make_graph(nodes[::-1], "heads", inputs, outputs, constants))
    onnx.save(network, model)


def peers_for(model: Path, shape: Shape) -> list[Run]:
    picture = np.random.default_rng(0).uniform(-0.5, 0.5, shape).astype("f4")
    runs = [onnx_runtime(model, picture), openvino(model, picture)]
    np.testing.assert_allclose(runs[0](), runs[1](), rtol=1e-3, atol=1e-3)
    return [*runs, openvino(model, picture, in_floats=False)]


def compare(build: Path, rounds: int, scratch: Path) -> None:
    classifier = write_untrained_mobilenet(scratch)
    folder = build / "share/mien/weights"
    peers = {}
    for name, (weights, shape, topology) in WORKLOADS.items():
        if weights.startswith("pack/") and not (folder / "pack").exists():
            continue
        manifests = [*folder.glob(weights + "_model-*.json"), folder / f"{weights}.json"]
        net = Net(read_weights(classifier if weights == "mobilenet" else manifests[0]), shape)
        model = scratch / f"{name}.onnx"
        model.write_bytes(net.serialised(topology(net)))
        peers[name] = peers_for(model, shape)
    for name, pattern, write in ("yunet", "yunet*.onnx", write_yunet), ("heads-n", "yolov9_n*.onnx", write_heads):
        for published in (build / "pack-originals").glob(pattern):
            write(published, (1, 3, 384, 640), scratch / f"{name}.onnx")
            peers[name] = peers_for(scratch / f"{name}.onnx", (1, 3, 384, 640))

    times = defaultdict(list)
    for _ in range(rounds):
        bench = [str(build / "mien"), "bench", "--json", "--expression-model", str(classifier)]
        ours = [json.loads(subprocess.check_output(command))["networks"] for command in (bench, [*bench, "--float"])]
        for name, runs in peers.items():
            times[name].append([ours[0][name], ours[1][name], *map(milliseconds, runs)])

    # Where another machine shares the core, each engine's fastest round is the nearest to having it alone.
    print("| Workload | Mien | In floats | ONNX Runtime | OpenVINO | Its default | Speed-up | Over the defaults |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    gains = []
    for name, rows in times.items():
        fastest = np.min(rows, axis=0)
        gains.append([min(fastest[2:4]) / fastest[0], min(fastest[2], fastest[4]) / fastest[0]])
        cells = [*(f"{time:.2f}" for time in fastest), *(f"{gain:.2f}×" for gain in gains[-1])]
        print(f"| `{name}` | {' | '.join(cells)} |")
    print("| Geometric mean | | | | | |", *(f"{geometric_mean(column):.2f}× |" for column in zip(*gains)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--rounds", type=int, default=15)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        compare(options.build, options.rounds, Path(scratch))


if __name__ == "__main__":
    main()
