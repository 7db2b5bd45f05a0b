"""Drafting against calling faster-whisper once for each segment, with the same model and threads.

python bench/drafting.py DATA, where DATA holds calls/ and read-speech/. --small is a quick look.
"""

import argparse
import re
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import soundfile
import soxr
from faster_whisper import WhisperModel
from rapidfuzz.distance import Levenshtein

from turnscribe.audio.recording import Recording
from turnscribe.core.checks.text import text_flaws
from turnscribe.core.drafts import DOUBTFUL
from turnscribe.core.model import Channel, Segment
from turnscribe.core.progress import no_progress
from turnscribe.core.time import from_seconds
from turnscribe.core.transcript import Transcript
from turnscribe.plugins.api import Job
from turnscribe.plugins.drafts import Settings, run
from turnscribe.plugins.drafts.drafter import threads
from turnscribe.plugins.drafts.model_folder import ready_folder
from turnscribe.plugins.drafts.numerals import spelled
from turnscribe.plugins.drafts.whisper import RATE
from turnscribe.storage import profiles
from turnscribe.storage.folders import state_folder

PROFILE = profiles.profile_of(Transcript(), Path.cwd(), "ctr")
Clip = tuple[Path, float, float, str]
SAME = {"all right": "alright", "ok": "okay", "a m": "am", "p m": "pm", "mr": "mister", "mrs": "missus"}


def calls(data: Path, chosen: slice) -> list[list[Clip]]:
    found = []
    for file in sorted((data / "calls").glob("*.human.stm"))[chosen]:
        rows = [line.split() for line in file.read_text().splitlines()]
        clips = [(file.with_name(f"{r[0]}.flac"), float(r[3]), float(r[4]), " ".join(r[6:])) for r in rows]
        found.append(sorted(clips, key=lambda clip: clip[1]))
    return found


