"""Finds a Whisper model as a CTranslate2 folder, downloading and converting it the first time."""

import hashlib
import os
import re
from pathlib import Path

from ..api import Job, ModelUnavailable, TurnscribeError, hub
from .conversion import UNREADABLE, convert

# Weights that are pickles, such as pytorch_model.bin, are never fetched or opened.
ORIGINAL = ("model.safetensors", "config.json", "generation_config.json", "tokenizer.json")
READY = [("model.bin", "config.json", "tokenizer.json", f"vocabulary.{end}") for end in ("json", "txt")]
_REPOSITORY = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)


def short_name(model: str) -> str:
    return _place(model).resolve().name.rpartition("--")[2]


def ready_folder(model: str, job: Job) -> Path:
    """`model` is a folder, or else a name on Hugging Face. The network is used only for a new name."""
    place = _place(model)
    if _is_ready(place):
        return place
    if _has(place, ORIGINAL):
        weights = (place / ORIGINAL[0]).stat()
        version = hashlib.sha256(f"{place.resolve()} {weights.st_size} {weights.st_mtime_ns}".encode())
        kept = job.models / f"{version.hexdigest()[:16]}--{short_name(model)}"
    elif place.is_dir():
        raise TurnscribeError(
            f"{place} holds no Whisper model. It needs {', '.join(ORIGINAL)}; "
            f"or from CTranslate2, {', '.join(READY[0])}."
        )
    elif _REPOSITORY.fullmatch(model):
        kept = job.models / model.replace("/", "--")
    else:
        raise TurnscribeError(f"{model} is neither a folder nor a name such as openai/whisper-small.")
    if not _is_ready(kept):
        try:
            _make(model, place if place.is_dir() else None, kept, job)
        except OSError as error:
            raise TurnscribeError(f"{model} cannot be set up: {error}") from error
    return kept


def _make(model: str, source: Path | None, kept: Path, job: Job) -> None:
    with hub.scratch(job.models) as scratch:
        made = scratch / "made"
        made.mkdir()
        if source is None:
            source = scratch / "fetched"
            source.mkdir()
            try:
                hub.download(model, [ORIGINAL, *READY], source, job.progress, job.say)
            except ModelUnavailable as error:
                raise ModelUnavailable(f"{error} You can name a folder that holds the model.") from error
        if _is_ready(source):
            made = source
        else:
            job.say(f"Converting {short_name(model)}")
            try:
                hub.patiently(lambda: convert(source, made), lambda: job.progress(0.0))
            except UNREADABLE as error:
                raise TurnscribeError(f"{model} cannot be converted: {error}") from error
        if kept.exists() and not _is_ready(kept):
            kept.rename(scratch / "incomplete")
        try:
            made.rename(kept)
        except OSError:
            if not _is_ready(kept):  # Or else another window was quicker.
                raise


def _place(model: str) -> Path:
    return Path(os.path.expanduser(model))  # noqa: PTH111 (Path's own raises for an unknown user)


def _has(folder: Path, files: tuple[str, ...]) -> bool:
    return all((folder / file).is_file() for file in files)


def _is_ready(folder: Path) -> bool:
    return any(_has(folder, files) for files in READY)
