"""Engines that run in the test's own process, with simulated results in place of any that needs a model."""

import io
import random
from importlib.metadata import entry_points

from turnscribe.app.engines import EngineError, EngineProcess
from turnscribe.core import word_timing
from turnscribe.core.errors import TurnscribeError
from turnscribe.core.model import Segment, Word, replace
from turnscribe.core.proposal import Finding, Result
from turnscribe.core.time import SECOND
from turnscribe.core.transcript import Transcript
from turnscribe.plugins import hub, worker
from turnscribe.plugins.messages import ENTRY_POINTS, Description, Request


def _evenly(segment, text, chance):
    tokens = text.split()
    step = (segment.end - segment.start) // len(tokens)
    edges = [segment.start + n * step for n in range(len(tokens) + 1)]
    return [Word(token, edges[n], edges[n + 1], chance.random()) for n, token in enumerate(tokens)]


def _draft(transcript, profile, parameters, chance):
    text = "made up words"
    wanted = filter(None, map(transcript.by_id.get, parameters["segments"]))
    return Result(
        segments=[replace(s, text=text, draft="fake", words=tuple(_evenly(s, text, chance))) for s in wanted]
    )


def _words(transcript, profile, parameters, chance):
    def timed(segment):
        words = _evenly(segment, segment.text, chance)
        spoken = word_timing.spoken(profile, segment.text)
        return word_timing.with_times(profile, segment, {place: words[place] for place in spoken}, False)

    return Result(data={"timed": [timed(s) for s in transcript.segments if word_timing.has_speech(s)]})


def _speech(transcript, profile, parameters, chance):
    channel, name = chance.choice(list(transcript.channels)), chance.choice(["", *transcript.speakers])
    starts = [n * SECOND for n in range(0, 28, 2) if chance.random() < 0.5]
    return Result(
        segments=[Segment(start, start + SECOND, name, "", channel) for start in starts],
        findings=[Finding(channel, (start, start + SECOND), "doubtful") for start in starts[:2]],
    )


SIMULATED = {"draft": _draft, "words": _words, "sad": _speech}


def stand_in(monkeypatch, folder, others):
    """With `others`, the remaining engines are the real ones. Without, they fail."""

    def no_download(*_, **__):
        raise hub.ModelUnavailable("Nothing is downloaded here.")

    def load(name):
        if not others or name == "speakers":
            raise EngineError(f"The engine {name} is not run here.")
        return entry_points(group=ENTRY_POINTS)[name].load()

    def describe(engine, progress=None):
        if engine.name in SIMULATED:
            command = "draft_everything" if engine.name == "draft" else ""
            return Description(engine.name, "", {"model": {"type": "string", "default": ""}}, command)
        return worker.describe(load(engine.name))

    def run(engine, items, profile, parameters, progress, say=None):
        if simulate := SIMULATED.get(engine.name):
            return simulate(Transcript.of(items), profile, parameters, random.Random(len(items)))
        request = Request(items, profile, parameters, str(folder / "cache"), str(folder / "models"), True)
        try:
            return worker.run(load(engine.name), request, io.BytesIO())
        except (TurnscribeError, OSError) as error:
            raise EngineError(str(error)) from error

    monkeypatch.setattr(hub, "download", no_download)
    monkeypatch.setattr("turnscribe.app.actions.drafts.find_spec", lambda name: True)
    monkeypatch.setattr(EngineProcess, "__init__", lambda engine, name, **_: setattr(engine, "name", name))
    monkeypatch.setattr(EngineProcess, "__exit__", lambda *_: None)
    monkeypatch.setattr(EngineProcess, "describe", describe)
    monkeypatch.setattr(EngineProcess, "run", run)