def read_speech(data: Path, count: int) -> list[list[Clip]]:
    rows = [line.split("\t") for line in (data / "read-speech/text.tsv").read_text().splitlines()]
    texts = {data / "read-speech" / f"{Path(row[0]).stem}.flac": row[-1] for row in rows}
    clips = [
        (path, 0.0, soundfile.info(path).duration, text) for path, text in texts.items() if path.exists()
    ]
    return [clips[:: max(1, len(clips) // count)][:count]]


def words(text: str) -> list[str]:
    """The same for both sides: numbers are spelt out, and marks, noises and filled pauses do not count."""
    text = re.sub(r"\[\w+\]|<\w+>|%(?=[a-z])", "", text.lower())
    text = " ".join(re.findall(r"[a-z']+", spelled(text, "en")))
    for old, new in SAME.items():
        text = re.sub(rf"\b{old}\b", new, text)
    return [word for word in text.split() if word not in ("uh", "um", "er", "ah", "eh", "hm", "hmm")]


def drafted(clips: list[Clip], model: str) -> list[Segment]:
    numbers = {path: number for number, path in enumerate(dict.fromkeys(clip[0] for clip in clips))}
    channels = [Channel(number, path.stem, path=str(path.absolute())) for path, number in numbers.items()]
    segments = [Segment(from_seconds(a), from_seconds(b), channel=numbers[path]) for path, a, b, _ in clips]
    with TemporaryDirectory() as cache, closing(Recording(Path(cache))) as recording:
        recording.set_channels(channels)
        job = job_for(Transcript(segments, channels=channels), recording)
        return run(job, Settings(model=model, segments=[segment.id for segment in segments])).segments


def job_for(transcript: Transcript, recording: Recording) -> Job:
    return Job(transcript, recording, PROFILE, state_folder() / "models", no_progress, background=True)


def one_by_one(clips: list[Clip], peer: WhisperModel) -> list[str]:
    """With its defaults. It is told the language and asked for no word times, which both save it work."""
    texts = []
    for path, start, end, _ in clips:
        rate = soundfile.info(path).samplerate
        samples, _ = soundfile.read(path, start=int(start * rate), stop=int(end * rate), dtype="float32")
        parts, _ = peer.transcribe(soxr.resample(samples, rate, RATE), language="en")
        texts.append(" ".join(part.text for part in parts))
    return texts


def report(name: str, clips: list[Clip], texts: list[str], wall: float, cpu: float) -> None:
    pairs = [(words(clip[3]), words(text)) for clip, text in zip(clips, texts, strict=True)]
    count = sum(len(said) for said, _ in pairs)
    errors = [Levenshtein.distance(*pair) for pair in pairs]
    spoken = sum(error for error, (said, _) in zip(errors, pairs, strict=True) if said)
    # Errors that vanish when two neighbours are scored as one may be words in the wrong segment.
    strays = sum(
        errors[n] + errors[n + 1] > Levenshtein.distance(a[0] + b[0], a[1] + b[1])
        for n, (a, b) in enumerate(zip(pairs, pairs[1:], strict=False))
    )
    wordless = [bool(heard) for said, heard in pairs if not said]
    print(
        f"  {name:<12}{wall:6.1f} s ({cpu:.1f} s of CPU)  WER {sum(errors) / count:.1%} of {count} words, "
        f"{spoken / count:.1%} without wordless segments; text in {sum(wordless)} of those {len(wordless)}; "
        f"boundaries with strayed words at most {strays}",
        flush=True,
    )


def report_marks(clips: list[Clip], segments: list[Segment]) -> None:
    marks = []
    for clip, segment in zip(clips, segments, strict=True):
        own = [(part, (w.confidence or 0) < DOUBTFUL) for w in segment.words for part in words(w.text)]
        changes = Levenshtein.editops([part for part, _ in own], words(clip[3]))
        wrong = {change.src_pos for change in changes if change.tag != "insert"}
        marks += [(doubtful, n in wrong) for n, (_, doubtful) in enumerate(own)]
    doubtful, wrong = (sum(mark[n] for mark in marks) for n in (0, 1))
    flaws = sum(len(text_flaws(PROFILE, segment.text)) for segment in segments)
    print(f"  doubtful words {doubtful}, wrong {wrong}, both {sum(map(all, marks))}; breaches of CTR {flaws}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--models", nargs="+", default=["tiny", "base", "small"])
    parser.add_argument("--sets", nargs="+", default=["calls", "read-speech"])
    parser.add_argument("--small", action="store_true", help="the last two calls, and five utterances")
    parser.add_argument("--skip", type=int, default=0, help="leave out this many calls from the start")
    parser.add_argument("--no-peer", action="store_true", help="drafts only, which is much quicker")
    parser.add_argument("--show", action="store_true", help="print the drafts that have errors")
    args = parser.parse_args()
    sets = {
        "calls": calls(args.data, slice(-2 if args.small else args.skip, None)),
        "read-speech": read_speech(args.data, 5 if args.small else 20),
    }
    for model in (f"openai/whisper-{size}" for size in args.models):
        folder = ready_folder(model, job_for(Transcript(), Recording(Path())))
        peer = WhisperModel(str(folder), compute_type="int8", cpu_threads=threads(background=True))
        drafted([(sets["calls"][0][0][0], 0, 0.01, "")], model)  # Loading is timed for neither.
        for name in args.sets:
            clips = [clip for recording in sets[name] for clip in recording]
            print(f"{model}, {name}: {len(clips)} segments, {sum(c[2] - c[1] for c in clips):.0f} s")
            wall, cpu = time.perf_counter(), time.process_time()
            segments = [segment for recording in sets[name] for segment in drafted(recording, model)]
            texts = [segment.text for segment in segments]
            report("drafts", clips, texts, time.perf_counter() - wall, time.process_time() - cpu)
            report_marks(clips, segments)
            for clip, text in zip(clips, texts, strict=True):
                if args.show and words(clip[3]) != words(text):
                    print(f"    {clip[3]} | {text}")
            if not args.no_peer:
                wall, cpu = time.perf_counter(), time.process_time()
                texts = one_by_one(clips, peer)
                report("one by one", clips, texts, time.perf_counter() - wall, time.process_time() - cpu)


if __name__ == "__main__":
    main()
