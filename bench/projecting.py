"""How right projected labels are, on simulated retransmissions.

    python bench/projecting.py DATA [--seeds 1 2 3] [--minutes 30]

DATA holds `radio/`, a simulated retransmission with its truth, and `calls/`, whose speech is sent through
the channel simulator. With --minutes, one long session is timed instead.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil
import soundfile

from turnscribe.plugins.simulate.channels import degrade
from turnscribe.plugins.simulate.presets import PRESETS

Spans = list[tuple[float, float]]


def inside(times: np.ndarray, spans: Spans) -> np.ndarray:
    mask = np.zeros(len(times), bool)
    for start, end in spans:
        mask[slice(*times.searchsorted([start, end]))] = True
    return mask


def spans_in(path: Path) -> Spans:
    return [(float(row[0]), float(row[1])) for row in map(str.split, path.read_text().splitlines())]


def write_spans(path: Path, spans: Spans, ending: str = "") -> Path:
    path.write_text("".join(f"{start:.3f}\t{end:.3f}{ending}\n" for start, end in spans))
    return path


def project(folder: Path, truth: dict, log: Path | None, out: Path) -> tuple[float, float]:
    """Seconds, and the peak megabytes of the command and its engine together."""
    words = [folder / "source.flac", folder / "source.lab", *(folder / f"{name}.flac" for name in truth)]
    words += ["--log", log] if log else []
    words += [f"--continuous={name}" for name, each in truth.items() if not each["push_to_talk"]]
    command = [Path(sys.executable).with_name("turnscribe"), "project", *words, "-o", out, "--force"]
    began, peak, process = time.perf_counter(), 0, psutil.Popen(command, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        try:
            peak = max(peak, sum(each.memory_info().rss for each in (process, *process.children())))
        except psutil.Error:
            continue
        time.sleep(0.05)
    return time.perf_counter() - began, peak / 1e6


def score(folder: Path, name: str, truth: dict, out: Path, logged: bool) -> np.ndarray:
    """Frames that are right, all frames, dropout frames marked RX, and all dropout frames."""
    own = np.arange(0.005, soundfile.info(folder / f"{name}.flac").duration, 0.01)
    sent = (own - truth["offset"]) / (1 + truth["skew_ppm"] / 1e6)
    wanted, got = np.full((2, len(own)), "T", "U2")
    wanted[inside(sent, [(0, soundfile.info(folder / "source.flac").duration)])] = "NS"
    wanted[inside(sent, spans_in(folder / "source.lab"))] = "S"
    lost = inside(sent, truth["dropouts"])
    wanted[lost] = "RX"
    if truth["push_to_talk"]:
        wanted[~inside(sent, spans_in(folder / "button.tsv"))] = "NT" if logged else "RX"
    got[:] = ""
    table = out / f"{name}.tab"
    for row in table.read_text().splitlines() if table.exists() else ():
        _, _, start, end, label = row.split("\t")[:5]
        got[inside(own, [(float(start), float(end))])] = label
    return np.array([(got == wanted).sum(), len(own), (got[lost] == "RX").sum(), lost.sum()])


def report(title: str, folder: Path, truth: dict, scratch: Path, shift: float | None) -> None:
    """`shift` is added to the log's times. None leaves the log out."""
    moved = [(start + (shift or 0), end + (shift or 0)) for start, end in spans_in(folder / "button.tsv")]
    out = Path(tempfile.mkdtemp(dir=scratch))
    seconds, peak = project(folder, truth, None if shift is None else write_spans(out / "log", moved), out)
    counts = {name: score(folder, name, each, out, shift is not None) for name, each in truth.items()}
    right, frames, found, lost = sum(counts.values())
    each = " ".join(f"{name} {100 * own[0] / own[1]:.1f}" for name, own in counts.items())
    log = "no log" if shift is None else f"log {shift:+g} s"
    print(
        f"{title}, {log}: {100 * right / frames:.2f}% of frames ({each}); "
        f"{100 * found / max(lost, 1):.1f}% of {lost / 100:.0f} s lost; {seconds:.1f} s, {peak:.0f} MB",
        flush=True,
    )


def simulate(data: Path, seed: int, seconds: float, folder: Path) -> dict:
    sides = sorted((data / "calls").glob("*.flac"))
    order, parts, speech, at = np.random.default_rng(seed).permutation(len(sides)), [], [], 0.0
    while at < seconds:
        side = sides[order[len(parts) % len(sides)]]
        samples, rate = soundfile.read(side, dtype="float32")
        rows = map(str.split, side.with_suffix(".rttm").read_text().splitlines())
        speech += [(at + float(row[3]), at + float(row[3]) + float(row[4])) for row in rows]
        parts.append(samples)
        at += len(samples) / rate
    source, truth = np.concatenate(parts), {}
    soundfile.write(folder / "source.flac", source, rate)
    write_spans(folder / "source.lab", speech, "\tspeech")
    for name in PRESETS:
        samples, known = degrade(source, rate, name, seed)
        soundfile.write(folder / f"{name}.flac", samples, rate)
        truth[name] = known._asdict()
    write_spans(folder / "button.tsv", truth["A"]["button"])
    return truth


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seeds", type=int, nargs="*", default=[1, 2, 3])
    parser.add_argument("--minutes", type=float)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        if args.minutes:
            truth = simulate(args.data, 1, 60 * args.minutes, scratch)
            report(f"{args.minutes:g} minutes", scratch, truth, scratch, 12.345)
            return
        radio = json.loads((args.data / "radio" / "truth.json").read_text())
        live = {name: each for name, each in radio.items() if each["status"] == "aligned"}
        for shift in (0, 431.237, None):
            report("radio", args.data / "radio", live, scratch, shift)
        for seed in args.seeds:
            truth = simulate(args.data, seed, 150, scratch)
            for shift in (7.654, None):
                report(f"seed {seed}", scratch, truth, scratch, shift)


if __name__ == "__main__":
    main()
