"""Runs ONNX models on the processor, without telling anyone."""

import os
from pathlib import Path
from typing import Any


def runtime() -> Any:
    # onnxruntime reports its use to Microsoft unless this is set before it is imported.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    return onnxruntime


def session(path: Path) -> Any:
    """Recurrent layers gain little from threads, so each core takes a piece of sound of its own."""
    onnxruntime = runtime()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
