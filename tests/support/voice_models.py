"""Models and sound for the tests of speaker suggestions."""

import shutil
from functools import cache
from importlib import resources
from pathlib import Path

import numpy as np
import pytest
import soundfile
import soxr

from turnscribe.app import api
from turnscribe.core.errors import TurnscribeError
from turnscribe.plugins.sad import neural
from turnscribe.plugins.speakers import weights
from turnscribe.storage.folders import state_folder

RATE = 16000
DEMO = Path(str(resources.files("turnscribe.resources") / "demo"))


def give_models(request):
    """Puts the real models where the engine looks for them."""
    kept = request.config.cache.mkdir("models")
    try:
        weights.converted(kept, None)
        neural.load(kept)
    except TurnscribeError as error:
        pytest.skip(str(error))
    return shutil.copytree(kept, state_folder() / "models", dirs_exist_ok=True)


@cache
def speech_of(voice):
    """All that one of the demo's three synthetic voices says in its segments."""
    samples, rate = soundfile.read(DEMO / f"mic{voice + 1}.flac", dtype="float32")
    said = [s for s in api.read(DEMO / "synthetic-meeting.scribe").segments if s.speaker[-1] == "ABC"[voice]]
    joined = np.concatenate([samples[s.start * rate // 10**6 : s.end * rate // 10**6] for s in said])
    return soxr.resample(joined, rate, RATE)


def write_turns(path, *turns):
    """Each turn is a voice, a start and an end. No sound is used twice in a file."""
    sound, used = np.zeros(round(max(end for *_, end in turns) * RATE), np.float32), [0, 0, 0]
    for voice, start, end in turns:
        piece = sound[round(start * RATE) : round(end * RATE)]
        piece += speech_of(voice)[used[voice] :][: len(piece)]
        used[voice] += len(piece)
    soundfile.write(path, sound, RATE)
    return path


def write_tone_model(path, shape=("batch", "samples")):
    """An ONNX model whose print is the strength of the three tones of the test meeting."""
    from onnx import TensorProto, helper, numpy_helper

    phases = 2 * np.pi * np.outer((300, 700, 1500), np.arange(800)) / RATE
    tensors = {"axis": np.array([1]), "tones": np.sin(phases, dtype=np.float32)[:, None]}
    node = helper.make_node
    if len(shape) == 2:
        nodes = [
            node("Unsqueeze", ["heard", "axis"], ["x"]),
            node("Conv", ["x", "tones"], ["y"], strides=[7]),
        ]
        nodes.append(node("ReduceL2", ["y"], ["print"], axes=[2], keepdims=0))
    else:
        nodes, tensors = [node("ReduceL2", ["heard"], ["print"], axes=[1], keepdims=0)], {}
    graph = helper.make_graph(
        nodes,
        "tones",
        [helper.make_tensor_value_info("heard", TensorProto.FLOAT, shape)],
        [helper.make_tensor_value_info("print", TensorProto.FLOAT, None)],
        [numpy_helper.from_array(values, name) for name, values in tensors.items()],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    path.write_bytes(model.SerializeToString())
    return path
