"""The smallest Whisper model, fetched and converted once. Import the fixture to use it."""

from functools import cache
from pathlib import Path

import pytest

from turnscribe.plugins.api import Job, ModelUnavailable, Profile, Recording, Transcript

MODEL = "openai/whisper-tiny"


@cache
def _folder(models):
    from turnscribe.plugins.drafts.model_folder import ready_folder

    job = Job(Transcript(), Recording(Path(models)), Profile("none"), models, lambda share: None)
    try:
        return ready_folder(MODEL, job), ""
    except ModelUnavailable as error:
        return None, str(error)


@pytest.fixture(scope="session")
def whisper_model(request):
    """A folder, to give as the engine's `model`. Its drafts are marked whisper-tiny."""
    for package in ("faster_whisper", "num2words", "safetensors"):
        pytest.importorskip(package, reason="drafts need turnscribe[drafts]")
    folder, trouble = _folder(request.config.cache.mkdir("models"))
    if folder is None:
        pytest.skip(trouble)
    return str(folder)
