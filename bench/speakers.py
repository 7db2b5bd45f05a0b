"""Scores and times the speaker suggestions: `python bench/speakers.py DATA [verify] [find] [shared] [speed]`.

The engine's thresholds were chosen with these files in view, so none of them is held out.
"""

import argparse
import os
import shutil
import sys
import tempfile
from collections.abc import Iterable
from contextlib import closing
from itertools import combinations
from pathlib import Path

import numpy as np
import soundfile
from inputs import FOLDER
from processes import measure

from turnscribe.core.scoring.der import pooled, score_diarization
from turnscribe.plugins import speakers
from turnscribe.plugins.api import SECOND, Channel, Job, Recording, Result, Segment, Transcript, from_seconds
from turnscribe.plugins.speakers import encoder, verifying
from turnscribe.storage import profiles

MODELS = FOLDER / "home" / "models"
SEEDS, SWAPPED, TOP, COLLAR = 1000, 0.08, 0.10, SECOND // 4


def job_on(paths: Iterable[Path], segments: Iterable[Segment] = ()) -> Job:
    channels = [Channel(n, "bench", n, str(path.resolve())) for n, path in enumerate(paths)]
    transcript, recording = Transcript(segments, channels=channels), Recording(FOLDER / "cache")
    recording.set_channels(channels)
    return Job(transcript, recording, profiles.profile_of(transcript, FOLDER), MODELS, lambda share: None)


def run(paths: list[Path], **settings: object) -> Result:
    job = job_on(paths)
    with closing(job.recording):
        return speakers.run(job, speakers.Parameters(**settings))


def turns(rttm: Path, channel: int | None = 0) -> list[Segment]:
    """With no `channel`, each lies on its speaker's microphone."""
    rows = [line.split() for line in rttm.read_text("utf-8").splitlines() if line.startswith("SPEAKER")]
    return [
        Segment(start, start + from_seconds(float(row[4])), row[7], channel=on)
        for row in rows
        for start, on in [(from_seconds(float(row[3])), int(row[2]) if channel is None else channel)]
    ]


def reader(path: Path) -> str:
    return path.name.partition("-")[0]


def sessions(data: Path) -> dict[str, list[Job]]:
    def read(paths: list[Path]) -> Job:
        ends = [from_seconds(soundfile.info(path).duration) for path in paths]
        return job_on(paths, (Segment(0, ends[n], reader(p), channel=n) for n, p in enumerate(paths)))

    def call(agent: Path) -> Job:
        sides = [agent, agent.with_name(agent.name.replace("agent", "caller"))]
        return job_on(sides, (s for n, side in enumerate(sides) for s in turns(side.with_suffix(".rttm"), n)))

    clips, rooms = sorted(data.glob("read-speech/*.flac")), sorted(data.glob("meetings/*/"))
    readers = list(map(reader, clips))
    return {
        "read speech, 5 speakers": [read([clip for clip in clips if readers.count(reader(clip)) > 1])],
        "read speech, with 40 who speak once": [read(clips)],
        "calls": [call(agent) for agent in sorted(data.glob("calls/*.agent.flac"))],
        "simulated meetings, worn microphones": [
            job_on([room / "table.flac", *sorted(room.glob("mic*"))], turns(room / "reference.rttm", None))
            for room in rooms
        ],
        "simulated meetings, table microphone": [
            job_on([room / "table.flac"], turns(room / "reference.rttm")) for room in rooms
        ],
    }


def verify(data: Path) -> None:
    print(f"{SWAPPED:.0%} of labels swapped (one at least), {SEEDS} seeds; ranks are within each recording")
    voices = encoder.load(MODELS)
    for title, jobs in sessions(data).items():
        caught, named, long = [], [], []
        for job in jobs:
            segments = list(job.transcript.segments)
            judged, prints, seconds = zip(*verifying.prints_of(job, voices, segments), strict=True)
            job.recording.close()
            names, places = sorted({s.speaker for s in segments}), [segments.index(s) for s in judged]
            for seed in range(SEEDS):
                random, labels = np.random.default_rng(seed), [s.speaker for s in segments]
                swapped = random.choice(len(labels), max(1, round(SWAPPED * len(labels))), replace=False)
                for n in swapped:
                    labels[n] = str(random.choice([name for name in names if name != labels[n]]))
                given = [labels[n] for n in places]
                found = verifying.suspicion(np.array(prints), np.array(seconds), given, voices.alike)
                verdicts = dict(zip(places, found, strict=True))
                scores = np.array([verdicts.get(n, ("", 0.0))[1] for n in range(len(labels))])
                top = max(len(swapped), round(TOP * len(labels)))
                caught.append([(scores >= scores[n]).sum() <= top for n in swapped])
                named += [verdicts.get(n, ("",))[0] == segments[n].speaker for n in swapped]
                long += [segments[n].end - segments[n].start >= SECOND for n in swapped]
        each = np.concatenate(caught)
        print(
            f"  {title:38} in the top {TOP:.0%}: {each.mean():6.1%} ({each[long].mean():6.1%} from 1 s),"
            f" all of them in {np.mean(list(map(all, caught))):6.1%} of trials; named {np.mean(named):6.1%}"
        )


