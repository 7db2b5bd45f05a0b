"""A score with its breakdowns, the same for the terminal, JSON, the window and HTML."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from ..intervals import Span
from ..model import Kind
from ..redacted_text import WORD, Secrets
from ..time import Time
from ..transcript import Transcript

Row = dict[str, Any]
"""By JSON key. Times are seconds and rates are percent."""
Table = list[list[str]]
"""The first row is the headings."""

_PERCENT = "missed false_alarm confusion miss word_disagreement paired_boundaries share"
_HEADINGS = {key: f"{key.replace('_', ' ').capitalize()} %" for key in _PERCENT.split()}
_HEADINGS |= {key: f"{key.upper()} %" for key in ("wer", "cer", "der", "dcf")}
_HEADINGS |= {"atwv": "ATWV", "twv": "TWV", "cpwer": "cpWER %", "kwid": "Id", "non_speech": "Non-speech s"}
_HEADINGS |= {"scored": "Scored s", "speech": "Speech s", "duration": "Searched s", "seconds": "Time s"}
_HEADINGS |= {"collar": "Collar s"}
_HEADINGS |= {"boundary_deviation": "Boundary mean s", "median_deviation": "Boundary median s"}
_DECIMALS = {
    "atwv": 4,
    "twv": 4,
    "kappa": 3,
    "speech_kappa": 3,
    "boundary_deviation": 3,
    "median_deviation": 3,
}
_TITLES = {"confusions": "Commonest confusions", "matches": "Matched speakers", "by_kind": "By kind of error"}


class Unit(NamedTuple):
    """A recording, or a session of several, as both sides have it. A side that lacks it is empty."""

    name: str
    reference: Transcript
    hypothesis: Transcript


class Mistake(NamedTuple):
    start: Time
    end: Time
    kind: str
    lane: str
    text: str = ""


class Timeline(NamedTuple):
    name: str
    speech: dict[str, list[Span]]
    """The reference's, by lane."""
    mistakes: list[Mistake]


class Report(Struct):
    title: str
    totals: Row
    breakdowns: dict[str, list[Row]]
    notes: list[str]
    kinds: tuple[str, ...] = ()
    """Of mistake."""
    timelines: Callable[[], list[Timeline]] = list
    """Made only for those who look at them."""
    sides: tuple[str, str] = ("", "")
    """The names of the reference and the hypothesis."""
    unpaired: list[Row] = []
    also: Row = {}
    """Totals under a second name, for JSON only."""

    def as_json(self) -> Row:
        return {**self.totals, **self.also, **self.breakdowns, "unpaired": self.unpaired, "notes": self.notes}

    def tables(self) -> dict[str, Table]:
        """By title, the totals first."""
        found = {self.title: _table([self.totals])}
        for key, rows in {**self.breakdowns, "unpaired": self.unpaired}.items():
            if rows and not (key == "by_recording" and len(rows) == 1):
                found[_TITLES.get(key) or _spelt(key)] = _table(rows)
        return found


def without_secrets(report: Report, secrets: list[Secrets]) -> Report:
    """The other side, or a keyword list, may give in the open what one side redacts."""

    def safe(value: Any) -> Any:
        return WORD if isinstance(value, str) and any(own.within(value) for own in secrets) else value

    def rows(own: list[Row]) -> list[Row]:
        return [{key: safe(value) for key, value in row.items()} for row in own]

    def timelines() -> list[Timeline]:
        return [
            Timeline(
                safe(name),
                {safe(lane): spans for lane, spans in speech.items()},
                [m._replace(lane=safe(m.lane), text=safe(m.text)) for m in mistakes],
            )
            for name, speech, mistakes in report.timelines()
        ]

    return replace(
        report,
        breakdowns={key: rows(own) for key, own in report.breakdowns.items()},
        notes=list(map(safe, report.notes)),
        timelines=timelines,
        sides=tuple(map(safe, report.sides)),
        unpaired=rows(report.unpaired),
    )


def _spelt(key: str) -> str:
    return key.replace("_", " ").capitalize()


def _table(rows: list[Row]) -> Table:
    headings = [_HEADINGS.get(key) or _spelt(key) for key in rows[0]]
    return [headings, *([_cell(key, value) for key, value in row.items()] for row in rows)]


def _cell(key: str, value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.{_DECIMALS.get(key, 2)}f}"
    return f"{value:,}" if isinstance(value, int) else "–" if value in (None, "") else str(value)


def text_columns(table: Table) -> list[bool]:
    """Those go to the left, and numbers to the right."""
    return [any(cell.strip("0123456789,.:-–") for cell in column[1:]) for column in zip(*table, strict=True)]


def figures(score: object, keys: str) -> Row:
    return {key: getattr(score, key) for key in keys.split()}


def by_kind(amounts: Mapping[str, float], unit: str) -> list[Row]:
    """`share` is of all the errors."""
    whole = sum(amounts.values())
    return [{"kind": kind, unit: n, "share": 100 * n / whole} for kind, n in amounts.items() if whole]


def channel_lane(transcript: Transcript, recording: str, index: int) -> str:
    several = any(channel.recording != recording for channel in transcript.channels.values())
    return f"{recording} {index + 1}" if several else f"channel {index + 1}"


def timeline(unit: Unit, mistakes: Iterable[Mistake], by_speaker: bool = True) -> Timeline:
    reference = unit.reference
    lanes = {n: channel_lane(reference, c.recording, c.index) for n, c in reference.channels.items()}
    speech: dict[str, list[Span]] = {}
    for segment in reference.segments:
        if segment.kind == Kind.SPEECH:
            speech.setdefault(segment.speaker if by_speaker else lanes[segment.channel], []).append(
                segment.span
            )
    return Timeline(unit.name, speech, sorted(mistakes))
