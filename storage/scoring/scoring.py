"""From two sides and some options to a report. Each metric imports its own code, to start quickly."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from ...core.errors import TurnscribeError
from ...core.progress import Progress, no_progress
from ...core.scoring.garbage import uncollected
from ...core.scoring.pairing import pairs
from ...core.scoring.report import Report, Unit, without_secrets
from ...core.scoring.report_units import joined, units_of
from ...core.time import Time
from ...core.transcript import Transcript
from ...formats import registry
from ...formats.shared.channels import file_name
from ..exchange import source_at
from .sides import Reading, Side, is_folder


class Metric(NamedTuple):
    title: str
    options: tuple[str, ...]
    """The fields of `Request` that it heeds, besides `profile` and `paired_only`."""


METRICS = {
    "wer": Metric("word error rate", ("glm",)),
    "cer": Metric("character error rate", ("glm", "ascii_words")),
    "cpwer": Metric("speaker-attributed word error rate", ("glm",)),
    "der": Metric("diarization error rate", ("uem", "collar", "score_outside")),
    "sad": Metric("speech activity detection cost", ("uem", "collar")),
    "kws": Metric("keyword search (ATWV)", ("kwlist", "ecf", "duration")),
    "agreement": Metric("agreement between two annotators", ("characters",)),
}


class Request(NamedTuple):
    metric: str
    reference: Side
    hypothesis: Side
    profile: str | None = None
    paired_only: bool = False
    glm: Path | None = None
    ascii_words: bool = False
    characters: bool = False
    uem: Path | None = None
    collar: Time = 0
    score_outside: bool = False
    kwlist: Path | None = None
    ecf: Path | None = None
    duration: Time | None = None


@uncollected()
def score(request: Request, progress: Progress = no_progress) -> Report:
    reading, metric, sides = Reading(request.profile), request.metric, (request.reference, request.hypothesis)
    ours = reading.files(request.reference, "reference", lambda share: progress(share / 4))
    theirs = reading.files(request.hypothesis, "hypothesis", lambda share: progress((1 + share) / 4))
    units, unpaired = units_of(ours, theirs, any(map(is_folder, sides)))
    paired = [unit for unit in units if unit.reference.channels and unit.hypothesis.channels]
    if not any(unit.reference.channels for unit in units):
        raise TurnscribeError(f"{request.reference.path}: the reference is empty")
    only_paired = request.paired_only or metric == "agreement"
    if not paired and (only_paired or any(unit.hypothesis.channels for unit in units)):
        raise TurnscribeError(f"{sides[0].path} and {sides[1].path} have no recording in common")
    if only_paired:
        units = paired
    elif metric != "kws":
        units = [unit for unit in units if unit.reference.channels]

    def one_by_one() -> Iterator[Unit]:
        for at, unit in enumerate(units):
            progress((1 + at / len(units)) / 2)
            yield unit

    maker = {"der": _times, "sad": _times, "kws": _keywords, "agreement": _agreement}.get(metric, _words)
    report = maker(request, reading, units, one_by_one())
    notes = report.notes + list(
        _on_unpaired([row["only_in"] for row in unpaired if row["recording"]], request)
    )
    notes += _on_channels(paired, metric)
    notes += ["Redacted words are neither scored nor shown."] * bool(reading.secrets)
    notes += [f"Files that could not be read: {len(reading.skipped):,}."] * bool(reading.skipped)
    # A report is passed on, and whole paths would say too much about its author's machine.
    names = sides[0].path.absolute().name, sides[1].path.absolute().name
    report = replace(report, notes=notes, sides=names, unpaired=unpaired + reading.skipped)
    return without_secrets(report, reading.secrets) if reading.secrets else report


def _on_unpaired(sides: list[str], request: Request) -> Iterator[str]:
    left_out = request.paired_only or request.metric == "agreement"
    if count := sides.count("reference"):
        fate = "not scored" if left_out else "scored as wholly missed"
        yield f"Recordings with no hypothesis, {fate}: {count:,}."
    if count := sides.count("hypothesis"):
        fate = "whose hits are false alarms" if request.metric == "kws" and not left_out else "not scored"
        yield f"Recordings with no reference, {fate}: {count:,}."


def _on_channels(units: list[Unit], metric: str) -> list[str]:
    """Having no hits on a channel is usual, and cpWER takes no notice of channels."""
    names = [
        f"{pair.recording} {(pair.reference_channels or pair.hypothesis_channels)[0].index + 1}"
        for unit in units
        if metric != "kws" and len(unit.reference.channels) + len(unit.hypothesis.channels) > 2
        for pair in pairs(*unit[1:], by_channel=metric != "cpwer")
        if not pair.paired and (pair.reference or pair.hypothesis)
    ]
    more = f" and {len(names) - 5:,} more" if names[5:] else ""
    return [f"Channels that only one side has: {', '.join(names[:5])}{more}."] if names else []


def _words(request: Request, reading: Reading, units: list[Unit], each: Iterator[Unit]) -> Report:
    from ...core.scoring.report_words import word_report
    from ...core.scoring.wer import WordOptions, score_words
    from ...formats.glm import read_glm

    scorer = score_words
    if request.metric == "cpwer":
        from ...core.scoring.cpwer import score_speakers as scorer
    glm = read_glm(source_at(request.glm).data, str(request.glm)) if request.glm else None
    options = WordOptions(None, glm, request.metric == "cer", request.ascii_words)
    scores = [
        scorer(*unit[1:], options._replace(profile=reading.profile(unit.reference, request.reference)))
        for unit in each
    ]
    if not any(segment.text.strip() for unit in units for segment in unit.reference.segments):
        raise TurnscribeError(f"{request.reference.path}: the reference has no words; try der or sad")
    return word_report(request.metric, units, scores, reading.secrets)


def _times(request: Request, reading: Reading, units: list[Unit], each: Iterator[Unit]) -> Report:
    from ...core.scoring.der import score_diarization
    from ...core.scoring.regions import listed_regions
    from ...core.scoring.report_times import diarization_report, speech_report
    from ...core.scoring.sad import score_speech

    uem = registry.named("uem").read_source(source_at(request.uem)) if request.uem else None
    collar = request.collar
    if request.metric == "der":
        found = [score_diarization(*unit[1:], uem, collar, request.score_outside) for unit in each]
        return diarization_report(units, found, collar)
    report = speech_report(units, [score_speech(*unit[1:], collar, uem) for unit in each], collar)
    if uem and (count := sum(None in listed_regions(uem, pairs(*unit[1:])) for unit in units)):
        report.notes.append(f"Recordings that are not listed in the UEM, so scored without it: {count:,}.")
    return report


def _keywords(request: Request, reading: Reading, units: list[Unit], each: Iterator[Unit]) -> Report:
    from ...core.scoring.keywords import score_keywords
    from ...core.scoring.report_keywords import keyword_report
    from ...formats.ecf import read_excerpts
    from ...formats.kwlist import read_keywords

    reference, hits = joined([u.reference for u in units]), joined([u.hypothesis for u in units])
    keywords = read_keywords(source_at(request.kwlist or _kwlist_beside(request.hypothesis.path, hits)))
    excerpts = read_excerpts(source_at(request.ecf)) if request.ecf else None
    profile = reading.profile(reference, request.reference)
    found = score_keywords(reference, hits, keywords, excerpts, request.duration, profile)
    return keyword_report(units, found)


def _kwlist_beside(path: Path, hits: Transcript) -> Path:
    names = file_name(hits.value_of("kwslist.kwlist_filename")), path.name.replace("kwslist", "kwlist")
    for candidate in (path.parent / name for name in names if name != path.name):
        if candidate.is_file():
            return candidate
    raise TurnscribeError(f"{path}: its keyword list is not beside it; name the kwlist")


def _agreement(request: Request, reading: Reading, units: list[Unit], each: Iterator[Unit]) -> Report:
    from ...core.scoring.agreement import agreement
    from ...core.scoring.report_agreement import agreement_report

    found = [
        agreement(*unit[1:], reading.profile(unit.reference, request.reference), request.characters)
        for unit in each
    ]
    return agreement_report(units, found)
