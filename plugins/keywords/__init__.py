"""Proposes keywords by frequency, syllables and a target hit rate. docs/material.md describes it."""

import zlib
from collections import Counter
from collections.abc import Iterator
from functools import cache, partial

from .. import api
from ..api import SECOND, Annotated, Engine, Job, Meaning, Meta, Result, Segment, TurnscribeError, intervals
from .syllables import syllables

Phrase = tuple[str, ...]
_UNFIT = (Meaning.REDACTION, Meaning.FOREIGN, Meaning.MISPRONOUNCED, Meaning.LETTERS)


class Parameters(api.Parameters, kw_only=True):
    count: Annotated[int, Meta(title="Most keywords", ge=1, le=10_000)] = 100
    rate: Annotated[
        float, Meta(title="Hits per minute of speech", description="Of all keywords together.", gt=0, le=1000)
    ] = 1.0
    syllables: Annotated[int, Meta(title="Fewest syllables", ge=1, le=20)] = 3
    hits: Annotated[int, Meta(title="Fewest hits of a keyword", ge=1, le=10_000)] = 2
    words: Annotated[int, Meta(title="Most words in a phrase", ge=1, le=5)] = 3


def run(job: Job, parameters: Parameters) -> Result:
    tags = [tag for tag in job.profile.tags if tag.meaning == Meaning.REDACTION]
    segments = [s for s in api.redact(job.transcript, tags).transcript.segments if s.kind == api.Kind.SPEECH]
    counts: Counter[Phrase] = Counter()
    spans: dict[tuple[int, str], list[api.Span]] = {}
    for done, segment in enumerate(segments):
        job.progress(done / len(segments))
        for words in _fluent(job.profile, segment):
            spans.setdefault((segment.channel, segment.speaker), []).append(segment.span)
            for size in range(1, parameters.words + 1):
                counts.update(zip(*(words[at:] for at in range(size)), strict=False))
    if not counts:
        raise TurnscribeError("the transcripts have no words")
    minutes = sum(map(intervals.total, spans.values())) / SECOND / 60
    of_word = cache(partial(syllables, english=job.profile.dictionary.startswith("en")))
    lengths = {phrase: sum(map(of_word, phrase)) for phrase, n in counts.items() if n >= parameters.hits}
    fit = {phrase: counts[phrase] for phrase, length in lengths.items() if length >= parameters.syllables}
    chosen = choose(fit, parameters.count, parameters.rate * minutes)
    rows = [{"text": " ".join(p), "hits": counts[p], "syllables": lengths[p]} for p in chosen]
    report = f"Keyword candidates: {len(rows):,}, in {minutes:,.1f} minutes of speech."
    return Result(report=report, data={"keywords": rows, "minutes": minutes})


def _fluent(profile: api.Profile, segment: Segment) -> Iterator[list[str]]:
    """Runs of words that were plainly said. Punctuation, tags and doubtful words end one."""
    words: list[str] = []
    for token in api.tokenize(profile, segment.text):
        word = next(api.scoring_words([token]), None)
        if word and not word.optional and not token.means(*_UNFIT) and not any(map(str.isdigit, word.text)):
            words.append(word.text.casefold())
        elif words:
            yield words
            words = []
    if words:
        yield words


def choose(counts: dict[Phrase, int], most: int, hits: float) -> list[Phrase]:
    """Each has as near as possible an even share of the hits that are still wanted. No two share a word."""
    by_count: dict[int, list[Phrase]] = {}
    # Single words go first; a checksum orders the rest without favouring the start of the alphabet.
    for phrase in sorted(counts, key=lambda p: (len(p), zlib.crc32(" ".join(p).encode())), reverse=True):
        by_count.setdefault(counts[phrase], []).append(phrase)
    chosen: list[Phrase] = []
    used: set[str] = set()
    while by_count and len(chosen) < most:
        share = hits / (most - len(chosen))
        count = min(by_count, key=lambda count: (abs(count - share), count))
        if chosen and count > 2 * hits:  # It would overshoot by more than we now fall short.
            break
        phrase = by_count[count].pop()
        if not by_count[count]:
            del by_count[count]
        if used.isdisjoint(phrase):
            chosen.append(phrase)
            used.update(phrase)
            hits -= count
    return sorted(chosen, key=lambda phrase: (-counts[phrase], phrase))


ENGINE = Engine(
    "Keyword candidates", "Proposes words and phrases that together reach a target hit rate.", Parameters, run
)
