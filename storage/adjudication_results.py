"""What an adjudication delivers: the resolved transcript, the decision log and each version's score."""

from collections.abc import Mapping
from itertools import combinations
from pathlib import Path

from ..audio.scratch import scratch_folder
from ..core.adjudication.comparison import Comparison
from ..core.adjudication.records import Decision
from ..core.adjudication.result import log_rows, resolved, undecided
from ..core.adjudication.units import is_spaceless
from ..core.intervals import crop, total, union
from ..core.model import Kind, Property, Segment, Speaker, replace
from ..core.time import to_seconds
from ..core.transcript import Transcript
from ..formats.registry import named
from .exchange import export, write_folder
from .outgoing import redacted
from .profiles import PROPERTY
from .spreadsheet import table

Row = list[object]


def _in_session(document: Transcript, segments: list[Segment], speakers: list[Speaker]) -> Transcript:
    profile = [Property(PROPERTY, name)] if (name := document.value_of(PROPERTY)) else []
    return Transcript(segments, speakers, document.channels.values(), document.sections.values(), profile)


def _versions(document: Transcript, comparison: Comparison) -> list[Transcript]:
    """On the channels that the comparison found them to be about."""
    transcripts = []
    for version, lineup in zip(comparison.versions, comparison.lineups, strict=True):
        placed = lineup.transcript.by_id
        segments = [replace(s, channel=placed.get(s.id, s).channel) for s in version.segments]
        transcripts.append(_in_session(document, segments, version.speakers))
    return transcripts


def resolved_transcript(
    document: Transcript, comparison: Comparison, decisions: Mapping[str, Decision]
) -> Transcript:
    return _in_session(document, *resolved(comparison, decisions))


def log_table(
    document: Transcript, comparison: Comparison, decisions: Mapping[str, Decision], home: Path
) -> list[Row]:
    """Headings first. One version may spell out what another redacts, so all text there is left out."""
    everything = [
        document,
        resolved_transcript(document, comparison, decisions),
        *_versions(document, comparison),
    ]
    secret = union(span for transcript in everything for span in redacted(transcript, home).silenced)
    names = [version.name for version in comparison.versions]
    rows: list[Row] = [["start", "end", "kind", "speaker", *names, "choice", "outcome", "how", "by", "when"]]
    for difference, row in log_rows(comparison, decisions):
        start, end = difference.span
        if crop(secret, (min(start, difference.segment.start), max(end, difference.segment.end) + 1)):
            for column in (*range(len(names)), len(names) + 1):
                row[column] = row[column] and "(redacted)"
        times = [round(to_seconds(time), 3) for time in (start, end)]
        rows.append([*times, str(difference.sort), difference.segment.speaker, *row])
    return rows


def _by_character(comparison: Comparison) -> bool:
    """Where most segments are in Chinese or Japanese, spaces do not tell words apart."""
    texts = [segment.text for segment in comparison.base.segments if segment.text]
    return 2 * sum(map(is_spaceless, texts)) > len(texts)


def _has_overlap(transcript: Transcript) -> bool:
    """Whether people talk at once on one channel."""
    spans: dict[int, list[tuple[int, int]]] = {}
    for segment in transcript.segments:
        if segment.kind == Kind.SPEECH:
            spans.setdefault(segment.channel, []).append(segment.span)
    return any(total(own) < sum(end - start for start, end in own) for own in spans.values())


def _apart(transcript: Transcript, names: Mapping[str, str], numbers: dict[str, int]) -> Transcript:
    """A channel for each speaker, by the name in `names`. `numbers` gains those whom it lacks."""
    segments = [
        replace(s, channel=numbers.setdefault(names.get(s.speaker, s.speaker), len(numbers)))
        for s in transcript.segments
    ]
    return Transcript(segments, properties=transcript.properties.values())


def agreements(document: Transcript, comparison: Comparison) -> list[dict[str, object]]:
    from ..core.scoring.agreement import agreement

    named_versions = zip(
        (version.name for version in comparison.versions), _versions(document, comparison), strict=True
    )
    rows = []
    for (first, one), (second, other) in combinations(named_versions, 2):
        found = agreement(one, other, comparison.profile, _by_character(comparison))
        figures = {
            name: getattr(found, name) for name in ("word_disagreement", "kappa", "boundary_deviation")
        }
        rows.append(
            {"one": first, "other": second} | {name: n and round(n, 3) for name, n in figures.items()}
        )
    return rows


def score_table(document: Transcript, comparison: Comparison, result: Transcript) -> list[Row]:
    """Each version against the result, in whatever it can be scored on."""
    from ..core.scoring.der import score_diarization
    from ..core.scoring.wer import WordOptions, score_words

    characters = _by_character(comparison)
    options = WordOptions(comparison.profile, characters=characters, ascii_words=characters)
    rows: list[Row] = [["version", "words", "substitutions", "deletions", "insertions", "wer", "der"]]
    for version, lineup, transcript in zip(
        comparison.versions, comparison.lineups, _versions(document, comparison), strict=True
    ):
        counts, der = [""] * 5, ""
        if lineup.has_words or not version.segments:
            s = score_words(result, transcript, options)
            if lineup.has_speakers and _has_overlap(result):
                # Overlapping words have no one order, and a version must not pay for choosing another.
                numbers: dict[str, int] = {}
                apart = score_words(
                    _apart(result, {}, numbers), _apart(transcript, lineup.match, numbers), options
                )
                s = min(s, apart, key=lambda score: score.wer)
            counts = [s.words, s.substitutions, s.deletions, s.insertions, f"{s.wer:.1f}" if s.words else ""]
        if lineup.timed and lineup.has_speakers and result.speakers:
            der = f"{score_diarization(result, transcript, None, comparison.setup.tolerance).der:.1f}"
        rows.append([version.name, *counts, der])
    return rows


def write_results(
    folder: Path, document: Transcript, comparison: Comparison, decisions: Mapping[str, Decision], home: Path
) -> str:
    """Writes a new folder, whole or not at all. `home` is the document's folder. Returns a summary."""
    result = resolved_transcript(document, comparison, decisions)
    scores = score_table(document, comparison, result)
    files = {
        "decisions.tsv": table(log_table(document, comparison, decisions, home)),
        "scores.tsv": table(scores),
    }
    # Beside the folder to be, so that relative audio paths come out right.
    with scratch_folder(folder.parent) as scratch:
        for name in ("scribe", "stm"):
            export(result, path := Path(scratch, f"resolved.{name}"), named(name), home)
            files[path.name] = path.read_bytes()
    write_folder(folder, files)
    rates = ", ".join(
        f"{row[0]} {f'{row[5]}% WER' if row[5] else f'{row[6]}% DER'}"
        for row in scores[1:]
        if row[5] or row[6]
    )
    left = len(undecided(comparison, decisions))
    return (
        f"Against the result: {rates or 'nothing to score'}."
        + f" {left:,} undecided differences are not scored." * bool(left)
    )