def find(data: Path) -> None:
    print("DER with overlap scored, and a collar of 0.25 s on each side")
    sets = {
        "AMI excerpts": [(p, p.with_suffix(".rttm")) for p in sorted(data.glob("ami-excerpts/*.flac"))],
        "simulated table microphones": [
            (p, p.with_name("reference.rttm")) for p in sorted(data.glob("meetings/*/table.flac"))
        ],
    }
    channels = [Channel(0, "bench")]
    for title, cases in sets.items():
        for told in (False, True):
            sides, counts = [], []
            for audio, rttm in cases:
                truth = turns(rttm)
                count = len({segment.speaker for segment in truth})
                result = run([audio], count=count * told)
                sides.append([Transcript(side, channels=channels) for side in (truth, result.segments)])
                counts.append(f"{len(result.data['speakers'])}/{count}")
            score, strict = (
                pooled(score_diarization(*pair, collar=collar, score_outside=True) for pair in sides)
                for collar in (COLLAR, 0)
            )
            print(
                f"  {title + ', count given' * told:41} DER {score.der:4.1f} (missed {score.missed:.1f},"
                f" false {score.false_alarm:.1f}, confused {score.confusion:.1f});"
                f" no collar {strict.der:.1f}; speakers {' '.join(counts)}"
            )


def shared(data: Path) -> None:
    print("Pairs of recordings that share a speaker")
    sets = {
        "read speech": {path: {reader(path)} for path in data.glob("read-speech/*.flac")},
        "AMI excerpts": {
            path: {segment.speaker for segment in turns(path.with_suffix(".rttm"))}
            for path in data.glob("ami-excerpts/*.flac")
        },
    }
    for title, people in sets.items():
        true = {(a.name, b.name) for a, b in combinations(sorted(people), 2) if people[a] & people[b]}
        pairs = run([], task="shared", folder=str(next(iter(people)).parent)).data["pairs"]
        right = sum(tuple(pair["files"]) in true for pair in pairs)
        print(
            f"  {title:13} {len(people)} files, {len(true)} true pairs, {len(pairs)} listed:"
            f" precision {right / max(1, len(pairs)):.1%}, recall {right / len(true):.1%}"
        )


def speed(data: Path, lengths: list[int]) -> None:
    print(f"Whole processes, on a simulated table microphone repeated; load {os.getloadavg()[0]:.1f}")
    samples, rate = soundfile.read(data / "meetings/headsets/table.flac", dtype="int16")
    command = [Path(sys.executable).with_name("turnscribe"), "speakers"]
    for minutes in lengths:
        with tempfile.TemporaryDirectory() as scratch:
            audio, found = Path(scratch, "long.wav"), Path(scratch, "long.rttm")
            soundfile.write(audio, np.resize(samples, minutes * 60 * rate), rate)
            shutil.copy(data / "meetings/game/table.flac", scratch)
            tasks = {"find": [audio, "-o", found], "verify": [audio, found], "shared": [scratch]}
            for task, words in tasks.items():
                seconds, megabytes = measure([*command, task, *words])
                print(f"  {minutes:4} min {task:7}{seconds:7.1f} s {megabytes:5.0f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpus samples")
    parser.add_argument("parts", nargs="*", default=["verify", "find", "shared", "speed"])
    parser.add_argument("--minutes", type=int, nargs="+", default=[60, 180])
    args = parser.parse_args()
    parts = {"verify": verify, "find": find, "shared": shared, "speed": lambda d: speed(d, args.minutes)}
    for part in args.parts:
        parts[part](args.data)
