"""Word times against reference times, and how well wrong text is told from right.

python bench/word_times.py DATA, where DATA holds word-times/, calls/ and read-speech/.
"""

import argparse
import random
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import soundfile
from praatio import textgrid

from turnscribe.audio.recording import Recording
from turnscribe.core.model import Channel, Segment, replace
from turnscribe.core.progress import no_progress
from turnscribe.core.time import SECOND, from_seconds
from turnscribe.core.transcript import Transcript
from turnscribe.core.word_timing import ESTIMATE, fits_badly, spoken
from turnscribe.plugins.api import Job
from turnscribe.plugins.word_times import Settings, run
from turnscribe.storage import profiles

PROFILE = profiles.profile_of(Transcript(), Path.cwd(), "ctr")
Clip = tuple[Path, Segment]


def timed(clips: list[Clip]) -> list[Segment]:
    numbers = {path: number for number, path in enumerate(dict.fromkeys(path for path, _ in clips))}
    channels = [Channel(number, path.stem, path=str(path)) for path, number in numbers.items()]
    transcript = Transcript([replace(s, channel=numbers[path]) for path, s in clips], channels=channels)
    with TemporaryDirectory() as cache, closing(Recording(Path(cache))) as recording:
        recording.set_channels(channels)
        result = run(Job(transcript, recording, PROFILE, Path(), no_progress), Settings())
    by_id = {segment.id: segment for segment in result.data["timed"]}
    return [by_id.get(segment.id, segment) for _, segment in clips]


def whole(path: Path, text: str) -> Clip:
    return path, Segment(0, from_seconds(soundfile.info(path).duration), text=text)


def accuracy(folder: Path) -> None:
    """Each clip is one segment, so the reference tells the aligner nothing but the words."""
    errors = []
    for path in sorted(folder.glob("*.flac")):
        grid = next(p for p in sorted(folder.glob(f"{path.stem}[._]*TextGrid")) if "phones" not in p.name)
        words = next(t for t in textgrid.openTextgrid(str(grid), False).tiers if "word" in t.name).entries
        (segment,) = timed([whole(path, " ".join(word.label for word in words))])
        places = spoken(PROFILE, segment.text)
        own = [
            abs(w.start / 1000 - words[n].start * 1000) for n, w in zip(places, segment.words, strict=True)
        ]
        estimates = sum(word.confidence == ESTIMATE for word in segment.words)
        print(
            f"{path.stem}: {len(own)} of {len(words)} words, {estimates} estimates, {np.median(own):.0f} ms"
        )
        errors += own
    print(
        f"word starts: median {np.median(errors):.0f} ms, 90th percentile {np.percentile(errors, 90):.0f} ms"
    )


def telling(name: str, clips: list[Clip]) -> None:
    began, right = time.process_time(), timed(clips)
    speed = sum(s.end - s.start for s in right) / SECOND / (time.process_time() - began)
    estimated = sum(any(word.confidence == ESTIMATE for word in s.words) for s in right)
    untimed = sum(len(s.words) < len(spoken(PROFILE, s.text)) for s in right)
    print(f"{name}: {len(right)} segments, {untimed} untimed, {estimated} estimated, {speed:.0f}x real time")
    # Another segment's text of about the same length, so that its length does not give it away.
    chance, swapped = random.Random(0), []
    for path, segment in clips:
        others = [s.text for _, s in clips if s.text != segment.text]
        alike = sorted(others, key=lambda text: abs(len(text) - len(segment.text)))[:5]
        swapped.append((path, replace(segment, text=chance.choice(alike))))
    queued = [np.mean([fits_badly(s) for s in segments]) for segments in (right, timed(swapped))]
    print(f"  queued for review: {queued[0]:.0%} with their own text, {queued[1]:.0%} with another's")


def calls(folder: Path) -> list[Clip]:
    files = sorted(folder.glob("*.human.stm"))
    rows = [line.split(maxsplit=6) for file in files for line in file.read_text().splitlines()]
    return [
        (folder / f"{row[0]}.flac", Segment(*(from_seconds(float(t)) for t in row[3:5]), text=row[6]))
        for row in rows
        if len(row) == 7 and not row[0].startswith(";")
    ]


def readings(folder: Path) -> list[Clip]:
    rows = [line.split("\t") for line in (folder / "text.tsv").read_text().splitlines()]
    return [whole(path, row[-1]) for row in rows if (path := folder / f"{Path(row[0]).stem}.flac").exists()]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data.absolute()
    accuracy(data / "word-times")
    telling("telephone calls", calls(data / "calls"))
    telling("read speech", readings(data / "read-speech"))
