"""Both one-channel detectors, and how the model is fetched."""

import os
import shutil
import socket
import subprocess
import sys
from functools import partial
from importlib.resources import files

import numpy as np
import pytest
import soundfile
import soxr

from turnscribe.plugins.api import TurnscribeError
from turnscribe.plugins.dsp.stream import HOP, RATE, frame_count
from turnscribe.plugins.sad import model_file, model_free, neural
from turnscribe.plugins.sad.spans import SURE


@pytest.fixture(scope="module")
def models(request):
    folder = request.config.cache.mkdir("models")
    try:
        neural.load(folder)
    except neural.ModelUnavailable as error:
        pytest.skip(str(error))
    return folder


@pytest.fixture(scope="module", params=["neural", "model-free"])
def detect(request):
    if request.param == "model-free":
        return model_free.speech_probability
    return partial(neural.speech_probability, neural.load(request.getfixturevalue("models")))


def noise(seconds, level=0.01):
    return np.random.default_rng(0).normal(0, level, seconds * RATE).astype(np.float32)


@pytest.fixture(scope="module")
def phrase():
    """The loudest three seconds of a synthetic voice."""
    samples, rate = soundfile.read(files("turnscribe.resources") / "demo/mic1.flac", dtype="float32")
    samples = soxr.resample(samples, rate, RATE)
    start = max(range(0, len(samples), RATE // 4), key=lambda at: np.abs(samples[at : at + 3 * RATE]).sum())
    return samples[start : start + 3 * RATE] / np.abs(samples).max()


@pytest.mark.parametrize(
    "change",
    [
        pytest.param(lambda x: x, id="in digital silence"),
        pytest.param(lambda x: x + noise(21), id="in hiss"),
        pytest.param(lambda x: np.round(x * 30) / 32768, id="60 dB down in 16 bits"),
        pytest.param(lambda x: np.clip((x + noise(21, 0.001)) * 30, -1, 1), id="clipped"),
        pytest.param(lambda x: x * 0.01 + 0.3, id="offset"),
        pytest.param(lambda x: soxr.resample(soxr.resample(x, RATE, 8000), 8000, RATE), id="8 kHz"),
    ],
)
def test_speech_across_two_windows_is_found_where_it_is(detect, phrase, change):
    speech = detect(np.array_split(change(np.pad(phrase, (8 * RATE, 10 * RATE))), 5)) > SURE
    assert speech[800:1100].mean() > 0.85
    assert not speech[:770].any() and not speech[1130:].any()


@pytest.mark.parametrize(
    "sound",
    [
        pytest.param(lambda: noise(25, 0), id="silence"),
        pytest.param(lambda: noise(25, 0) + 0.2, id="offset"),
        pytest.param(lambda: noise(25, 0.3), id="hiss"),
        pytest.param(lambda: np.convolve(noise(25), np.hanning(80), "same"), id="rumble"),
        pytest.param(lambda: np.arange(25 * RATE) * 120 / RATE % 1 + noise(25), id="buzz"),
        pytest.param(lambda: np.pad(noise(14), 6 * RATE), id="a fan starts and stops"),
    ],
)
def test_nothing_is_marked_in_steady_sound(detect, sound):
    assert detect([sound()]).max() < SURE


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("length", [0, 1, HOP, 700, 1981, 1982, 5000])
def test_very_short_audio_gets_a_value_for_each_frame(detect, phrase, length):
    found = detect([phrase[:length]])
    assert len(found) == frame_count(length) and ((found >= 0) & (found <= 1)).all()


def test_a_window_that_the_model_rejects_gets_a_second_hearing(models, data):
    samples, _ = soundfile.read(data / "meetings/headsets/table.flac", dtype="float32")
    found = neural.speech_probability(neural.load(models), [samples])
    assert (found[10600:11400] > SURE).mean() > 0.6


@pytest.fixture
def no_download(monkeypatch):
    monkeypatch.delattr(model_file.hub, "download")


def test_a_model_that_is_kept_or_named_needs_no_network(models, tmp_path, no_download, phrase):
    (tmp_path / "lab/onnx").mkdir(parents=True)
    shutil.copy(models / model_file.KEPT_AS, tmp_path / "lab/onnx/model.onnx")
    for model in neural.load(models), neural.load(tmp_path / "fresh", str(tmp_path / "lab")):
        assert neural.speech_probability(model, [phrase]).max() > SURE


def test_a_folder_without_the_model_is_named(tmp_path, no_download):
    (tmp_path / "model.onnx").write_text("a link to the file, saved by mistake")
    with pytest.raises(TurnscribeError, match="holds no complete copy") as caught:
        neural.load(tmp_path / "models", str(tmp_path))
    assert str(tmp_path) in str(caught.value) and not isinstance(caught.value, neural.ModelUnavailable)


def test_a_damaged_copy_is_fetched_again(models, tmp_path):
    (tmp_path / model_file.KEPT_AS).write_text("half")
    fetched = model_file.downloaded(tmp_path, lambda share: None)
    assert fetched.read_bytes() == (models / model_file.KEPT_AS).read_bytes()
    assert list(tmp_path.iterdir()) == [fetched]


@pytest.mark.parametrize("listening", [False, True], ids=["refuses", "never answers"])
def test_a_dead_network_gives_one_line(tmp_path, listening):
    script = (
        "import pathlib, sys; from turnscribe.plugins.sad import neural\n"
        "try: neural.load(pathlib.Path(sys.argv[1]))\n"
        "except neural.ModelUnavailable as error: print(error)"
    )
    with socket.socket() as hub:
        hub.bind(("127.0.0.1", 0))
        if listening:
            hub.listen()
        address = f"http://127.0.0.1:{hub.getsockname()[1]}"
        settings = os.environ | {"HF_ENDPOINT": address, "HF_HUB_ETAG_TIMEOUT": "1", "no_proxy": "127.0.0.1"}
        run = subprocess.run(
            [sys.executable, "-c", script, tmp_path], env=settings, capture_output=True, text=True, timeout=20
        )
    assert run.stdout.startswith("The speech model could not be downloaded") and run.stdout.count("\n") == 1
    assert not run.stderr


def test_deciding_in_pieces_changes_nothing(phrase, monkeypatch):
    sound = np.tile(np.pad(phrase, RATE), 16) + noise(80)
    whole = model_free.speech_probability([sound])
    monkeypatch.setattr(model_free, "_PIECE", 1234)
    assert whole.any() and np.array_equal(model_free.speech_probability([sound]), whole)
