"""Finds the speech model on disk, and downloads it the first time."""

import hashlib
import logging
import shutil
from collections.abc import Callable
from pathlib import Path

from ..api import ModelUnavailable as ModelUnavailable
from ..api import Progress, TurnscribeError, hub

REPOSITORY, FILE = "onnx-community/pyannote-segmentation-3.0", "onnx/model.onnx"
SHA256 = "057ee564753071c0b09b5b611648b50ac188d50846bff5f01e9f7bbf1591ea25"
KEPT_AS = "pyannote-segmentation-3.0.onnx"


def in_folder(folder: str) -> Path:
    """The model in a copy of its repository or of another computer's models folder, or the file itself."""
    place = Path(folder.strip().strip('"')).expanduser()
    for path in (place, place / KEPT_AS, place / FILE, place / Path(FILE).name):
        if _is_sound(path):
            return path
    raise TurnscribeError(f"{place} holds no complete copy of {FILE} from {REPOSITORY}.")


def downloaded(models: Path, progress: Progress, say: Callable[[str], object] = lambda text: None) -> Path:
    """Uses the network only when `models` has no sound copy."""
    path = models / KEPT_AS
    if _is_sound(path):
        return path
    with hub.scratch(models) as scratch:
        try:
            hub.download(REPOSITORY, [[FILE]], scratch, progress, say)
        finally:
            say("")
        if not _is_sound(scratch / FILE):
            raise ModelUnavailable("The speech model could not be downloaded: it has the wrong checksum.")
        (scratch / FILE).replace(path)
    return path


def quickened(original: Path, models: Path) -> Path:
    """A copy with 8-bit recurrent layers, which is half as fast again. It is made once, in `models`."""
    path = models / f"{SHA256[:16]}.int8.onnx"
    if not path.is_file():
        from onnxruntime.quantization import quantize_dynamic

        with hub.scratch(models) as scratch:
            # The quantiser writes beside its input, and the user's folder may be read-only.
            copy, made = shutil.copyfile(original, Path(scratch, "in.onnx")), Path(scratch, "out.onnx")
            logging.disable(logging.WARNING)  # It gives advice that is meant for developers.
            try:
                # Without the reduced range, sums overflow on processors that lack VNNI.
                quantize_dynamic(copy, made, ["LSTM"], per_channel=True, reduce_range=True)
            finally:
                logging.disable(logging.NOTSET)
            made.replace(path)
    return path


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _is_sound(path: Path) -> bool:
    return path.is_file() and _checksum(path) == SHA256
