"""Simulated recordings and transcripts. They are seeded, made once, and kept outside the project."""

import tempfile
from pathlib import Path

import numpy as np
import soundfile

from turnscribe.core.model import Channel, Segment, Speaker
from turnscribe.core.time import HOUR
from turnscribe.core.transcript import Transcript
from turnscribe.formats import scribe

FOLDER = Path(tempfile.gettempdir()) / "turnscribe-bench"
RATE = 16000
WORDS = ["so", "we", "could", "move", "the", "meeting", "to", "another", "room", "yeah", "okay", "think"]


def recording(name: str, tracks: int, hours: int, seed: int = 0) -> Path:
    """Bursts of noise, as long as syllables and turns, over a quiet hiss."""
    path = FOLDER / name
    if path.exists():
        return path
    FOLDER.mkdir(exist_ok=True)
    random = np.random.default_rng(seed)
    noise = random.standard_normal((60 * RATE, tracks), np.float32)
    unfinished = path.with_stem("unfinished")
    with soundfile.SoundFile(unfinished, "w", RATE, tracks, "PCM_16") as file:
        for _ in range(60 * hours):
            talking = (random.random((20, tracks)) < 0.3).repeat(15, axis=0)
            level = (60 + 5000 * talking * random.random((300, tracks))).astype(np.float32)
            file.write((noise * level.repeat(RATE // 5, axis=0)).astype(np.int16))
    return unfinished.rename(path)


def document(folder: Path, audio: list[Path], hours: int, count: int) -> Path:
    """A speaker for each track, and `count` segments of which some overlap another speaker's."""
    tracks = [(path, track) for path in audio for track in range(soundfile.info(path).channels)]
    channels = [Channel(n, path.stem, track, str(path), track) for n, (path, track) in enumerate(tracks)]
    speakers = [Speaker(f"speaker{channel.id + 1}", channel=channel.id) for channel in channels]
    random, step = np.random.default_rng(0), hours * HOUR // (count + 8)
    segments = []
    for n in range(count):
        who, end = n * 5 % len(speakers), round((n + random.uniform(1, 6)) * step)
        text = " ".join(random.choice(WORDS, random.integers(2, 16)))
        segments.append(Segment(n * step, end, speakers[who].name, text, who))
    path = folder / "simulated.scribe"
    path.write_bytes(scribe.write(Transcript(segments, speakers, channels)))
    return path
