"""Reads CTM into segments divided at pauses. Alternatives become `{ a / b }` in the text, as in STM."""

import re
from collections.abc import Sequence
from operator import add

from ...core.model import Label, Segment, Word, replace
from ...core.transcript import Transcript
from ...core.words import runs, segment_of
from ..base import FormatError, Match, Source
from ..shared.channels import named_channels
from ..shared.headless import Layout, Row, is_channel, keep_comments, width
from ..shared.names import NOBODY
from ..shared.numbers import is_number, read_confidences, read_times, spell_confidence

MARKS = {"<ALT_BEGIN>": "{", "<ALT>": "/", "<ALT_END>": "}"}
TYPE_LAYER = "token type"
MARK_LAYER = "alternative confidence"
WIDTH = "ctm.fields"
"""On segments whose rows had a token type (7 fields) or also a speaker (8)."""
BY_PEOPLE = ";; These words were written or accepted by a person."
"""Without this comment, a CTM is taken for what most are: a recogniser's output."""
# The Gecko editor puts a speaker and a segment number where the file belongs.
_GECKO = re.compile(r"(.+)_\d{5}_audio")


def _fits(row: Row) -> bool:
    if not 5 <= width(row) <= 8 or not is_channel(row[1]):
        return False
    confident = width(row) == 5 or is_number(row[5]) or row[5].strip("<>") == "NA"
    return confident and (_LAYOUT.has_times(row) or row[2] == "*")


_LAYOUT = Layout((2, 3), _fits, comments=True)


def recognise(source: Source) -> Match:
    return Match.POSSIBLE if _LAYOUT.matches(source) else Match.NO


def parse(source: Source) -> Transcript:
    table, comments = _LAYOUT.read(source)
    files, names, begins, lengths, texts, scores, types, speakers = table.columns(8, 5)
    by_people = BY_PEOPLE in map(str.strip, comments)
    comments = [line for line in comments if line.strip() != BY_PEOPLE]
    lines, voices = table.lines, speakers
    gecko = {file: _GECKO.fullmatch(file) for file in set(files)}
    if all(gecko.values()):
        speakers = [match[1] for match in map(gecko.get, files) if match]
        voices, files = files, [""] * len(files)
    channels, ids = named_channels(files, names, source.stem, "nist")
    # Marks, and the @ that stands for no word, may have stars for times.
    untimed = {
        at for at, text in enumerate(texts) if text.upper() in MARKS or (text == "@" and begins[at] == "*")
    }
    starts = read_times(_zeroed(begins, untimed), lines, "start time")
    ends = map(add, starts, read_times(_zeroed(lengths, untimed), lines, "duration"))
    tokens = ["_".join(text.split()) for text in texts]
    if not all(tokens):
        raise FormatError("the word is missing", lines[tokens.index("")])
    words = list(map(Word, tokens, starts, ends, read_confidences(scores, lines)))

    segments = []
    for (channel, _), units in _units(words, list(zip(ids, voices, strict=True)), untimed, lines).items():
        units.sort(key=lambda unit: unit[0].start)
        for run in runs([span for span, _ in units]):
            rows = [at for _, unit in units[run] for at in unit]
            speaker = speakers[rows[0]].strip()
            name = "" if speaker in (NOBODY, "null") else speaker
            segment = segment_of([words[at] for at in rows if at not in untimed], name, channel)
            if types[rows[0]]:
                segment.extra[WIDTH] = "8" if speaker else "7"
            if untimed.intersection(rows) or any(types[at] for at in rows):
                segment = _marked(segment, [(words[at], at in untimed, types[at].strip()) for at in rows])
            segments.append(segment if by_people else replace(segment, draft="CTM"))
    return Transcript(segments, channels=channels, properties=keep_comments("ctm", comments))


def _zeroed(cells: Sequence[str], untimed: set[int]) -> Sequence[str]:
    return ["0" if at in untimed else cell for at, cell in enumerate(cells)] if untimed else cells


def _units(
    words: list[Word], voices: list[tuple[int, str]], untimed: set[int], lines: list[int]
) -> dict[tuple[int, str], list[tuple[Word, range]]]:
    """For each voice, the time and the rows of each word and of each whole set of alternatives."""
    units: dict[tuple[int, str], list[tuple[Word, range]]] = {}
    depth = first = 0
    for at, word in enumerate(words):
        mark = MARKS.get(word.text.upper()) if at in untimed else None
        if not depth:
            first = at
            if at in untimed and mark != "{":
                raise FormatError(f"{word.text} has no <ALT_BEGIN> before it", lines[at])
        elif voices[at][0] != voices[first][0]:
            break
        depth += (mark == "{") - (mark == "}")
        if depth:
            continue
        rows, voice = range(first, at + 1), voices[at]
        if first < at:
            timed = [row for row in rows if row not in untimed]
            if not timed:
                raise FormatError("these alternatives have no word with a time", lines[first])
            word, voice = Word("", *segment_of([words[row] for row in timed]).span), voices[timed[0]]
        units.setdefault(voice, []).append((word, rows))
    if depth:
        raise FormatError("<ALT_BEGIN> has no <ALT_END>", lines[first])
    return units


def _marked(segment: Segment, rows: list[tuple[Word, bool, str]]) -> Segment:
    labels = []
    for at, (word, untimed, kind) in enumerate(rows):
        if untimed and word.confidence is not None:
            labels.append(Label(MARK_LAYER, spell_confidence(word.confidence), at, at))
        if kind not in ("", "lex"):
            labels.append(Label(TYPE_LAYER, kind, at, at))
    text = " ".join(MARKS.get(word.text.upper(), word.text) for word, _, _ in rows)
    return replace(segment, text=text, labels=tuple(labels))
