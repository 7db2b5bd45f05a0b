"""Drafts segments with a model that stays loaded from one run to the next."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

import psutil

from ..api import Job, Segment, TurnscribeError, Word, from_seconds, hub, names, replace, thread_count
from .clips import Clip, voiced_clips
from .conventions import Conventions
from .hearing import Hearing, Outcome
from .model_folder import ready_folder, short_name
from .packing import packs
from .whisper import Whisper

MOST_NAMES, MOST_THREADS = 30, 8
_loaded = lru_cache(maxsize=1)(Whisper)
_spoken: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
"""The languages that earlier runs heard in each set of audio files."""


def threads(background: bool) -> int:
    cores = thread_count(psutil.cpu_count(logical=False) or 1)
    return max(1, min(MOST_THREADS, cores - background))


def known_names(job: Job, hints: str) -> list[str]:
    """With their marks: the user's, then the transcript's commonest. None is redacted or a draft's."""
    redaction = job.redaction
    tally = names.tally(job.profile, (s for s in redaction.transcript.segments if s.text and not s.draft))
    typed = [
        name for name, _ in tally.counts.most_common() if name in tally.marked or name in tally.capitalised
    ]
    given = [" ".join(name.split()) for name in hints.replace("،", ",").replace("，", ",").split(",")]
    return [
        name
        for name in dict.fromkeys([*given, *typed])
        if len(names.bare(name)) > 1 and not any(map(redaction.secrets.within, names.bare(name).split()))
    ]


def draft(
    job: Job, segments: list[Segment], model: str, language: str, hints: str, plain: bool
) -> tuple[list[Segment], list[str]]:
    """The segments, with text where any was heard, and the languages that it was in."""
    whisper = _whisper(job, ready_folder(model, job))
    if language and language not in whisper.languages:
        known = ", ".join(whisper.languages)
        raise TurnscribeError(f"{short_name(model)} knows no language {language}. Its codes are {known}.")
    known, files = known_names(job, hints), tuple(c.path for c in job.transcript.ordered_channels())
    total, done = max(1, sum(s.end - s.start for s in segments)), 0

    def clips() -> Iterator[Clip]:
        nonlocal done
        for segment in segments:
            job.progress(share)
            yield from voiced_clips(job.recording, segment)
            done += segment.end - segment.start

    share = 0.0
    prompted = list(dict.fromkeys(map(names.bare, known)))[:MOST_NAMES]
    hearing = Hearing(whisper, prompted, lambda: job.progress(share), _spoken[files])
    heard: dict[int, list[Outcome]] = defaultdict(list)
    for pack in packs(clips()):
        for outcome in hearing.hear(pack, language):
            heard[outcome.segment].append(outcome)
        share = done / total
    conventions = Conventions(job.profile, known, plain)
    drafted = [_filled(segment, heard[segment.id], conventions, short_name(model)) for segment in segments]
    return drafted, sorted({outcome.language for outcomes in heard.values() for outcome in outcomes})


def _whisper(job: Job, folder: Path) -> Whisper:
    whisper = hub.patiently(lambda: _loaded(folder, threads(job.background)), lambda: job.progress(0.0))
    job.say("")
    return whisper


def _filled(segment: Segment, outcomes: list[Outcome], conventions: Conventions, source: str) -> Segment:
    words: list[Word] = []
    for _, first, heard, language in sorted(outcomes):
        for word in conventions.apply(heard, language):
            earliest = words[-1].end if words else segment.start
            start = min(max(first + from_seconds(max(0.0, word.start)), earliest), segment.end)
            end = min(max(first + from_seconds(max(0.0, word.end)), start), segment.end)
            words.append(Word(word.text, start, end, round(word.confidence, 3)))
    if not words:
        return segment
    return replace(segment, text=" ".join(word.text for word in words), words=tuple(words), draft=source)
