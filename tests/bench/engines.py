"""ONNX Runtime and OpenVINO, each on one thread, as a function that runs a model on a fixed input."""

import ctypes
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

from onnx_networks import Array

Run = Callable[[], Array]


def onnx_runtime(model: Path, picture: Array) -> Run:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    return lambda: np.asarray(session.run(None, {"input": picture})[0]).ravel()


def openvino(model: Path, picture: Array, in_floats: bool = True) -> Run:
    """Through its C library, which needs no further package. Left alone, it takes bfloat16 where the CPU has it."""
    library = ctypes.CDLL(str(next(Path(sys.prefix).glob("lib/libopenvino_c.so*"))))

    def call(function: str, *arguments: Any) -> Any:
        """Passes a place for the result where `...` stands, and returns what is put there."""
        result = ctypes.c_void_p()
        status = library["ov_" + function](*(ctypes.byref(result) if item is ... else item for item in arguments))
        if status != 0:
            raise RuntimeError(f"ov_{function} returned {status}")
        return result

    def floats_of(tensor: Any) -> Array:
        count = call("tensor_get_size", tensor, ...).value
        return np.frombuffer((ctypes.c_float * count).from_address(call("tensor_data", tensor, ...).value), np.float32)

    settings = b"INFERENCE_NUM_THREADS 1 ENABLE_CPU_PINNING NO".split()
    settings += [b"INFERENCE_PRECISION_HINT", b"f32"] if in_floats else []
    core = call("core_create", ...)
    count = ctypes.c_size_t(len(settings))
    compiled = call("core_compile_model_from_file", core, bytes(model), b"CPU", count, ..., *settings)
    request = call("compiled_model_create_infer_request", compiled, ...)
    floats_of(call("infer_request_get_input_tensor", request, ...))[:] = picture.ravel()
    output = floats_of(call("infer_request_get_output_tensor_by_index", request, ctypes.c_size_t(0), ...))

    def run() -> Array:
        call("infer_request_infer", request)
        return output

    return run
