import itertools

import numpy as np
import pytest
import soundfile

from turnscribe.audio.recording import Recording
from turnscribe.core.model import Channel


@pytest.fixture
def cache(tmp_path):
    return tmp_path / "cache"


@pytest.fixture
def write(tmp_path):
    """Saves samples as an audio file."""
    numbers = itertools.count()

    def write(samples, rate=16000, format="WAV", subtype="PCM_16", **options):
        path = tmp_path / f"sound{next(numbers)}.{format.lower()}"
        soundfile.write(path, samples, rate, subtype, format=format, **options)
        return path

    return write


@pytest.fixture
def noise():
    """Seeded noise that 16 bits hold exactly, and that is never zero."""
    random = np.random.default_rng(1)
    return lambda *shape: (random.integers(-4000, 4000, shape) * 2 + 1).astype(np.float32) / 32768


@pytest.fixture
def tone():
    def tone(hertz, seconds, rate=16000, level=0.3):
        return (level * np.cos(2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate)).astype(
            np.float32
        )

    return tone


@pytest.fixture
def recording_of(cache):
    """A recording of every track of some files, numbered from 0."""
    made = []

    def recording_of(*paths, **fields):
        tracks = [(path, track) for path in paths for track in range(soundfile.info(path).channels)]
        recording = Recording(cache)
        recording.set_channels(
            Channel(id, path=str(path), track=track, **fields) for id, (path, track) in enumerate(tracks)
        )
        made.append(recording)
        return recording

    yield recording_of
    for recording in made:
        recording.close()
