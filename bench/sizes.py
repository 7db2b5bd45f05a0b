"""Simulated sessions in three sizes, for timing everything. The large one is ten times the usual."""

import os
import random
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soundfile
import soxr
from inputs import FOLDER

from turnscribe.app import api
from turnscribe.core.time import SECOND
from turnscribe.formats import scribe
from turnscribe.resources import RESOURCES

DEMO = RESOURCES / "demo"
ODDITIES = [
    "%uh",
    "((maybe))",
    "(( ))",
    "{laugh}",
    "^Okafor",
    "^Okafer",
    "~FBI",
    "it's",
    "absolu-",
    "teh",
    "12",
]


class Size(NamedTuple):
    channels: int
    minutes: int
    rate: int
    segments: int
    engine_minutes: int
    """Engines hear three channels of this length."""


SIZES = {
    "small": Size(2, 1, 16_000, 30, 1),
    "usual": Size(8, 60, 16_000, 10_000, 3),
    "large": Size(32, 600, 48_000, 100_000, 30),
}


def repeated(microphone: int, minutes: int, rate: int) -> Path:
    """The first minute of one of the demo's microphones, over and over."""
    path = FOLDER / f"demo{microphone}-{minutes}min-{rate}.flac"
    if not path.exists():
        FOLDER.mkdir(exist_ok=True)
        samples, own_rate = soundfile.read(DEMO / f"mic{microphone}.flac", dtype="int16")
        minute = soxr.resample(samples[: 60 * own_rate], own_rate, rate)
        with soundfile.SoundFile(path.with_stem("unfinished"), "w", rate, 1) as file:
            for _ in range(minutes):
                file.write(minute)
        path.with_stem("unfinished").rename(path)
    return path


def channels(folder: Path, audio: list[Path]) -> list[api.Channel]:
    """Links, so that 32 channels of ten hours take the disk space of one."""
    for number, path in enumerate(audio, 1):
        os.link(path, folder / f"mic{number}.flac")
    return [api.Channel(n, "session", n, str(folder / f"mic{n + 1}.flac")) for n in range(len(audio))]


def session(folder: Path, size: Size) -> tuple[Path, Path]:
    """A document, and a second version of it that differs in one word of twenty and at some edges."""
    from spylls.hunspell import data

    lines = next(Path(data.__file__).parent.rglob("en_US.dic")).read_text().split()
    rng, step = random.Random(7), size.minutes * 60 * SECOND // (size.segments + 8)
    words = rng.sample([word for line in lines if (word := line.partition("/")[0]).isalpha()], 8000)
    words[30 : 30 + len(ODDITIES)] = ODDITIES
    by_rank = np.cumsum(1 / np.arange(1, len(words) + 1)).tolist()
    microphones = channels(folder, [repeated(1, size.minutes, size.rate)] * size.channels)
    speakers = [api.Speaker(f"speaker{channel.id + 1}", channel=channel.id) for channel in microphones]
    ours, theirs = [], []
    for n in range(size.segments):
        who, text = n * 5 % len(speakers), rng.choices(words, cum_weights=by_rank, k=rng.randrange(2, 12))
        end = round((n + rng.uniform(0.6, min(4, len(speakers) - 0.2))) * step)
        ours.append(api.Segment(n * step, end, speakers[who].name, " ".join(text) * (n % 50 != 7), who))
        other = " ".join(word if rng.random() > 0.05 else rng.choice(words) for word in text)
        theirs.append(api.replace(ours[-1], text=other, start=n * step + rng.choice([0, 0, step // 3])))
    paths = folder / "session.scribe", folder / "second.scribe"
    for path, segments in zip(paths, (ours, theirs), strict=True):
        path.write_bytes(scribe.write(api.Transcript(segments, speakers, microphones)))
    return paths


def meeting(folder: Path, minutes: int) -> Path:
    """The demo, repeated: text that matches its sound, for the engines."""
    demo = api.read(DEMO / "synthetic-meeting.scribe")
    segments = [
        api.Segment(
            segment.start + shift, segment.end + shift, segment.speaker, segment.text, segment.channel
        )
        for shift in range(0, minutes * 60 * SECOND, 60 * SECOND)
        for segment in demo.segments
    ]
    microphones = channels(folder, [repeated(n, minutes, 16_000) for n in (1, 2, 3)])
    for name, text in (("meeting", True), ("untyped", False)):
        chosen = [api.replace(segment, text=segment.text * text) for segment in segments]
        transcript = api.Transcript(chosen, demo.speakers.values(), microphones)
        (folder / f"{name}.scribe").write_bytes(scribe.write(transcript))
    api.write(api.Transcript(s for s in segments if s.channel == 0), folder / "mic1.lab")
    return folder / "meeting.scribe"
