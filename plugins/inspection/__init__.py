"""Finds dead channels, clipping, dropouts and narrowband stretches. docs/signals.md describes it."""

from pathlib import Path
from typing import Any

from ..api import SECOND, Engine, Finding, Job, Parameters, Result, Source
from .faults import Faults, find_faults
from .spectrum import NARROW_RATE

_LABELS = {"clipped": "clipping", "dropouts": "dropout", "narrowband": "narrowband"}
_COUNTED = {
    "clipped": ("clipped stretch", "clipped stretches"),
    "dropouts": ("dropout", "dropouts"),
    "narrowband": ("narrowband stretch", "narrowband stretches"),
}


def run(job: Job, parameters: Parameters) -> Result:
    channels = job.transcript.ordered_channels()
    sources = [source for channel in channels if (source := job.recording.source(channel.id))]
    findings, rows, sentences = [], [], []
    for done, source in enumerate(sources):
        faults = find_faults(source, lambda share, done=done: job.progress((done + share) / len(sources)))
        rows.append(_row(source, faults))
        # That a telephone file is narrowband is no news, and nothing to listen to.
        kinds = [kind for kind in _LABELS if kind != "narrowband" or source.file.rate >= NARROW_RATE]
        found = {kind: spans for kind in kinds if (spans := getattr(faults, kind))}
        number = source.channel.id
        findings += [Finding(number, span, _LABELS[kind]) for kind, spans in found.items() for span in spans]
        news = [f"{len(spans):,} {_COUNTED[kind][len(spans) > 1]}" for kind, spans in found.items()]
        if faults.dead:
            whole = max(0, source.time_of(0)), source.time_of(source.file.frames)
            findings.append(Finding(number, whole, f"dead: {faults.dead}"))
            news.insert(0, f"dead ({faults.dead})")
        if news:
            sentences.append(f"{source.channel.name or Path(source.channel.path).stem}: {', '.join(news)}.")
    report = " ".join(sentences) or "No dead channel, clipping, dropout or change to narrowband was found."
    return Result(findings=findings, report=report, data={"channels": rows})


def _row(source: Source, faults: Faults) -> dict[str, Any]:
    spans = {kind: [[a / SECOND, b / SECOND] for a, b in getattr(faults, kind)] for kind in _LABELS}
    where = {"file": source.channel.path, "channel": source.channel.track + 1}
    return where | {"dead": bool(faults.dead), "reason": faults.dead} | spans


ENGINE = Engine(
    "Signal inspection", "Finds dead channels, clipping, dropouts and narrowband stretches.", Parameters, run
)
