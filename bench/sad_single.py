"""Scores the one-channel detectors beside Silero: `python bench/sad_single.py DATA [--half tuned|held-out]`.

The detectors' constants were chosen on every second file of each set. The other files are held out.
"""

import argparse
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import silero
import soundfile
import soxr

from turnscribe.core.sad_score import SadErrors, sad_errors
from turnscribe.core.time import SECOND, from_frame, from_seconds
from turnscribe.plugins.api import Channel, Recording, Span, read_levels
from turnscribe.plugins.dsp.stream import blocks_16k
from turnscribe.plugins.sad import model_free, neural
from turnscribe.plugins.sad.spans import Shape, speech_spans

COLLAR = SECOND // 4
WORD_EDGE = SECOND // 20
"""Word times are not exact, so a cut this close to a word's edge is not inside it."""
Detector = Callable[[Path], list[Span]]


class Case(NamedTuple):
    audio: Path
    speech: list[Span]


def ours(probability: Callable[[Iterator[np.ndarray]], np.ndarray], cache: Path) -> Detector:
    def detect(path: Path) -> list[Span]:
        recording = Recording(cache)
        recording.set_channels([Channel(id=1, path=str(path.resolve()))])
        span = (0, recording.duration)
        found = probability(blocks_16k(recording, 1, span))
        levels = read_levels(recording, [1], span)[1]
        recording.close()
        return speech_spans(found, levels, Shape())

    return detect


def peer(path: Path) -> list[Span]:
    samples, rate = soundfile.read(path, dtype="float32", always_2d=True)
    return silero.speech(samples[:, 0], rate)


def length(path: Path) -> int:
    info = soundfile.info(path)
    return from_frame(info.frames, info.samplerate)


def rttm(path: Path) -> list[Span]:
    rows = [line.split() for line in path.read_text("utf-8").splitlines() if line.startswith("SPEAKER")]
    return [(from_seconds(float(row[3])), from_seconds(float(row[3]) + float(row[4]))) for row in rows]


def with_noise(case: Case, noise: Path, snr: float, folder: Path) -> Case:
    samples, rate = soundfile.read(case.audio)
    sound, noise_rate = soundfile.read(noise, always_2d=True)
    sound = np.resize(soxr.resample(sound[:, 0], noise_rate, rate), len(samples))
    speech = np.concatenate([samples[a * rate // SECOND : b * rate // SECOND] for a, b in case.speech])
    path = folder / f"{snr}-{case.audio.stem}.wav"
    soundfile.write(path, samples + sound * speech.std() / sound.std() / 10 ** (snr / 20), rate, "FLOAT")
    return Case(path, case.speech)


def sets(data: Path, half: slice, folder: Path) -> dict[str, list[Case]]:
    def labelled(paths: list[Path]) -> list[Case]:
        return [Case(path, rttm(path.with_suffix(".rttm"))) for path in paths]

    agents = sorted(data.glob("calls/*.agent.flac"))[half]
    calls = labelled([*agents, *(path.with_name(path.name.replace("agent", "caller")) for path in agents)])
    tables = [data / "meetings" / name / "table.flac" for name in ("headsets", "lapels")][half]
    steady = [data / "noise" / f"{name}.ogg" for name in ("city", "train", "wind", "fireplace")]
    return {
        "AMI excerpts": labelled(sorted(data.glob("ami-excerpts/*.flac"))[half]),
        "calls": calls,
        "simulated table microphones": [Case(path, rttm(path.parent / "reference.rttm")) for path in tables],
        **{
            f"calls, noise added at {snr} dB SNR": [
                with_noise(case, steady[index % 4], snr, folder) for index, case in enumerate(calls)
            ]
            for snr in (10, 0)
        },
        "noise": [Case(path, []) for path in sorted(data.glob("noise/*.ogg"))[half]],
    }


def report_costs(cases: list[Case], name: str, detect: Detector) -> None:
    start = time.perf_counter()
    found = [detect(case.audio) for case in cases]
    took = time.perf_counter() - start
    errors = [
        sad_errors(case.speech, spans, (0, length(case.audio)), COLLAR)
        for case, spans in zip(cases, found, strict=True)
    ]
    pooled, lengths = sum(errors, SadErrors()), [end - start for spans in found for start, end in spans]
    print(
        f"  {name:11} DCF {pooled.dcf:5.2f}  miss {pooled.miss:5.2f}  false alarm {pooled.false_alarm:5.2f}"
        f"  {len(lengths):4} segments, {sum(each < SECOND for each in lengths):3} under 1 s  {took:.1f} s"
    )
    if not pooled.speech:
        marked = {c.audio.stem: round(e.false_alarm) for c, e in zip(cases, errors, strict=True) if e.false}
        print(f"  {'':11} percent marked: {marked}")


def report_words(data: Path, name: str, detect: Detector) -> None:
    from praatio.textgrid import openTextgrid

    count = broken = 0
    for audio in sorted(data.glob("word-times/*corpus*.flac")):
        grid, spans = openTextgrid(str(audio.with_suffix(".TextGrid")), False), detect(audio)
        for word in (entry for tier in grid.tiers if "word" in tier.name for entry in tier.entries):
            first, last = from_seconds(word.start) + WORD_EDGE, from_seconds(word.end) - WORD_EDGE
            count += 1
            broken += not any(start <= first and last <= end for start, end in spans)
    print(f"  {name:11} {broken} of {count}")


def main() -> None:
    halves = {"all": slice(None), "tuned": slice(0, None, 2), "held-out": slice(1, None, 2)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--half", choices=halves, default="all")
    arguments = parser.parse_args()
    model = neural.load(Path(tempfile.gettempdir(), "turnscribe-bench", "models"))
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        detectors = {
            "neural": ours(lambda blocks: neural.speech_probability(model, blocks), folder),
            "model-free": ours(model_free.speech_probability, folder),
            "Silero": peer,
        }
        for title, cases in sets(arguments.data, halves[arguments.half], folder).items():
            print(f"{title}: {len(cases)} files, {sum(length(case.audio) for case in cases) / SECOND:.0f} s")
            for name, detect in detectors.items():
                report_costs(cases, name, detect)
        print("words cut or left out")
        for name, detect in detectors.items():
            report_words(arguments.data, name, detect)


if __name__ == "__main__":
    main()
