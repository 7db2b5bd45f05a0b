"""Finds the speech model on disk, and downloads it the first time."""

import hashlib
import logging
import os
import shutil
import tempfile
from concurrent.futures import Future, wait
from pathlib import Path
from threading import Thread

from ..api import Progress, TurnscribeError

REPOSITORY, FILE = "onnx-community/pyannote-segmentation-3.0", "onnx/model.onnx"
SHA256 = "057ee564753071c0b09b5b611648b50ac188d50846bff5f01e9f7bbf1591ea25"
KEPT_AS = "pyannote-segmentation-3.0.onnx"


class ModelUnavailable(TurnscribeError):
    """The model is not on this computer and cannot be downloaded."""


def in_folder(folder: str) -> Path:
    """The model in a copy of its repository or of another computer's models folder, or the file itself."""
    place = Path(folder.strip().strip('"')).expanduser()
    for path in (place, place / KEPT_AS, place / FILE, place / Path(FILE).name):
        if _is_sound(path):
            return path
    raise TurnscribeError(f"{place} holds no complete copy of {FILE} from {REPOSITORY}.")


def downloaded(models: Path, progress: Progress) -> Path:
    """Uses the network only when `models` has no sound copy."""
    path = models / KEPT_AS
    if _is_sound(path):
        return path
    outcome: Future[None] = Future()

    def work() -> None:
        try:
            outcome.set_result(_download(path))
        except Exception as error:
            outcome.set_exception(error)

    # Not a pool's thread, which would keep a cancelled process alive.
    Thread(target=work, daemon=True).start()
    while wait([outcome], 0.2).not_done:
        progress(0.0)
    if error := outcome.exception():
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise ModelUnavailable(f"The speech model could not be downloaded: {cause}") from error
    return path


def quickened(original: Path, models: Path) -> Path:
    """A copy with 8-bit recurrent layers, which is half as fast again. It is made once, in `models`."""
    path = models / f"{SHA256[:16]}.int8.onnx"
    if not path.is_file():
        from onnxruntime.quantization import quantize_dynamic

        with _scratch(models) as scratch:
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


def _scratch(models: Path) -> tempfile.TemporaryDirectory[str]:
    """Files are finished here and then moved, so that an interrupted run leaves no half of one."""
    models.mkdir(parents=True, exist_ok=True)
    return tempfile.TemporaryDirectory(dir=models)


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _is_sound(path: Path) -> bool:
    return path.is_file() and _checksum(path) == SHA256


def _download(path: Path) -> None:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = os.environ["HF_HUB_DISABLE_PROGRESS_BARS"] = "1"
    from huggingface_hub import constants, get_hf_file_metadata, hf_hub_download, hf_hub_url

    # One try, because the download itself retries a dead network for a long time.
    get_hf_file_metadata(hf_hub_url(REPOSITORY, FILE), token=False, timeout=constants.HF_HUB_ETAG_TIMEOUT)
    with _scratch(path.parent) as scratch:
        fetched = Path(hf_hub_download(REPOSITORY, FILE, local_dir=scratch, token=False))
        if not _is_sound(fetched):
            raise ValueError("the file that arrived has the wrong checksum.")
        fetched.replace(path)
