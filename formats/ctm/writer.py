"""Writes CTM. Words with no times of their own share the time between their neighbours evenly."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

from ...core.drafts import is_draft
from ...core.model import Kind, Segment, Word
from ...core.text import timed_words
from ...core.time import Time
from ...core.transcript import Transcript
from ..losses import caveat
from ..shared.headless import kept_comments
from ..shared.names import places, speaker_names
from ..shared.numbers import spell_confidence, spell_time
from ..table import join_lines
from .reader import BY_PEOPLE, MARK_LAYER, MARKS, TYPE_LAYER, WIDTH

_ESTIMATED = ";; Some word times are estimates: words that had none are spread evenly over their segment."
_ROWS = {sign: row for row, sign in MARKS.items()}


def write(transcript: Transcript) -> bytes:
    names = speaker_names(transcript, nobody="null")
    where = {
        number: (file, name.upper() if name in ("a", "b") else name)
        for number, (file, name) in places(transcript, "nist").items()
    }
    units = [
        (where[segment.channel], start, rows)
        for segment in _speech(transcript)
        for start, rows in _units(segment, names[segment.speaker])
    ]
    units.sort(key=itemgetter(0, 1))
    lines = kept_comments("ctm", transcript)
    if _ESTIMATED not in lines and _untimed(transcript):
        lines.append(_ESTIMATED)
    if units and not any(map(is_draft, _speech(transcript))):
        lines.append(BY_PEOPLE)
    return join_lines(lines + [f"{file} {name} {row}" for (file, name), _, rows in units for row in rows])


def caveats(transcript: Transcript) -> list[str]:
    estimated = "CTM needs word times, so those of {} are estimates, spread evenly over each segment."
    empty = sum(not segment.text.strip() for segment in _speech(transcript))
    return [
        *caveat(estimated, _untimed(transcript), "word"),
        *caveat("CTM cannot carry {} without words.", empty, "segment"),
    ]


def drafts_among_people(transcript: Transcript) -> int:
    """A CTM is marked as a whole."""
    mixed = any(segment.transcribed for segment in _speech(transcript))
    return sum(map(is_draft, _speech(transcript))) if mixed else 0


def unnamed_speakers(transcript: Transcript) -> int:
    return len({s.speaker for s in transcript.segments if s.extra.get(WIDTH) != "8"} - {""})


def _speech(transcript: Transcript) -> Iterator[Segment]:
    return (segment for segment in transcript.segments if segment.kind == Kind.SPEECH)


def _untimed(transcript: Transcript) -> int:
    return sum(
        len(tokens) - len(marks) - len(timed) for tokens, marks, timed in map(_tokens, _speech(transcript))
    )


def _tokens(segment: Segment) -> tuple[list[str], set[int], dict[int, Word]]:
    """The text's tokens, the places of those that mark alternatives, and the times of the others."""
    tokens = segment.text.split()
    spoken = [word.text for word in segment.words]
    if spoken == tokens:
        return tokens, set(), dict(enumerate(segment.words))
    marks = _marks(tokens) if "{" in tokens else set()
    others = [at for at in range(len(tokens)) if at not in marks]
    if spoken == [tokens[at] for at in others]:
        return tokens, marks, dict(zip(others, segment.words, strict=True))
    timed = timed_words(segment) if spoken else {}
    return tokens, marks, {at: word for at, word in timed.items() if at not in marks}


def _marks(tokens: list[str]) -> set[int]:
    """Braces that pair up around some word, and the slashes between them."""
    marks: set[int] = set()
    opened: list[list[int]] = []
    for at, token in enumerate(tokens):
        if token == "{":
            opened.append([at])
        elif opened and token == "/":
            opened[-1].append(at)
        elif opened and token == "}" and len(group := opened.pop()) < at - group[0]:
            marks.update(group, [at])
    return marks


def _all_timed(segment: Segment) -> tuple[list[str], dict[int, Word]]:
    """The tokens, and a time for each one that is not a mark."""
    tokens, marks, timed = _tokens(segment)
    order = [at for at in range(len(tokens)) if at not in marks]
    for has_time, run in groupby(range(len(order)), key=[at in timed for at in order].__getitem__):
        if not has_time:
            gap = list(run)
            start = timed[order[gap[0] - 1]].end if gap[0] else segment.start
            end = timed[order[gap[-1] + 1]].start if gap[-1] + 1 < len(order) else segment.end
            start = min(start, end)
            inner = (start + (end - start) * n // len(gap) for n in range(1, len(gap)))
            edges = [start, *(min(max(round(edge, -3), start), end) for edge in inner), end]
            for n, place in enumerate(gap):
                timed[order[place]] = Word(tokens[order[place]], edges[n], edges[n + 1])
    return tokens, timed


def _units(segment: Segment, speaker: str) -> Iterator[tuple[Time, list[str]]]:
    """The start and the rows, less file and channel, of each word and each whole set of alternatives."""
    tokens, timed = _all_timed(segment)
    labels = {(label.layer, label.first): "_".join(label.value.split()) for label in segment.labels}
    rows: list[str] = []
    starts: list[Time] = []
    depth = 0
    for at, token in enumerate(tokens):
        if word := timed.get(at):
            starts.append(word.start)
            # A word that is spelled like a mark must not become one.
            text = f"\\{token}" if token.upper() in MARKS else token
            row = f"{spell_time(word.start)} {spell_time(word.end - word.start)} {text}"
            confidence = "" if word.confidence is None else spell_confidence(word.confidence)
        else:
            depth += (token == "{") - (token == "}")
            row, confidence = f"* * {_ROWS[token]}", labels.get((MARK_LAYER, at), "")
        kind, fields = labels.get((TYPE_LAYER, at)), segment.extra.get(WIDTH)
        if fields or kind:
            row += f" {confidence or 'NA'} {kind or 'lex'}" + (f" {speaker}" if fields == "8" else "")
        elif confidence:
            row += f" {confidence}"
        rows.append(row)
        if not depth:
            yield min(starts), rows
            rows, starts = [], []
